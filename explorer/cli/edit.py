"""The changes that a user makes by hand."""

from typing import Annotated, Literal

import typer

from explorer.cli.options import (
    IndexName,
    ReportFormat,
    open_index,
)
from explorer.cli.terminal import show, show_json, style
from explorer.paper import Paper

Ids = Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, aliases or titles.")]


def remove(ids: Ids, index: IndexName = None, output: ReportFormat = "table") -> None:
    """Remove papers from an index."""
    with open_index(index, samples=False) as papers:
        _print_changed("Removed", papers.remove(ids), output)


def mark(
    ids: Ids,
    as_: Annotated[
        Literal["liked", "disliked", "seen", "none"], typer.Option("--as", case_sensitive=False, help="The mark.")
    ],
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """Remember what you think of papers. recommend learns from it."""
    with open_index(index) as papers:
        _print_changed("Unmarked" if as_ == "none" else f"Marked as {as_}", papers.mark(ids, as_), output)


def _print_changed(change: str, papers: list[Paper], output: str) -> None:
    if output == "json":
        show_json([paper.to_dict() for paper in papers])
    else:
        show(f"{change}: {style(paper.id, fg='cyan')} {style(paper.label)}" for paper in papers)
