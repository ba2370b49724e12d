"""The commands that show what an index holds."""

from typing import Annotated, Any

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import Format, IndexName, IndexNames, Output, ReportFormat, open_index
from explorer.cli.output import print_papers, savable
from explorer.cli.reports import print_info
from explorer.cli.whole_paper import print_paper, print_records


@savable
def show(
    paper_id: Annotated[str, typer.Argument(metavar="ID", help="An id, alias or title.")],
    records: Annotated[bool, typer.Option("--records", help="Also show the records that it is made from.")] = False,
    index: IndexName = None,
    output: Format = Output.TABLE,
) -> None:
    """Print one paper in full."""
    with open_index(index) as papers:
        if records:
            print_records(papers.get(paper_id), papers.records(paper_id), output)
        else:
            print_paper(papers.get(paper_id), output)


@filtered
@savable
def list_(index: IndexNames = None, output: Format = Output.TABLE, **filters: Any) -> None:
    """Print every paper that passes the filters."""
    with open_index(index) as papers, papers.snapshot():
        print_papers(papers.papers(**filters), output)


def info(index: IndexName = None, output: ReportFormat = "table") -> None:
    """Say where an index is, what it holds, and which others there are."""
    with open_index(index) as papers:
        print_info(papers.info(), output)
