"""The web application: two pages, the JSON routes, and what each failure means in HTTP."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse

from explorer import __version__
from explorer.errors import ExplorerError, InvalidArgument, UnknownPaper
from explorer.index import PaperIndex
from explorer.maps import assets
from explorer.web.guard import MAX_REQUEST, guard, refusal
from explorer.web.live_map import LiveMap
from explorer.web.routes import router

_STATIC = Path(__file__).parent / "static"
_AT_ONCE = 6


def create_app(index: PaperIndex) -> FastAPI:
    """The explorer for one open index. It is meant for loopback: there are no accounts."""
    app = FastAPI(
        title="paper-explorer",
        version=__version__,
        description="Papers and hits are the same JSON that the command line prints. A failure is {detail: message}.",
        docs_url=None,  # FastAPI's own pages load from a CDN
        redoc_url=None,
        max_body_size=MAX_REQUEST,
        telemetry={"auto_configure": False},  # queries are private, whatever the environment says
        exception_handlers={ExplorerError: _explain, RequestValidationError: _explain_parameters},
    )
    app.state.index, app.state.map = index, LiveMap(index.store)
    app.state.turns = asyncio.Semaphore(_AT_ONCE)
    app.middleware("http")(_take_turns)
    app.middleware("http")(guard)
    app.include_router(router)
    _add_page(app, "/", f"{index.store.folder.name} · paper-explorer", "app")
    _add_page(app, "/docs", "HTTP API · paper-explorer", "docs")
    return app


async def _take_turns(request: Request, answer: Callable[[Request], Awaitable[Response]]) -> Response:
    """Each thread keeps a database connection of its own, so more threads would only cost memory."""
    async with request.app.state.turns:
        return await answer(request)


def _add_page(app: FastAPI, path: str, title: str, name: str) -> None:
    script, styles = assets.script(_STATIC / f"{name}.js"), assets.styles(_STATIC / f"{name}.css")
    page = assets.page(title, script, styles, online=True)
    app.add_route(path, lambda _: HTMLResponse(page), include_in_schema=False)


async def _explain(_: Request, error: ExplorerError) -> Response:
    status = 404 if isinstance(error, UnknownPaper) else 400 if isinstance(error, InvalidArgument) else 503
    return refusal(status, str(error))


async def _explain_parameters(_: Request, error: RequestValidationError) -> Response:
    return refusal(422, " ".join(f"{fault['loc'][-1]}: {fault['msg']}." for fault in error.errors()[:3]))
