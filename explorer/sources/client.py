"""The one HTTP client: time-outs, rate limits, retries, and failures put in the user's terms."""

import logging
import os
import re
import ssl
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from email.utils import mktime_tz, parsedate_tz
from typing import Any, Self, TypeVar
from urllib.parse import quote_plus

import httpx
import tenacity

from explorer import __version__
from explorer.errors import FetchFailed, UnreadableFile
from explorer.notices import notice

T = TypeVar("T")
Parameters = Mapping[str, str | int]

ATTEMPTS = 5
LONGEST_WAIT = 60  # seconds; a service that asks for more is told to the user, not slept through
# A shared allowance refuses requests at random, and longer pauses do not help. In seconds:
SHARED_PAUSE = 5  # the longest pause between two attempts
SHARED_PATIENCE = 180  # the least time without one answer after which a run ends
TIMEOUT = httpx.Timeout(45, connect=10)

# Where an error reply gives its reason: in arXiv's Atom, in PubMed's XML, and in the others' JSON.
_REASON_STARTS = ("<summary>", "<ERROR>", r'"message":\s*"', r'"error":\s*"')
_last_request: dict[str, float] = {}


@dataclass(frozen=True)
class Service:
    """Where a service is, and how it behaves. The environment variable `variable` can replace `base`."""

    name: str
    variable: str
    base: str
    path: str
    interval: float
    """The least number of seconds between two requests."""
    key_variable: str = ""
    key_header: str = ""
    """The header that carries the key. Without one, the key is the parameter `api_key`."""
    throttling: tuple[int, ...] = (429,)
    """The statuses that mean "too many requests"."""
    throttled_pause: float = 1
    """Seconds to wait after the first of those. The pause doubles with each attempt."""
    shared_allowance: str = ""
    """If all callers without a key share one allowance: what a key would give, as the end of a sentence."""
    passing_error: str = ""
    """Words in an error reply which show that the service failed, although the status blames the request."""


class Refused(FetchFailed):
    """A reply that asking again would not change."""

    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


class ComeBackLater(FetchFailed):
    """The service asks for a longer wait than a command should sleep through."""


class Hiccup(Exception):
    """A failure that is worth another attempt. The message continues a sentence that starts with the service's name.

    `wait` is the number of seconds that the service asked for.
    """

    def __init__(self, what: str, *, wait: float = 0, throttled: bool = False) -> None:
        super().__init__(what)
        self.wait, self.throttled = wait, throttled


