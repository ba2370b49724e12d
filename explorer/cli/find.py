"""The commands that rank papers."""

from pathlib import Path
from typing import Annotated, Any

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import (
    Count,
    Diverse,
    Exact,
    Explain,
    Format,
    IndexName,
    MinSimilarity,
    Output,
    Prior,
    SearchMode,
    open_index,
    standard_input,
)
from explorer.cli.output import print_hits

_MOST_CHARACTERS = 5_000_000  # over what any command accepts, so that each can state its own limit


@filtered
def search(
    text: Annotated[
        list[str], typer.Argument(metavar="TEXT", help="Words, a question or a page; - reads standard input.")
    ],
    index: IndexName = None,
    k: Count = 10,
    mode: SearchMode = "hybrid",
    prior: Prior = False,
    diverse: Diverse = False,
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Find the papers nearest to some text."""
    query = standard_input(_MOST_CHARACTERS) if text == ["-"] else " ".join(text)
    with open_index(index) as papers:
        hits = papers.search(
            query, k, mode=mode, diverse=diverse, min_similarity=min_similarity, exact=exact, prior=prior, **filters
        )
    print_hits(hits, output, explain=explain)


@filtered
def similar(
    ids: Annotated[list[str], typer.Argument(metavar="ID...", help="Ids, titles, DOIs, arXiv ids or PMIDs.")],
    unlike: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="A paper to steer away from; repeatable.")
    ] = None,
    about: Annotated[str | None, typer.Option(metavar="TEXT", help="Text to steer towards.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Never look up an id that is not in the index.")] = False,
    index: IndexName = None,
    k: Count = 10,
    mode: SearchMode = "hybrid",
    prior: Prior = False,
    diverse: Diverse = False,
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Find papers like these."""
    with open_index(index) as papers:
        hits = papers.similar(
            ids,
            k,
            unlike=unlike or (),
            about=about,
            mode=mode,
            diverse=diverse,
            min_similarity=min_similarity,
            exact=exact,
            offline=offline,
            prior=prior,
            **filters,
        )
    print_hits(hits, output, explain=explain)


@filtered
def related(
    draft: Annotated[str, typer.Argument(help="LaTeX, Markdown, plain text or PDF; - reads standard input.")],
    cited: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Your references, if the draft does not name their file.")
    ] = None,
    index: IndexName = None,
    k: Count = 10,
    mode: SearchMode = "hybrid",
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Find close papers that your draft does not cite."""
    source = standard_input(_MOST_CHARACTERS) if draft == "-" else Path(draft)
    with open_index(index) as papers:
        hits = papers.related(
            source, k, cited=cited or None, mode=mode, min_similarity=min_similarity, exact=exact, **filters
        )
    print_hits(hits, output, explain=explain)
