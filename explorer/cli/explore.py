"""The commands that show an index as a map."""

import logging
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal

import typer

from explorer.cli.options import IndexName, open_index
from explorer.cli.terminal import counted, notify, show, style


def map_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A .html page to explore, or a .png or .svg figure.")],
    index: IndexName = None,
    colour: Annotated[
        Literal["topic", "venue", "year"],
        typer.Option("--colour", "--color", case_sensitive=False, help="What the colours stand for."),
    ] = "topic",
) -> None:
    """Save a map of every paper. The page is one file, and works offline."""
    with open_index(index) as papers:
        path = papers.map().save(file, colour=colour)
    show([style(f"Saved the map to {path} ({max(path.stat().st_size / 1e6, 0.1):.1f} MB).")])


def serve(
    index: IndexName = None,
    port: Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="On 127.0.0.1; 0 takes a free one.")] = 8765,
    browse: Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")] = True,
) -> None:
    """Explore an index in the browser: search beside the map, and like what you find."""
    import threading
    import webbrowser

    from explorer.web.server import run

    def ready(address: str) -> None:
        notify(f"Serving {counted(len(papers))} from {papers.path.name} at {address} (Ctrl-C stops)", colour="green")
        if browse:  # in a thread, because a browser that runs in the terminal does not return
            threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

    with open_index(index) as papers, suppress(KeyboardInterrupt):
        # The page shows each result's notices, which the terminal would repeat at every key.
        logging.getLogger("explorer").setLevel(logging.ERROR)
        run(papers, port=port, ready=ready)
