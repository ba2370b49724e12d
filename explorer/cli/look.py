"""The commands that show what an index holds."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from explorer.cli import terminal
from explorer.cli.filters import filtered
from explorer.cli.options import Format, IndexName, Output, ReportFormat, open_index
from explorer.cli.output import print_paper, print_papers
from explorer.cli.reports import print_info
from explorer.errors import StorageFailed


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


@filtered
def export(
    file: Annotated[Path, typer.Argument(help=".bib, .ris, .csv, .md, .json, .jsonl, or .parquet with vectors.")],
    index: IndexName = None,
    output: Annotated[
        Literal["bibtex", "ris", "csv", "markdown", "json", "jsonl", "parquet", "ids"] | None,
        typer.Option("--format", "-f", metavar="FORMAT", case_sensitive=False, help="The format, if not the suffix's."),
    ] = None,
    **filters: Any,
) -> None:
    """Write an index, or a filtered part of it, to a file."""
    with open_index(index) as papers:
        count = papers.export(file, format=output, **filters)
    terminal.notify(f"Wrote {terminal.counted(count)} to {file}.", colour="green")


def check(
    repair: Annotated[bool, typer.Option("--repair", help="Mend what can be mended.")] = False,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """Verify the database and everything derived from it."""
    with open_index(index) as papers:
        faults = papers.check(repair=repair)
    if output == "json":
        terminal.show_json({"ok": not faults, "faults": faults})
    else:
        terminal.show(map(terminal.style, faults or ["The index is sound."]))
    if faults and repair:
        raise StorageFailed(
            "This cannot be mended. Restore the folder from a copy, or export its papers to a new index."
        )
    if faults:
        raise StorageFailed("The index has faults. To mend them, run the same command with --repair.")
