"""The options that commands share, and opening the index that they name."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from explorer.cli.progress import ProgressBars
from explorer.errors import UnreadableFile

if TYPE_CHECKING:
    from explorer.index import PaperIndex


class Output(StrEnum):
    TABLE = "table"
    JSON = "json"
    JSONL = "jsonl"
    CSV = "csv"
    BIBTEX = "bibtex"
    RIS = "ris"
    MARKDOWN = "markdown"
    IDS = "ids"


def _index_names() -> list[str]:
    from explorer.index import PaperIndex

    return PaperIndex.names()


def option(*names: str, panel: str | None = None, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, case_sensitive=False, **settings)


def read_ids(given: list[str] | None) -> list[str] | None:
    """The ids, with those on standard input in place of "-". It has one a line, since a title has spaces."""
    if not given or "-" not in given:
        return given
    piped = [line.strip() for line in standard_input().splitlines() if line.strip()]
    if not piped:
        raise typer.BadParameter("Standard input has no ids.")
    if piped[0].startswith(("{", "[{", "@", "TY  -")) or piped[0] == "[":
        raise typer.BadParameter("Standard input must have one id a line. Pipe it from a command with --format ids.")
    place = given.index("-")
    return [*given[:place], *piped, *(name for name in given[place:] if name != "-")]


def _read_id(given: str) -> str:
    first, *others = read_ids([given]) or [given]
    if others:
        raise typer.BadParameter(f"This command takes one id, and standard input has {1 + len(others):,}.")
    return first


IDS_HELP = "Ids, aliases or titles; - reads them from standard input."
Ids = Annotated[list[str], typer.Argument(metavar="ID...", callback=read_ids, help=IDS_HELP)]
Id = Annotated[
    str, typer.Argument(metavar="ID", callback=_read_id, help="An id, alias or title; - reads it from standard input.")
]
OutputFile = Annotated[
    Path | None, option("--output", "-o", metavar="FILE", help="Save it in this file, in the format of its suffix.")
]
Force = Annotated[bool, option("--force", help="Replace the file, even if it is not an unchanged one of ours.")]
IndexName = Annotated[
    list[str] | None,
    option(
        "--index",
        "-i",
        metavar="NAME|PATH",
        autocompletion=_index_names,
        help="The index; or set PAPER_EXPLORER_INDEX.",
    ),
]
"""A list, so that a command for one index can refuse a second, rather than ignore the first."""
IndexNames = Annotated[
    list[str] | None,
    option("--index", "-i", metavar="NAME|PATH", autocompletion=_index_names, help="The index; repeat it for several."),
]
Format = Annotated[
    Output, option("--format", "-f", metavar="FORMAT", help="table, json, jsonl, csv, bibtex, ris, markdown or ids.")
]
ReportFormat = Annotated[Literal["table", "json"], option("--format", "-f", help="For people, or as JSON.")]
Count = Annotated[int, option("-k", min=1, metavar="N", help="How many papers.")]
SearchMode = Annotated[
    Literal["hybrid", "dense", "keyword"],
    option("--mode", panel="Ranking", metavar="MODE", help="hybrid, dense (meaning) or keyword (words)."),
]
Explain = Annotated[bool, option("--explain", panel="Ranking", help="Show each score's parts and the shared terms.")]
Diverse = Annotated[bool, option("--diverse", panel="Ranking", help="Spread the top hits over distinct ideas.")]
Prior = Annotated[bool, option("--prior", help="Find the work that the nearest papers build on.")]
Exact = Annotated[bool, option("--exact", panel="Ranking", help="Scan every vector, however large the index.")]
MinSimilarity = Annotated[
    float | None,
    option(
        "--min-similarity",
        panel="Ranking",
        min=-1,
        max=1,
        metavar="COSINE",
        help="Leave out hits less similar than this.",
    ),
]
Encoding = Annotated[
    str | None, option("--encoding", metavar="NAME", help="The files' encoding, if it is misdetected.")
]
Columns = Annotated[
    list[str] | None,
    option("--column", metavar="FIELD=NAME", help="Say which column holds a field: abstract=Summary."),
]

ModelName = Annotated[
    str | None,
    option(
        "--model",
        panel="Embedding",
        metavar="NAME|FOLDER",
        help="fast (the default), best, multilingual, a name on the Hugging Face hub, or a folder.",
    ),
]
Precision = Annotated[
    Literal["int8", "fp32"] | None,
    option("--precision", panel="Embedding", help="int8 is faster, and the usual default."),
]
Device = Annotated[str, option("--device", panel="Embedding", metavar="DEVICE", help="auto, cpu, cuda, cuda:N or mps.")]
Cluster = Annotated[
    str | None, option("--cluster", panel="Embedding", metavar="ADDRESS", help="A Dask scheduler: tcp://HOST:8786.")
]


@contextmanager
def open_index(names: str | list[str] | None, *, create: bool = False, samples: bool = True) -> Iterator[PaperIndex]:
    """With `create`, a new index is made only when something is stored, so a failed command leaves none behind."""
    from explorer.index import PaperIndex

    with closing(ProgressBars()) as progress:
        if create:
            index = PaperIndex(PaperIndex.locate(names or None), progress=progress)
        else:
            index = PaperIndex.open(names or None, progress=progress, samples=samples)
        with index:
            yield index


def column_map(pairs: list[str] | None) -> dict[str, str]:
    if any("=" not in pair for pair in pairs or ()):
        raise typer.BadParameter("Write the field, then its column: abstract=Summary", param_hint="--column")
    return dict(pair.split("=", 1) for pair in pairs or ())


def standard_input(limit: int | None = None) -> str:
    """The text on standard input, read only until it is clearly over the limit."""
    from explorer import decode

    try:
        return decode(sys.stdin.buffer.read(-1 if limit is None else 4 * limit + 4))
    except UnreadableFile:
        raise UnreadableFile("Standard input is not text. Give a PDF to the related command, by its path.") from None
