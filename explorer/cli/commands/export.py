"""The command that writes papers to a file."""

from pathlib import Path
from typing import Annotated, Any, Literal

import typer

from explorer.cli import terminal
from explorer.cli.filters import filtered
from explorer.cli.options import Force, IndexName, open_index


@filtered
def export(
    file: Annotated[Path, typer.Argument(help=".bib, .ris, .csv, .md, .json, .jsonl, .parquet, or - to print.")],
    index: IndexName = None,
    output: Annotated[
        Literal["bibtex", "ris", "csv", "markdown", "json", "jsonl", "parquet", "ids"] | None,
        typer.Option("--format", "-f", metavar="FORMAT", case_sensitive=False, help="The format, if not the suffix's."),
    ] = None,
    private: Annotated[
        bool | None,
        typer.Option(
            "--private/--no-private",
            show_default=False,
            help="With or without your notes, marks and collections. By default, BibTeX and RIS are without.",
        ),
    ] = None,
    force: Force = False,
    **filters: Any,
) -> None:
    """Write an index, or a filtered part of it, to a file."""
    with open_index(index) as papers:
        count = papers.export(file, format=output, private=private, force=force, **filters)
    if str(file) != "-":
        terminal.notify(f"Wrote {terminal.counted(count)} to {file}.", colour="green")
