"""The web application: two pages, the JSON routes, and what each failure means in HTTP."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from explorer import __version__
from explorer.errors import ExplorerError, InvalidArgument, UnknownIndex, UnknownPaper, UnreadableFile
from explorer.index import PaperIndex
from explorer.web.docs_page import docs_page
from explorer.web.guard import MAX_REQUEST, guard, refusal
from explorer.web.routes import changing, ranking, reading
from explorer.web.served import Served

_STATIC = Path(__file__).parent / "static"
_AT_ONCE = 6
_STATUSES = {UnknownPaper: 404, UnknownIndex: 404, InvalidArgument: 400, UnreadableFile: 400, ExplorerError: 503}
_DESCRIPTION = (
    "Papers and hits are the same JSON that the command line prints. A list's notices are in the header X-Notices, "
    "as JSON. A failure is {detail: message}."
)


def create_app(index: PaperIndex, *others: PaperIndex) -> FastAPI:
    """The explorer for some open indexes. It is meant for loopback: there are no accounts."""
    app = FastAPI(
        title="paper-explorer",
        version=__version__,
        description=_DESCRIPTION,
        docs_url=None,  # FastAPI's own pages load from a CDN
        redoc_url=None,
        max_body_size=MAX_REQUEST,
        telemetry={"auto_configure": False},  # queries are private, whatever the environment says
        exception_handlers={ExplorerError: _explain, RequestValidationError: _explain_parameters},
    )
    app.state.served = Served([index, *others])
    app.state.turns = asyncio.Semaphore(_AT_ONCE)
    app.middleware("http")(_take_turns)
    app.middleware("http")(guard)
    for routes in (ranking, reading, changing):
        app.include_router(routes.router, prefix="/api")
    page = index.map().page(f"{index.path.name} · paper-explorer", _STATIC / "app.js", _STATIC / "app.css")
    app.add_route("/", lambda _: HTMLResponse(page), include_in_schema=False)
    app.add_route("/docs", lambda _: HTMLResponse(docs_page(app.openapi())), include_in_schema=False)
    return app


async def _take_turns(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Answer a few requests at a time. Each thread keeps a database connection, so more would only cost memory."""
    async with request.app.state.turns:
        return await answer(request)


async def _explain(_: Request, error: ExplorerError) -> Response:
    return refusal(next(status for kind, status in _STATUSES.items() if isinstance(error, kind)), str(error))


async def _explain_parameters(_: Request, error: RequestValidationError) -> Response:
    return refusal(422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()[:3]))
