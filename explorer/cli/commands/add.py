"""The commands that embed papers."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from typing import Annotated

import typer

from explorer.cli.options import (
    Cluster,
    Columns,
    Device,
    Encoding,
    IndexName,
    ModelName,
    Precision,
    ReportFormat,
    column_map,
    open_index,
)
from explorer.cli.reports import print_report
from explorer.cli.terminal import counted, notify, show, show_json, style
from explorer.errors import UnreadableFile


def add(
    sources: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE|FOLDER|ID...",
            help="Any format; another index's folder; - for standard input; arXiv ids, DOIs or PMIDs.",
        ),
    ],
    index: IndexName = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report what would happen, and change nothing.")] = False,
    column: Columns = None,
    encoding: Encoding = None,
    model: ModelName = None,
    precision: Precision = None,
    device: Device = "auto",
    cluster: Cluster = None,
    output: ReportFormat = "table",
) -> None:
    """Add papers, or update those already there. If interrupted, run it again."""
    with nullcontext() if dry_run else _resumable(", or undo it"), open_index(index, create=True) as papers:
        report = papers.add(
            sources,
            columns=column_map(column),
            encoding=encoding,
            model=model,
            precision=precision,
            device=device,
            cluster=cluster,
            dry_run=dry_run,
        )
    print_report(report, output)
    if dry_run:
        notify("This was a dry run: nothing has changed.")
    if len(report.skipped) == report.read:
        cause = f": {report.skipped[0].reason}" if report.skipped else ""
        raise UnreadableFile(f"Nothing could be added{cause}. Check the input, and try again.")


def reindex(
    index: IndexName = None,
    model: ModelName = None,
    precision: Precision = None,
    device: Device = "auto",
    cluster: Cluster = None,
    output: ReportFormat = "table",
) -> None:
    """Embed every paper again, with the same model or another."""
    with _resumable(), open_index(index, samples=False) as papers:
        count = papers.reindex(model, precision=precision, device=device, cluster=cluster)
        info = papers.info().to_dict()
    if output == "json":
        show_json(info)
    else:
        show([style(f"Embedded {counted(count)} with {info['model']}.")])


@contextmanager
def _resumable(otherwise: str = "") -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        notify(f"Interrupted. The work so far is kept: run the same command to finish{otherwise}.")
        raise
