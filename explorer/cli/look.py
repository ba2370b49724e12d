"""The commands that show what an index holds."""

from typing import Annotated, Any

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import Format, IndexName, Output, ReportFormat, open_index
from explorer.cli.output import print_paper, print_papers
from explorer.cli.reports import print_info


def show(
    paper_id: Annotated[str, typer.Argument(metavar="ID", help="An id, alias or title.")],
    index: IndexName = None,
    output: Format = Output.TABLE,
) -> None:
    """Print one paper in full."""
    with open_index(index) as papers:
        print_paper(papers.get(paper_id), output)


@filtered
def list_(index: IndexName = None, output: Format = Output.TABLE, **filters: Any) -> None:
    """Print every paper that passes the filters."""
    with open_index(index) as papers, papers.snapshot():
        print_papers(papers.papers(**filters), output)


def info(index: IndexName = None, output: ReportFormat = "table") -> None:
    """Say where an index is, what it holds, and which others there are."""
    with open_index(index) as papers:
        print_info(papers.info(), output)