class Client:
    """A connection to one service. Use it as a context manager."""

    def __init__(self, service: Service) -> None:
        self._service = service
        self._key = os.environ.get(service.key_variable, "").strip()
        self._answered = False
        self._shares_allowance = bool(service.shared_allowance) and not self._key
        self._patience: float = SHARED_PATIENCE
        self._told_of_key = False
        self._root = _root(service)
        headers = {"User-Agent": f"paper-explorer/{__version__}"}
        if self._key and service.key_header:
            headers[service.key_header] = self._key
        try:
            # A redirect would carry a key in a header to whichever host it names.
            self._http = httpx.Client(
                headers=headers, timeout=TIMEOUT, follow_redirects=service.key_header not in headers
            )
        except (ImportError, OSError, ValueError, httpx.InvalidURL):
            raise FetchFailed("Cannot use this machine's proxy or certificate settings. Check *_PROXY.") from None

    def __enter__(self) -> Self:
        logging.getLogger("httpx").addFilter(self._is_free_of_key)  # httpx logs each address, key and all
        return self

    def __exit__(self, *_: object) -> None:
        logging.getLogger("httpx").removeFilter(self._is_free_of_key)
        self._http.close()

    def get(self, path: str, params: Parameters, read: Callable[[bytes], T]) -> T:
        """Return what `read` makes of the reply. A body that it cannot read is asked for again, like a server error."""
        return self._ask("GET", path, read, params=self._with_key(params))

    def post_form(self, path: str, form: Parameters, read: Callable[[bytes], T]) -> T:
        """Like `get`, for parameters that are too long for an address."""
        return self._ask("POST", path, read, data=self._with_key(form))

    def post_json(self, path: str, params: Parameters, body: object, read: Callable[[bytes], T]) -> T:
        return self._ask("POST", path, read, params=self._with_key(params), json=body)

    def _with_key(self, params: Parameters) -> Parameters:
        return {**params, "api_key": self._key} if self._key and not self._service.key_header else params

    def _ask(self, method: str, path: str, read: Callable[[bytes], T], **request: Any) -> T:
        started, failures = time.monotonic(), 0

        def gives_up(state: tenacity.RetryCallState) -> bool:
            nonlocal failures
            if self._is_crowded_out(_hiccup(state)):
                return time.monotonic() - started > self._patience
            failures += 1
            return failures >= ATTEMPTS or (failures > 1 and time.monotonic() - started > self._patience)

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(Hiccup),
            stop=gives_up,
            wait=self._pause,
            before_sleep=self._announce_retry,
            sleep=time.sleep,
            reraise=True,
        )
        try:
            result: T = retrying(self._attempt, method, path, read, request)
        except Hiccup as hiccup:
            when = f"in a few minutes (a block can last hours){self._key_hint()}" if hiccup.throttled else "later"
            raise FetchFailed(f"{self._say(hiccup)}.\nRun the same command again {when}.") from None
        # The rarer the answers are, the longer a silence must last to show that no more will come.
        self._patience = max(self._patience, 4 * (time.monotonic() - started))
        return result

    def _is_crowded_out(self, hiccup: Hiccup) -> bool:
        return hiccup.throttled and self._shares_allowance

    def _pause(self, state: tenacity.RetryCallState) -> float:
        hiccup, growth = _hiccup(state), 2.0 ** (min(state.attempt_number, ATTEMPTS) - 1)
        if self._is_crowded_out(hiccup):
            return max(hiccup.wait, min(growth, SHARED_PAUSE))
        return max(hiccup.wait, growth * (self._service.throttled_pause if hiccup.throttled and not hiccup.wait else 1))

    def _attempt(self, method: str, path: str, read: Callable[[bytes], T], request: Mapping[str, Any]) -> T:
        reply = self._send(method, path, request)
        self._check(reply)
        try:
            return read(reply.content)
        except (AttributeError, LookupError, TypeError, ValueError, UnreadableFile):
            is_page = re.search(rb"<(!doctype )?html", reply.content[:1000], re.IGNORECASE)
            raise Hiccup(f"sent {'a web page' if is_page else 'something unreadable'} in place of papers") from None

    def _send(self, method: str, path: str, request: Mapping[str, Any]) -> httpx.Response:
        name = self._service.name
        if name in _last_request:
            time.sleep(max(0, _last_request[name] + self._service.interval - time.monotonic()))
        try:
            reply = self._http.request(method, self._root + path, **request)
        except httpx.InvalidURL:
            raise FetchFailed(f"The query is too long to send to {name}. Shorten it.") from None
        except (httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError) as error:
            if _is_untrusted(error):
                raise FetchFailed(
                    f"The certificate that answers for {name} is not trusted.\n"
                    "If your network inspects HTTPS, set SSL_CERT_FILE to a file with its root certificate."
                ) from None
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
            raise ComeBackLater(
                f"{self._service.name} asks for a wait of {length} (HTTP {status}).\n"
                f"Run the same command again after {then:%H:%M on %Y-%m-%d}{self._key_hint()}."
            )
        if status in self._service.throttling:
            raise Hiccup(f"is limiting requests (HTTP {status})", wait=wait, throttled=True)
        passing = self._service.passing_error
        if status == 408 or status >= 500 or (passing and passing in reply.text):
            raise Hiccup(f"is failing (HTTP {status})", wait=wait)
        if status in (401, 403) and variable:
            remedy = f"Check the API key in {variable}." if self._key else f"Get a free API key, and set {variable}."
        elif status in (401, 403):
            remedy = "Try again later, or from another network."
        elif status in (413, 414):
            remedy = "The query is too long. Shorten it."
        else:
            remedy = "Check the query." if status == 400 else f"Check the address, if {self._service.variable} is set."
        said = [re.search(start + r'([^<"]+)', reply.text) for start in _REASON_STARTS]
        reason = next((f": {match[1]}" for match in said if match), "")
        raise Refused(f"{self._say(f'refused the request (HTTP {status}){reason}')}.\n{remedy}", status)

    def _key_hint(self) -> str:
        variable = self._service.key_variable
        return f", or set {variable}" if variable and not self._key else ""

    def _say(self, what: object) -> str:
        """One short printable line. Services echo a key in their errors, so it is taken out."""
        text = str(what)
        if self._key:
            text = text.replace(self._key, "…").replace(quote_plus(self._key), "…")
        words = "".join(letter if letter.isprintable() else " " for letter in text).split()
        return f"{self._service.name} {' '.join(words)[:250].rstrip('.')}"

    def _announce_retry(self, state: tenacity.RetryCallState) -> None:
        # One failed attempt is routine. Tell the user only when the fetch would otherwise look stuck.
        if state.attempt_number != 3 and state.upcoming_sleep < 10:
            return
        service, hiccup = self._service, _hiccup(state)
        if not self._is_crowded_out(hiccup):
            notice("retrying", f"{self._say(hiccup)}; trying again.", service=service.name)
        elif not self._told_of_key:
            self._told_of_key = True
            text = (
                f"{service.name} is refusing requests, since all callers without a key share one allowance. "
                "This goes on as long as some get through; if you stop it, the same command resumes.\n"
                f"With a key in {service.key_variable}, {service.shared_allowance}."
            )
            notice("shared_allowance", text, service=service.name, variable=service.key_variable)

    def _is_free_of_key(self, record: logging.LogRecord) -> bool:
        return not self._key or "api_key=" not in record.getMessage()


def _root(service: Service) -> str:
    """The base address followed by the service's path. A replaced base may already end in some of that path."""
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


def _is_untrusted(error: BaseException | None) -> bool:
    """The error's type is the same on every system, and its wording is not."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    return error is not None


def _hiccup(state: tenacity.RetryCallState) -> Hiccup:
    error = state.outcome.exception() if state.outcome else None
    assert isinstance(error, Hiccup)
    return error


def _wait_asked(headers: httpx.Headers) -> float:
    """The seconds to wait: Retry-After, as a number or a date, or the time until a spent allowance is renewed."""
    spent = headers.get("x-ratelimit-remaining") == "0"
    asked = headers.get("retry-after") or (headers.get("x-ratelimit-reset", "") if spent else "")
    if re.fullmatch(r"[0-9]{1,9}(\.[0-9]*)?", asked):
        return float(asked)
    moment = parsedate_tz(asked)
    return mktime_tz(moment) - time.time() if moment and moment[0] < 3000 else 0
