"""The command that cites papers."""

import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from explorer.cli.options import Ids, IndexNames, open_index, option
from explorer.cli.terminal import counted, notify, show, style


def cite(
    ids: Ids,
    to: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your .bib or .ris file. Add what it lacks, and print the keys.")
    ] = None,
    index: IndexNames = None,
    output: Annotated[
        Literal["bibtex", "ris"] | None, option("--format", "-f", help="By default the file's, or bibtex.")
    ] = None,
) -> None:
    """Print citations, or add them to your bibliography. They hold nothing private."""
    with open_index(index) as papers:
        cited = papers.cite(ids, to=to, format=output)
    if to is None:
        sys.stdout.write(cited.text)
        return
    show(map(style, cited.keys.values()))
    there = len(cited.keys) - len(cited.added)
    others = f" It already had {there:,}." if there else ""
    notify(f"Added {counted(len(cited.added))} to {to}.{others}", colour="green")
