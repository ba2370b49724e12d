"""Papers out, to a stream or a file. A format's module is imported only when it is asked for."""

from __future__ import annotations

import io
import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Any, TextIO, cast

from explorer.errors import InvalidArgument
from explorer.formats.controls import SpellingOut, spelled_out
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.formats.source import Entry
    from explorer.vectors.arrays import Vectors

TEXT_FORMATS = ("json", "jsonl", "csv", "bibtex", "ris", "markdown", "ids")
CITATION_FORMATS = ("bibtex", "ris")
_SUFFIXES = {"bib": "bibtex", "md": "markdown", "ndjson": "jsonl"}


class _Counted:
    """Papers that count themselves as they are written."""

    def __init__(self, papers: Iterable[Paper]) -> None:
        self._papers, self.count = papers, 0

    def __iter__(self) -> Iterator[Paper]:
        for paper in self._papers:
            self.count += 1
            yield paper


def write_papers(
    papers: Iterable[Paper],
    out: TextIO,
    format: str,
    *,
    taken_keys: Collection[str] = (),
    details: Iterable[Mapping[str, Any]] | None = None,
    private: bool | None = None,
) -> int:
    """Write papers in one of `TEXT_FORMATS`, and return how many there were.

    BibTeX and RIS hold only citations, under keys that keep clear of `taken_keys`. The other formats hold everything,
    such as the user's notes. `private` decides that for any format.

    `details` runs parallel to `papers`, and holds what a hit adds to its paper. JSON and CSV show all of it, and
    Markdown the hit's `query`, `index`, `group` and `note`.
    """
    out, counted = _safe(out), _Counted(_chosen(papers, private))
    entries: Iterable[Entry] = zip(counted, map(_renamed, details) if details else repeat({}), strict=False)
    if format == "ids":
        out.writelines(f"{paper.id}\n" for paper in counted)
    elif format == "jsonl":
        out.writelines(f"{_json(*entry)}\n" for entry in entries)
    elif format == "json":
        out.write("[")
        out.writelines(f"{',' if number else ''}\n{_json(*entry)}" for number, entry in enumerate(entries))
        out.write("\n]\n" if counted.count else "]\n")
    elif format == "csv":
        from explorer.formats.tables import csv_writer

        entries = list(entries)
        names = list({name: None for _, row in entries for name in row if name != "why"})
        csv_writer.write(entries, out, details=names, others=csv_writer.other_columns(paper for paper, _ in entries))
    elif format in CITATION_FORMATS:
        from explorer.formats.cite_keys import CiteKeys

        keys = CiteKeys(taken_keys)
        write_citations(((keys.new(paper), paper) for paper in counted), out, format, private=bool(private))
    elif format == "markdown":
        from explorer.formats.documents import markdown

        markdown.write(entries, out)
    else:
        raise InvalidArgument(f"Unknown format {format!r}. Use one of: {', '.join(TEXT_FORMATS)}.")
    return counted.count


def write_citations(entries: Iterable[tuple[str, Paper]], out: TextIO, format: str, *, private: bool = False) -> None:
    """Write each paper under its key, in one of `CITATION_FORMATS`."""
    if format == "bibtex":
        from explorer.formats.bibtex.bibtex_writer import write
    else:
        from explorer.formats.tagged.ris_writer import write
    write(entries, SpellingOut(out), private=private)


def format_of_suffix(path: PurePath) -> str:
    """Such as "bibtex" for refs.bib or refs.bib.gz. Any other suffix is returned as it is, without its dot."""
    suffix = PurePath(path.name.lower().removesuffix(".gz")).suffix[1:]
    return _SUFFIXES.get(suffix, suffix)


def format_of_name(name: str, format: str | None = None) -> str:
    """The format given or, failing that, the one that a file's suffix stands for."""
    format = format or format_of_suffix(PurePath(name))
    if format not in (*TEXT_FORMATS, "parquet"):
        raise InvalidArgument(
            f"Cannot tell a format for {name}. End its name in .bib, .ris, .csv, .md, .json, .jsonl or .parquet."
        )
    return format


def write_file(
    file: IO[bytes] | io.BufferedIOBase,
    format: str,
    papers: Callable[[], Iterable[Paper]],
    *,
    vectors: Callable[[], Iterable[Vectors | None]] | None = None,
    model: str = "",
    private: bool | None = None,
) -> int:
    """Stream papers into an open file, and return how many there were. `papers` may be called twice.

    Parquet alone takes `vectors`, one for each paper, with the name of their `model`.
    """
    if format == "parquet":
        from explorer.formats.tables import parquet

        counted = _Counted(_chosen(papers(), private))
        parquet.write(zip(counted, vectors() if vectors else repeat(None), strict=bool(vectors)), file, model=model)
        return counted.count
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    out = io.TextIOWrapper(cast(IO[bytes], file), "utf-8-sig" if format == "csv" else "utf-8", newline="")
    try:
        return stream_papers(papers, out, format, private=private)
    finally:
        out.detach()


def stream_papers(
    papers: Callable[[], Iterable[Paper]], out: TextIO, format: str, *, private: bool | None = None
) -> int:
    """Like `write_papers`, in level memory: for CSV, a first pass over the papers finds the columns."""
    if format != "csv":
        return write_papers(papers(), out, format, private=private)
    from explorer.formats.tables import csv_writer

    others, counted = csv_writer.other_columns(_chosen(papers(), private)), _Counted(_chosen(papers(), private))
    csv_writer.write(zip(counted, repeat({})), _safe(out), details=(), others=others)
    return counted.count


def _chosen(papers: Iterable[Paper], private: bool | None) -> Iterable[Paper]:
    if private is not False:
        return papers
    from explorer.formats.privacy import public_part

    return map(public_part, papers)


def _safe(out: TextIO) -> TextIO:
    """CSV and ids have no escapes, so they stay exact except on a terminal. The other formats are always safe."""
    return SpellingOut(out) if hasattr(out, "isatty") and out.isatty() else out


def _renamed(details: Mapping[str, Any]) -> dict[str, Any]:
    """A hit's `note` must not pass for the user's note on the paper, nor any other detail for one of its fields."""
    return {f"hit_{name}" if name in Paper.__annotations__ else name: value for name, value in details.items()}


def _json(paper: Paper, details: Mapping[str, Any]) -> str:
    return spelled_out(json.dumps(paper.to_dict() | dict(details), ensure_ascii=False))
