"""Any site that the user visits can make their browser call a local port. These rules make that useless."""

from collections.abc import Awaitable, Callable

from fastapi import Request, Response
from fastapi.responses import JSONResponse

MAX_REQUEST = 64_000
"""Bytes in an address, and in a body unless its route allows more."""

_LOCAL_NAMES = ("127.0.0.1", "localhost")
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",  # each page holds the rest of its policy, by hash
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def refusal(status: int, message: str) -> JSONResponse:
    # A message may quote the request, and JSON can carry half a character, which UTF-8 cannot.
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)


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
    if len(request.scope["path"]) + len(request.scope["query_string"]) > MAX_REQUEST:
        return refusal(
            414, f"The address is longer than {MAX_REQUEST:,} bytes. Send the parameters as JSON, with POST."
        )
    return None
