"""The command that brings papers from Zotero and from outside services."""

from typing import Annotated, Any

import typer

from explorer.cli.options import Cluster, Device, IndexName, ModelName, Precision, ReportFormat, open_index, read_ids
from explorer.cli.reports import print_report
from explorer.cli.terminal import counted, show
from explorer.errors import InvalidArgument


def fetch(
    source: Annotated[
        str, typer.Argument(help="zotero, icml, iclr, neurips, pmlr, arxiv, pubmed, openalex, references or around.")
    ],
    query: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="QUERY",
            callback=read_ids,
            help="A Zotero collection, a conference's year, a PMLR volume, arXiv categories, a search, or papers' ids "
            "(- reads them from standard input).",
        ),
    ] = None,
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only papers from this day on: 2026-12-01.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most this many papers.")] = None,
    index: IndexName = None,
    model: ModelName = None,
    precision: Precision = None,
    device: Device = "auto",
    cluster: Cluster = None,
    output: ReportFormat = "table",
) -> None:
    """Add your Zotero library, a conference, a search of arXiv, PubMed or OpenAlex, or citations.

    If interrupted, run it again. For Zotero, and for arXiv with no date, a later run gets what is new. `references`
    downloads the reference lists of the index's papers. `around` adds the works that some papers cite, and that cite
    them. Both send only the ids and titles of published papers.

    \b
    paper-explorer fetch zotero
    paper-explorer fetch icml 2025
    paper-explorer fetch arxiv cs.LG --since 2026-12-01
    paper-explorer fetch pubmed "sepsis biomarkers" --limit 500
    paper-explorer fetch references
    paper-explorer fetch around arXiv:1706.03762 --limit 500
    """
    with open_index(index, create=True) as papers:
        try:
            report = papers.fetch(
                source,
                query or None,
                since=since,
                limit=limit,
                model=model,
                precision=precision,
                device=device,
                cluster=cluster,
            )
        except InvalidArgument as error:
            raise typer.BadParameter(str(error)) from None
    if output == "json" or report.merged or source.strip().lower() != "references":
        print_report(report, output)
    if output != "json" and "got_references" in (counts := report.to_dict()):
        show(_reference_lines(counts))


def _reference_lines(counts: dict[str, Any]) -> list[str]:
    share = counts["with_references"] / max(counts["papers"], 1)
    return [
        f"Asked about {counted(counts['asked'])}: {counts['got_references']:,} got a reference list.",
        f"In the index, {counts['with_references']:,} of {counted(counts['papers'])} have one ({share:.0%}).",
    ]
