"""The commands that show what an index holds."""

from typing import Annotated, Any, Literal

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import (
    IDS_HELP,
    Format,
    IndexName,
    IndexNames,
    Output,
    ReportFormat,
    open_index,
    option,
    read_ids,
)
from explorer.cli.output import print_papers, savable
from explorer.cli.reports import print_info
from explorer.cli.whole_paper import print_whole


@savable
def show(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help=IDS_HELP)],
    records: Annotated[bool, typer.Option("--records", help="Also show the records that it is made from.")] = False,
    index: IndexName = None,
    output: Format = Output.TABLE,
) -> None:
    """Print papers in full."""
    with open_index(index) as papers:
        found = list({paper.id: paper for paper in map(papers.get, read_ids(ids) or ())}.values())
        sources = [papers.records(paper) for paper in found] if records else None
    # The JSON's shape depends on the command alone, so a pipe that brings one id still gives a list.
    print_whole(found, sources, output, as_list=len(ids) > 1 or ids == ["-"])


@filtered
@savable
def list_(
    sort: Annotated[
        Literal["year", "title", "citations", "added"] | None,
        option("--sort", help="The latest, most cited or last added first, or titles from A."),
    ] = None,
    index: IndexNames = None,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Print every paper that passes the filters."""
    with open_index(index) as papers, papers.snapshot():
        print_papers(papers.papers(sort=sort, **filters), output)


def info(index: IndexName = None, output: ReportFormat = "table") -> None:
    """Say where an index is, what it holds, and which others there are."""
    with open_index(index) as papers:
        print_info(papers.info(), output)
