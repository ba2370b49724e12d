"""The commands that show an index as a map."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import Force, IndexName, open_index
from explorer.cli.terminal import counted, notify, show, style

if TYPE_CHECKING:
    from explorer.index import PaperIndex


@filtered
def map_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .html page to explore, or a .png or .svg figure.")],
    index: IndexName = None,
    colour: Annotated[
        Literal["topic", "venue", "year"],
        typer.Option("--colour", "--color", case_sensitive=False, help="What the colours stand for."),
    ] = "topic",
    force: Force = False,
    **filters: Any,
) -> None:
    """Save a map of the papers. The page is one file, and works offline.

    With a second -i, such as your library, its papers are drawn on top of the first's map.
    """
    with _open_each(index) as (papers, *libraries):
        path = papers.map(on_top=libraries, **filters).save(file, colour=colour, force=force)
    show([style(f"Saved the map to {path} ({max(path.stat().st_size / 1e6, 0.1):.1f} MB).")])


def serve(
    files: Annotated[
        list[Path] | None, typer.Argument(metavar="[FILE]...", help="Files or folders of papers, to add first.")
    ] = None,
    index: IndexName = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1; 0 takes a free one.")] = 8765,
    browse: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
) -> None:
    """Explore in the browser: add papers, search beside the map, and keep what you find.

    With a second -i, such as your library, its papers are drawn on top of the first's map.
    """
    import threading
    import webbrowser

    from explorer.cli.commands.add import add
    from explorer.web.server import run

    if files:
        add([os.fspath(file.absolute()) for file in files], index)  # a path is never taken for an id to look up

    def ready(address: str, for_browser: str) -> None:
        served = " and ".join(f"{counted(len(each))} from {each.path.name}" for each in indexes)
        notify(f"Serving {served} at {address} (Ctrl-C stops)", colour="green")
        if browse:  # in a thread, because a browser that runs in the terminal does not return
            threading.Thread(target=webbrowser.open, args=(for_browser,), daemon=True).start()

    with _open_each(index) as indexes, suppress(KeyboardInterrupt):
        # The page shows each result's notices, which the terminal would repeat at every key.
        logging.getLogger("explorer").setLevel(logging.ERROR)
        run(*indexes, port=port, ready=ready, named=bool(index))


@contextmanager
def _open_each(names: list[str] | None) -> Iterator[list[PaperIndex]]:
    """Each index by itself, since a map belongs to one. An index that is named twice counts once."""
    with ExitStack() as stack:
        opened = [stack.enter_context(open_index(name)) for name in names or [""]]
        yield list({index.path: index for index in opened}.values())
