"""The command that lists papers which may be one."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.options import IndexName, ReportFormat, open_index
from explorer.cli.output import byline
from explorer.cli.reports import mention_pending
from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap

if TYPE_CHECKING:
    from explorer.ingest.duplicates import Pair


def duplicates(
    min_similarity: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="COSINE", help="List pairs at least this similar.")
    ] = None,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """List pairs of papers that may be the same one, most similar first."""
    with open_index(index) as papers:
        pairs = papers.duplicates(min_similarity=min_similarity)
        mention_pending(papers)
    if output == "json":
        show_json([pair.to_dict() for pair in pairs])
    else:
        show(_pair_list(pairs))
    if not pairs:
        notify("No likely duplicates. A lower --min-similarity looks further.", colour="green")
    elif output == "table":
        notify(f"\n{counted(len(pairs), 'pair')}. To drop a copy: paper-explorer remove ID", colour="green")


def _pair_list(pairs: list[Pair]) -> Iterator[str]:
    for number, pair in enumerate(pairs):
        if number:
            yield ""
        for margin, paper in ((f"{pair.similarity:.3f}", pair.first), ("", pair.second)):
            title, *more = wrap(paper.label, width() - 7, lines=2) or [""]
            yield style(f"{margin:<7}", fg="green") + style(title, bold=True)
            yield from (" " * 7 + style(line, bold=True) for line in more)
            yield " " * 7 + byline(paper, width() - 7)
