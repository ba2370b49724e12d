"""The commands that rank papers."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from explorer.cli.options import (
    Columns,
    Count,
    Diverse,
    Encoding,
    Exact,
    Explain,
    Format,
    IndexName,
    MinSimilarity,
    Output,
    SearchMode,
    column_map,
    filtered,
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
            query, k, mode=mode, diverse=diverse, min_similarity=min_similarity, exact=exact, **filters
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
            **filters,
        )
    print_hits(hits, output, explain=explain)


@filtered
def recommend(
    like: Annotated[
        str | None, typer.Option(metavar="FILE|INDEX", help="Your library. Without it, the papers marked as liked.")
    ] = None,
    column: Columns = None,
    encoding: Encoding = None,
    index: IndexName = None,
    k: Count = 20,
    mode: SearchMode = "hybrid",
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Rank an index against your library, with a share for each of your interests."""
    with open_index(index) as papers, _library(like, column_map(column), encoding) as library:
        hits = papers.recommend(library, k, mode=mode, min_similarity=min_similarity, exact=exact, **filters)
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


def _library(name: str | None, columns: dict[str, str], encoding: str | None) -> AbstractContextManager[Any]:
    """What --like names: a file or a folder of files if there is one, and else an index."""
    from explorer.formats.reading import read_papers
    from explorer.storage.locations import SEEDS, is_index, names

    if name is None:
        return nullcontext()
    if is_index(Path(name)):
        return open_index(str(Path(name).resolve()))
    if name in (SEEDS, *names()) and not Path(name).exists():
        return open_index(name)
    return nullcontext(read_papers(name, columns=columns, encoding=encoding))
