"""Running the application on a loopback port."""

import ctypes
import errno
import logging
import platform
import socket
from collections.abc import Callable
from types import FrameType
from typing import Any, cast
from urllib.parse import quote

from explorer.errors import ExplorerError, MissingExtra
from explorer.index import PaperIndex, import_model_libraries
from explorer.web.access import Access

try:
    import uvicorn

    from explorer.web.app import create_app
    from explorer.web.guard import MAX_REQUEST
except ModuleNotFoundError as error:
    raise MissingExtra("The web explorer", "explore") from error


class _Server(uvicorn.Server):
    def handle_exit(self, sig: int, frame: FrameType | None) -> None:
        """Stop an add at its next batch, and give up waiting requests without a traceback for each."""
        cast(Any, self.config.app).state.served.jobs.stop()
        logging.getLogger("uvicorn.error").disabled = True
        super().handle_exit(sig, frame)


def run(*indexes: PaperIndex, port: int, ready: Callable[[str, str], object], named: bool = True) -> None:
    """Serve until interrupted; port 0 takes any free one.

    Once connections are accepted, `ready` gets the address to show, and one that works once, to start a browser with.
    """
    if platform.libc_ver()[0] == "glibc":
        # M_ARENA_MAX. With a heap for each thread, every new map would leave its freed memory in another one.
        ctypes.CDLL(None).mallopt(-8, 1)
    import_model_libraries()
    access = Access()
    server = _Server(configure(*indexes, access=access, named=named))
    with listen(port) as listener:
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/?token="
        ready(address + quote(access.token, safe=""), address + access.ticket)
        server.run([listener])


def configure(*indexes: PaperIndex, access: Access, named: bool = True) -> uvicorn.Config:
    return uvicorn.Config(
        create_app(*indexes, access=access, named=named),
        http="h11",  # the parser that bounds a request's head
        h11_max_incomplete_event_size=4 * MAX_REQUEST,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,
        timeout_graceful_shutdown=2,
    )


def listen(port: int) -> socket.socket:
    try:
        listener = socket.create_server(("127.0.0.1", port), backlog=1024)
    except OSError as error:
        cause = (
            "is already in use, perhaps by another explorer" if error.errno == errno.EADDRINUSE else "is not allowed"
        )
        raise ExplorerError(
            f"Port {port} {cause}.\nChoose another with --port N, or any free one with --port 0."
        ) from error
    # Connections inherit this. Without it, each reply on a kept connection waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
