"""The command that ranks an index against a library."""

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
    IndexNames,
    MinSimilarity,
    Output,
    SearchMode,
    column_map,
    open_index,
)
from explorer.cli.output import print_hits, savable


@filtered
@savable
def recommend(
    like: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE|INDEX", help="Your library, used with your likes; repeat it for several."),
    ] = None,
    like_collection: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use this collection in place of your likes.")
    ] = None,
    remember: Annotated[
        bool, typer.Option("--remember", help="Show only unmarked papers, and mark them as seen.")
    ] = False,
    column: Columns = None,
    encoding: Encoding = None,
    index: IndexNames = None,
    k: Count = 20,
    mode: SearchMode = "hybrid",
    explain: Explain = False,
    min_similarity: MinSimilarity = None,
    exact: Exact = False,
    output: Format = Output.TABLE,
    **filters: Any,
) -> None:
    """Rank an index against your library, with a share for each of your interests."""
    libraries = [_library(name, column_map(column), encoding) for name in like] if like else None
    with open_index(index) as papers:
        hits = papers.recommend(
            libraries,
            k,
            like_collection=like_collection,
            remember=remember,
            mode=mode,
            min_similarity=min_similarity,
            exact=exact,
            **filters,
        )
    print_hits(hits, output, explain=explain)


def _library(name: str, columns: dict[str, str], encoding: str | None) -> Any:
    """What --like names: a file or a folder of files if there is one, and else an index."""
    from explorer import PaperIndex, read_papers

    if PaperIndex(Path(name)).exists or (name in ("seeds", *PaperIndex.names()) and not Path(name).exists()):
        return name
    return read_papers(name, columns=columns, encoding=encoding)
