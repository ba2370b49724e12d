"""The web application: two pages, the JSON routes, and what each failure means in HTTP."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path
from typing import Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from explorer import __version__
from explorer.errors import ExplorerError, InvalidArgument, UnknownIndex, UnknownPaper, UnreadableFile
from explorer.index import PaperIndex
from explorer.web.access import Access
from explorer.web.docs_page import docs_page
from explorer.web.guard import MAX_REQUEST, guard, refusal, token_of
from explorer.web.jobs import Stopped
from explorer.web.routes import adding, changing, papers, ranking, surveying, watching
from explorer.web.served import Served

_STATIC = Path(__file__).parent / "static"
_AT_ONCE = 6
_STATUSES = {
    UnknownPaper: 404,
    UnknownIndex: 404,
    InvalidArgument: 400,
    UnreadableFile: 400,
    Stopped: 409,
    ExplorerError: 503,
}
_DESCRIPTION = (
    "Every route needs the header Authorization: Bearer TOKEN. Papers and hits are the same JSON that the command line "
    "prints. A list's notices are in the header X-Notices, as JSON. A failure is {detail: message}."
)


def create_app(index: PaperIndex, *others: PaperIndex, access: Access | None = None, named: bool = True) -> FastAPI:
    """The explorer for some open indexes, for one user on loopback. For `named`, see `Served`."""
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
    app.state.served = Served([index, *others], named=named)
    app.state.access = access or Access()
    app.middleware("http")(guard)
    # Each group takes turns by itself: a change may wait long for another writer, and must not hold up a search.
    for modules, at_once in [
        ([ranking, surveying, papers, watching], _AT_ONCE),
        ([changing], _AT_ONCE),
        ([adding], 1),
    ]:
        turns = _taking_turns(at_once)
        for module in modules:
            app.include_router(module.router, prefix="/api", dependencies=[turns])
    app.add_api_route("/api/token", _exchange_token, methods=["POST"], include_in_schema=False)
    page = index.map().page("paper-explorer", _STATIC / "app.js", *sorted(_STATIC.glob("*.css")))
    app.add_route("/", lambda _: HTMLResponse(page), include_in_schema=False)
    app.add_route("/docs", lambda _: HTMLResponse(docs_page(app.openapi())), include_in_schema=False)
    return app


def _taking_turns(at_once: int) -> Any:
    """Answer a few requests at a time. Each thread keeps a database connection, so more would only cost memory."""
    turns = asyncio.Semaphore(at_once)

    async def take_turn() -> AsyncIterator[None]:
        async with turns:
            yield

    return Depends(take_turn, scope="function")


async def _exchange_token(request: Request) -> dict[str, str]:
    return {"token": request.app.state.access.exchange(token_of(request))}


async def _explain(_: Request, error: ExplorerError) -> Response:
    status = next(status for kind, status in _STATUSES.items() if isinstance(error, kind))
    return refusal(status, str(error), {"X-Error": type(error).__name__})


async def _explain_parameters(_: Request, error: RequestValidationError) -> Response:
    return refusal(422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()[:3]))
