"""The command that downloads papers."""

from typing import Annotated

import typer

from explorer.cli.options import Cluster, Device, IndexName, ModelName, Precision, ReportFormat, open_index
from explorer.cli.reports import print_report
from explorer.errors import InvalidArgument
from explorer.filters import parse_date


def fetch(
    source: Annotated[str, typer.Argument(help="icml, iclr, neurips, pmlr, arxiv, pubmed or openalex.")],
    query: Annotated[
        list[str],
        typer.Argument(metavar="QUERY", help="A conference's year, a PMLR volume, arXiv categories, or a search."),
    ],
    since: Annotated[str | None, typer.Option(metavar="DATE", help="Only papers from this day on: 2026-12-01.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, metavar="N", help="At most this many papers.")] = None,
    index: IndexName = None,
    model: ModelName = None,
    precision: Precision = None,
    device: Device = "auto",
    cluster: Cluster = None,
    output: ReportFormat = "table",
) -> None:
    """Download a conference, a PMLR volume, or a search of arXiv, PubMed or OpenAlex.

    If interrupted, run it again. For arXiv, a later run with no date gets what is new.

    \b
    paper-explorer fetch icml 2025
    paper-explorer fetch arxiv cs.LG --since 2026-12-01
    paper-explorer fetch pubmed "sepsis biomarkers" --limit 500
    """
    from explorer.sources.services import fetch_pages

    words = " ".join(query)
    try:
        day = None if since is None else parse_date(since)
        fetch_pages(source, words, since=day, limit=limit)  # checks them; nothing is requested until a page is read
    except InvalidArgument as error:
        raise typer.BadParameter(str(error)) from None
    with open_index(index, create=True) as papers:
        report = papers.fetch(
            source, words, since=day, limit=limit, model=model, precision=precision, device=device, cluster=cluster
        )
    print_report(report, output)
