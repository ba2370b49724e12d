"""Other accounts on this machine, and any site that the user visits, can call a local port. This keeps them out."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

from explorer.text.unicode import without_surrogates

MAX_REQUEST = 64_000
"""Bytes in an address, and in a body unless its route allows more."""

_PUBLIC = ("/", "/docs", "/openapi.json")  # the same for every user and index
_HOW_TO_GET_IN = (
    "This server needs its token. Open the address that `paper-explorer serve` printed, which ends with it, "
    "or send the header Authorization: Bearer TOKEN."
)
_LOCAL_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page holds the rest of its policy, by hash
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": without_surrogates(message)}, status, headers)  # it may quote the request


def token_of(request: Request) -> str:
    """Never from a cookie, which a browser would also send to whoever listens on another port."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


async def guard(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    response = _objection(request) or await answer(request)
    response.headers.update(_HEADERS)
    return response


def _objection(request: Request) -> Response | None:
    host = request.headers.get("host", "").lower()
    name, _, port = host.partition(":")
    # A site can point its own name at 127.0.0.1, but its requests still carry that name.
    if name not in _LOCAL_NAMES or not (port or "0").isdecimal():
        return refusal(400, "This server answers only to the names 127.0.0.1 and localhost.")
    if request.method not in ("GET", "HEAD") and (
        request.headers.get("origin", f"http://{host}") != f"http://{host}"
        or request.headers.get("sec-fetch-site", "same-origin") != "same-origin"
    ):
        return refusal(403, "A page from another site may not use this index.")
    if request.scope["path"] not in _PUBLIC and not request.app.state.access.admits(token_of(request)):
        return refusal(401, _HOW_TO_GET_IN, {"WWW-Authenticate": "Bearer"})
    if len(request.scope["path"]) + len(request.scope["query_string"]) > MAX_REQUEST:
        return refusal(
            414, f"The address is longer than {MAX_REQUEST:,} bytes. Send the parameters as JSON, with POST."
        )
    return None
