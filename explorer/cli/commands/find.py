"""The commands that rank papers."""

import re
import sys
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
    IndexNames,
    MinSimilarity,
    Output,
    Prior,
    SearchMode,
    open_index,
    read_ids,
    standard_input,
)
from explorer.cli.output import print_each, print_hits, savable
from explorer.errors import UnreadableFile

_MOST_CHARACTERS = 5_000_000  # over what any command accepts, so that each can state its own limit

AsTyped = Annotated[bool, typer.Option("--as-typed", help="Search for the words as typed, without correcting typos.")]


@filtered
@savable
def search(
    text: Annotated[
        list[str] | None, typer.Argument(metavar="TEXT", help="Words, a question or a page; - reads standard input.")
    ] = None,
    index: IndexNames = None,
    k: Count = 10,
    mode: SearchMode = "hybrid",
    prior: Prior = False,
    diverse: Diverse = False,
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    as_typed: AsTyped = False,
    each: Annotated[
        str | None, typer.Option(metavar="FILE", help="Answer one query a line; - reads standard input.")
    ] = None,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Find the papers nearest to some text."""
    if bool(text) == (each is not None):
        raise typer.BadParameter("Give the text to search for, or --each FILE, but not both.", param_hint="TEXT")
    options: dict[str, Any] = dict(
        filters, mode=mode, diverse=diverse, min_similarity=min_similarity, exact=exact, prior=prior, as_typed=as_typed
    )
    if each is not None:
        queries = _queries_in(each)
        with open_index(index) as papers:
            print_each(papers.search_each(queries, k, **options), output, explain=explain)
        return
    query = standard_input(_MOST_CHARACTERS) if text == ["-"] else " ".join(text or ())
    with open_index(index) as papers:
        hits = papers.search(query, k, **options)
    print_hits(hits, output, explain=explain)


def _queries_in(file: str) -> list[str]:
    """The lines that are not blank."""
    from explorer import decode

    try:
        text = decode(sys.stdin.buffer.read() if file == "-" else Path(file).read_bytes())
    except (OSError, UnreadableFile) as error:
        cause = getattr(error, "strerror", "it is not text")
        raise UnreadableFile(f"Cannot read {file}: {cause}. Give a text file with one query a line.") from None
    if not (queries := [line.strip() for line in re.split("[\r\n]", text) if line.strip()]):
        raise UnreadableFile(f"{file} has no queries. Write one a line.")
    return queries


@filtered
@savable
def similar(
    ids: Annotated[
        list[str],
        typer.Argument(
            metavar="ID...",
            callback=read_ids,
            help="Ids, titles, DOIs, arXiv ids or PMIDs; - reads them from standard input.",
        ),
    ],
    unlike: Annotated[
        list[str] | None, typer.Option(metavar="ID", callback=read_ids, help="A paper to steer away from; repeatable.")
    ] = None,
    about: Annotated[str | None, typer.Option(metavar="TEXT", help="Text to steer towards.")] = None,
    offline: Annotated[bool, typer.Option("--offline", help="Never look up an id that is not in the index.")] = False,
    index: IndexNames = None,
    k: Count = 10,
    mode: SearchMode = "hybrid",
    prior: Prior = False,
    diverse: Diverse = False,
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    as_typed: AsTyped = False,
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
            as_typed=as_typed,
            **filters,
        )
    print_hits(hits, output, explain=explain)


@filtered
@savable
def related(
    draft: Annotated[
        str, typer.Argument(help="Word, LaTeX, Overleaf zip, Typst, Quarto, Markdown, PDF or text; - for stdin.")
    ],
    cited: Annotated[
        list[Path] | None, typer.Option(metavar="FILE", help="Your references, if the draft does not name their file.")
    ] = None,
    index: IndexNames = None,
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
