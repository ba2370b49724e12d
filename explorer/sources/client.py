"""The one HTTP client: time-outs, rate limits, retries, and failures put in the user's terms."""

import logging
import os
import re
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import mktime_tz, parsedate_tz
from typing import Self, TypeVar
from urllib.parse import quote_plus

import httpx
import tenacity

from explorer import __version__
from explorer.errors import FetchFailed, UnreadableFile

log = logging.getLogger(__name__)
T = TypeVar("T")

ATTEMPTS = 5
LONGEST_WAIT = 60  # seconds; a service that asks for more is told to the user, not slept through
TIMEOUT = httpx.Timeout(45, connect=10)

_last_request: dict[str, float] = {}


@dataclass(frozen=True)
class Service:
    """`variable` can replace `base`; `interval` is the least number of seconds between two requests."""

    name: str
    variable: str
    base: str
    path: str
    interval: float
    key_variable: str = ""


class Refused(FetchFailed):
    """A reply that asking again would not change."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class Hiccup(Exception):
    """A reply that asking again may mend. The message continues a sentence that starts with the service's name."""

    def __init__(self, what: str, *, wait: float = 0) -> None:
        super().__init__(what)
        self.wait = wait


class Client:
    """A connection to one service. Use it as a context manager."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._key = os.environ.get(service.key_variable, "").strip()
        self._answered = False
        self._root = _root(service)
        try:
            self._http = httpx.Client(
                headers={"User-Agent": f"paper-explorer/{__version__}"}, timeout=TIMEOUT, follow_redirects=True
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise FetchFailed("Cannot use this machine's proxy or certificate settings. Check *_PROXY.") from None

    def __enter__(self) -> Self:
        logging.getLogger("httpx").addFilter(self._is_free_of_key)  # httpx logs each address, key and all
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("httpx").removeFilter(self._is_free_of_key)
        self._http.close()

    def get(self, path: str, params: Mapping[str, str | int], read: Callable[[bytes], T]) -> T:
        """Return what `read` makes of the reply. A body that it cannot read is asked for again, like a server error."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Hiccup),
            stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_after_delay(2 * LONGEST_WAIT),
            wait=lambda state: max(_hiccup(state).wait, 2 ** (state.attempt_number - 1)),
            before_sleep=self._announce_retry,
            sleep=time.sleep,
            reraise=True,
        )
        try:
            result: T = retrying(self._attempt, path, params, read)
        except Hiccup as hiccup:
            raise FetchFailed(f"{self._say(hiccup)}.\nRun the same command again later.") from None
        return result

    def _attempt(self, path: str, params: Mapping[str, str | int], read: Callable[[bytes], T]) -> T:
        reply = self._send(path, params)
        self._check(reply)
        try:
            return read(reply.content)
        except (AttributeError, LookupError, TypeError, ValueError, UnreadableFile):
            is_page = re.search(rb"<(!doctype )?html", reply.content[:1000], re.IGNORECASE)
            raise Hiccup(f"sent {'a web page' if is_page else 'something unreadable'} in place of papers") from None

    def _send(self, path: str, params: Mapping[str, str | int]) -> httpx.Response:
        name = self._service.name
        if name in _last_request:
            time.sleep(max(0, _last_request[name] + self._service.interval - time.monotonic()))
        try:
            reply = self._http.get(
                self._root + path, params={**params, **({"api_key": self._key} if self._key else {})}
            )
        except httpx.InvalidURL:
            raise FetchFailed(f"The query is too long to send to {name}. Shorten it.") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
            if self._answered:
                raise Hiccup("can no longer be reached over the network") from None
            host = httpx.URL(self._root).host
            raise FetchFailed(f"Cannot reach {name} at {host}. Check your network connection.") from None
        except httpx.TimeoutException:
            raise Hiccup("did not answer in time") from None
        except httpx.RequestError:
            raise Hiccup("broke off its reply") from None
        finally:
            _last_request[name] = time.monotonic()
        self._answered = True
        return reply

    def _check(self, reply: httpx.Response) -> None:
        status, variable = reply.status_code, self._service.key_variable
        if reply.is_success:
            return
        wait = _wait_asked(reply.headers)
        if wait > LONGEST_WAIT:
            length = f"{wait / 3600:.0f} hours" if wait >= 7200 else f"{wait / 60:.0f} minutes"
            then = datetime.now() + timedelta(seconds=wait)
            key_hint = f", or set {variable}" if variable and not self._key else ""
            raise FetchFailed(
                f"{self._service.name} asks for a wait of {length} (HTTP {status}).\n"
                f"Run the same command again after {then:%H:%M on %Y-%m-%d}{key_hint}."
            )
        if status in (408, 429) or status >= 500:
            raise Hiccup(f"is {'limiting requests' if status == 429 else 'failing'} (HTTP {status})", wait=wait)
        if status in (401, 403) and variable:
            remedy = f"Check the API key in {variable}." if self._key else f"Get a free API key, and set {variable}."
        elif status in (401, 403):
            remedy = "Try again later, or from another network."
        else:
            remedy = "Check the query." if status == 400 else f"Check the address, if {self._service.variable} is set."
        # arXiv explains itself in an Atom summary, the others in JSON.
        said = [
            re.search(start + r'([^<"]+)', reply.text) for start in ("<summary>", r'"message":\s*"', r'"error":\s*"')
        ]
        reason = next((f": {match[1]}" for match in said if match), "")
        raise Refused(f"{self._say(f'refused the request (HTTP {status}){reason}')}.\n{remedy}", status)

    def _say(self, what: object) -> str:
        """One short printable line. Services echo a key in their errors, so it is taken out."""
        text = str(what)
        if self._key:
            text = text.replace(self._key, "…").replace(quote_plus(self._key), "…")
        words = "".join(letter if letter.isprintable() else " " for letter in text).split()
        return f"{self._service.name} {' '.join(words)[:250].rstrip('.')}"

    def _announce_retry(self, state: tenacity.RetryCallState) -> None:
        # One stumble is routine; a user needs telling only when the fetch looks stuck.
        if state.attempt_number == 3 or state.upcoming_sleep >= 10:
            log.warning("%s; trying again.", self._say(_hiccup(state)))

    def _is_free_of_key(self, record: logging.LogRecord) -> bool:
        return not self._key or "api_key=" not in record.getMessage()


def _root(service: Service) -> str:
    """The service's address up to and including its usual path, of which a replaced base may hold any leading part."""
    base = os.environ.get(service.variable, "").strip().rstrip("/") or service.base
    try:
        usable = base.lower().startswith(("http://", "https://")) and bool(httpx.URL(base).host)
    except httpx.InvalidURL:
        usable = False
    if not usable:
        raise FetchFailed(f"{service.variable} is not a web address. Unset it, or give one like {service.base}")
    path = service.path
    while not base.endswith(path):
        path = path.rpartition("/")[0]
    return base.removesuffix(path) + service.path


def _hiccup(state: tenacity.RetryCallState) -> Hiccup:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, Hiccup)
    return error


def _wait_asked(headers: httpx.Headers) -> float:
    """Seconds until the service wants to hear from us: Retry-After in either form, or the reset of a spent quota."""
    spent = headers.get("x-ratelimit-remaining") == "0"
    asked = headers.get("retry-after") or (headers.get("x-ratelimit-reset", "") if spent else "")
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?", asked):
        return float(asked)
    moment = parsedate_tz(asked)
    return mktime_tz(moment) - time.time() if moment and moment[0] < 3000 else 0
