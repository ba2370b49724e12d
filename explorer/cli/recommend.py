"""The command that ranks an index against a library."""

from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import (
    Columns,
    Count,
    Encoding,
    Exact,
    Explain,
    Format,
    IndexName,
    MinSimilarity,
    Output,
    SearchMode,
    column_map,
    open_index,
)
from explorer.cli.output import print_hits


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


def _library(name: str | None, columns: dict[str, str], encoding: str | None) -> AbstractContextManager[Any]:
    """What --like names: a file or a folder of files if there is one, and else an index."""
    from explorer import PaperIndex, read_papers

    if name is None:
        return nullcontext()
    if PaperIndex(Path(name)).exists:
        return open_index(str(Path(name).resolve()))
    if name in ("seeds", *PaperIndex.names()) and not Path(name).exists():
        return open_index(name)
    return nullcontext(read_papers(name, columns=columns, encoding=encoding))
