"""The options that commands share, and opening the index that they name."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer

from explorer.cli.progress import ProgressBars
from explorer.errors import InvalidArgument, UnreadableFile
from explorer.filters import parse_date, parse_years

if TYPE_CHECKING:
    from explorer.index import PaperIndex

Command = TypeVar("Command", bound=Callable[..., None])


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
    from explorer.storage.locations import names

    return names()


def _checked_by(parse: Callable[[str], object]) -> Callable[[str | None], str | None]:
    """A callback that makes a malformed value a usage error."""

    def check(value: str | None) -> str | None:
        try:
            if value is not None:
                parse(value)
        except InvalidArgument as error:
            raise typer.BadParameter(str(error)) from None
        return value

    return check


def _option(*names: str, panel: str | None = None, **settings: Any) -> Any:
    return typer.Option(*names, rich_help_panel=panel, case_sensitive=False, **settings)


IndexName = Annotated[
    str | None,
    _option(
        "--index",
        "-i",
        metavar="NAME|PATH",
        autocompletion=_index_names,
        help="The index; or set PAPER_EXPLORER_INDEX.",
    ),
]
Format = Annotated[
    Output, _option("--format", "-f", metavar="FORMAT", help="table, json, jsonl, csv, bibtex, ris, markdown or ids.")
]
ReportFormat = Annotated[Literal["table", "json"], _option("--format", "-f", help="For people, or as JSON.")]
Count = Annotated[int, _option("-k", min=1, metavar="N", help="How many papers.")]
SearchMode = Annotated[
    Literal["hybrid", "dense", "keyword"],
    _option("--mode", metavar="MODE", help="hybrid, dense (meaning only) or keyword (words only)."),
]
Explain = Annotated[bool, _option("--explain", help="Show each score's parts and the shared terms.")]
Diverse = Annotated[bool, _option("--diverse", help="Spread the top hits over distinct ideas.")]
Exact = Annotated[bool, _option("--exact", help="Scan every vector, however large the index.")]
MinSimilarity = Annotated[
    float | None,
    _option("--min-similarity", min=-1, max=1, metavar="COSINE", help="Leave out hits less similar than this."),
]
Encoding = Annotated[
    str | None, _option("--encoding", metavar="NAME", help="The files' encoding, if it is misdetected.")
]
Columns = Annotated[
    list[str] | None,
    _option("--column", metavar="FIELD=NAME", help="Say which column holds a field: abstract=Summary."),
]

ModelName = Annotated[
    str | None, _option("--model", panel="Embedding", metavar="NAME|FOLDER", help="A sentence-transformer.")
]
Precision = Annotated[
    Literal["int8", "fp32"] | None,
    _option("--precision", panel="Embedding", help="int8 is faster, and the usual default."),
]
Device = Annotated[
    str, _option("--device", panel="Embedding", metavar="DEVICE", help="auto, cpu, cuda, cuda:N or mps.")
]
Cluster = Annotated[
    str | None, _option("--cluster", panel="Embedding", metavar="ADDRESS", help="A Dask scheduler: tcp://HOST:8786.")
]


def _filter(kind: Any, name: str, **settings: Any) -> inspect.Parameter:
    option = _option(f"--{name.replace('_', '-')}", panel="Filters", **settings)
    default = False if kind is bool else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, option])


_FILTERS = (
    _filter(str | None, "year", metavar="YEARS", callback=_checked_by(parse_years), help="2024, 2020-2024 or 2020-."),
    _filter(str | None, "venue", metavar="NAME", help="Words of the venue's name."),
    _filter(str | None, "author", metavar="NAME", help="Words of one author's name."),
    _filter(str | None, "topic", metavar="TOPIC", help="A number or name from the topics command."),
    _filter(Literal["liked", "disliked", "seen"] | None, "marked", metavar="MARK", help="liked, disliked or seen."),
    _filter(bool, "unseen", help="Only papers with no mark."),
    _filter(
        str | None,
        "added_since",
        metavar="DATE",
        callback=_checked_by(parse_date),
        help="Added on or after 2026-12-01.",
    ),
)


def filtered(command: Command) -> Command:
    """Give a command the filter options, which it receives as `**filters`."""
    signature = inspect.signature(command, eval_str=True)
    parameters = [*(each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD), *_FILTERS]
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command


@contextmanager
def open_index(name: str | None, *, create: bool = False) -> Iterator[PaperIndex]:
    """With `create`, a new index is made only when something is stored, so a failed command leaves none behind."""
    from explorer.index import PaperIndex
    from explorer.storage.locations import choose, locate

    with closing(ProgressBars()) as progress:
        if create:
            index = PaperIndex(locate(choose(name, writing=True)), progress=progress)
        else:
            index = PaperIndex.open(name, progress=progress)
        with index:
            yield index


def written_index(name: str | None) -> str:
    """The index that a destructive command means: never the sample papers, unless they are named."""
    from explorer.storage.locations import choose

    return str(choose(name, writing=True))


def column_map(pairs: list[str] | None) -> dict[str, str]:
    if any("=" not in pair for pair in pairs or ()):
        raise typer.BadParameter("Write the field, then its column: abstract=Summary", param_hint="--column")
    return dict(pair.split("=", 1) for pair in pairs or ())


def standard_input(limit: int) -> str:
    """The text on standard input, read only until it is clearly over the limit."""
    from explorer.formats.decoding import decode

    try:
        return decode(sys.stdin.buffer.read(4 * limit + 4))
    except UnreadableFile:
        raise UnreadableFile("Standard input is not text. Give a PDF to the related command, by its path.") from None
