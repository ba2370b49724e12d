"""Papers out, to a stream or a file. A format's module is imported only when it is asked for."""

from __future__ import annotations

import io
import json
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import PurePath
from typing import IO, TYPE_CHECKING, Any, TextIO, cast

from explorer.errors import InvalidArgument
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.formats.records.citation import Entry
    from explorer.vectors.arrays import Vectors

TEXT_FORMATS = ("json", "jsonl", "csv", "bibtex", "ris", "markdown", "ids")
_SUFFIXES = {"bib": "bibtex", "md": "markdown", "ndjson": "jsonl"}
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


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
) -> int:
    """Write papers in one of `TEXT_FORMATS`, and return how many there were.

    `details` runs parallel to `papers`, and holds what a hit adds to its paper. JSON and CSV show all of it. The other
    formats show the `query` and `index`, and Markdown also the hit's `group` and `note`. Hits are for citing, so with
    `details` BibTeX and RIS leave out what they have no field for. BibTeX keys keep clear of `taken_keys`.
    """
    out, counted = _safe(out), _Counted(papers)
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
        csv_writer.write(entries, out, details=names, extras=_extra_names(paper for paper, _ in entries))
    elif format == "bibtex":
        from explorer.formats.bibtex import bibtex_writer

        bibtex_writer.write(entries, out, taken_keys=taken_keys, complete=details is None)
    elif format == "ris":
        from explorer.formats.tagged import ris_writer

        ris_writer.write(entries, out, complete=details is None)
    elif format == "markdown":
        from explorer.formats.documents import markdown

        markdown.write(entries, out)
    else:
        raise InvalidArgument(f"Unknown format {format!r}. Use one of: {', '.join(TEXT_FORMATS)}.")
    return counted.count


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
) -> int:
    """Stream papers into an open file, and return how many there were. `papers` may be called twice.

    Parquet alone takes `vectors`, one for each paper, with the name of their `model`.
    """
    if format == "parquet":
        from explorer.formats.tables import parquet

        counted = _Counted(papers())
        parquet.write(zip(counted, vectors() if vectors else repeat(None), strict=bool(vectors)), file, model=model)
        return counted.count
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    out = io.TextIOWrapper(cast(IO[bytes], file), "utf-8-sig" if format == "csv" else "utf-8", newline="")
    try:
        return stream_papers(papers, out, format)
    finally:
        out.detach()


def stream_papers(papers: Callable[[], Iterable[Paper]], out: TextIO, format: str) -> int:
    """Like `write_papers`, in level memory: for CSV, a first pass over the papers finds the columns."""
    if format != "csv":
        return write_papers(papers(), out, format)
    from explorer.formats.tables import csv_writer

    extras, counted = _extra_names(papers()), _Counted(papers())
    csv_writer.write(zip(counted, repeat({})), _safe(out), details=(), extras=extras)
    return counted.count


class _Terminal(io.StringIO):
    """Passes text on to a terminal, with its control characters spelled out as JSON spells them."""

    def __init__(self, out: TextIO) -> None:
        super().__init__()
        self._out = out

    def write(self, text: str) -> int:
        return self._out.write(_CONTROL.sub(lambda control: f"\\u{ord(control[0]):04x}", text))


def _safe(out: TextIO) -> TextIO:
    return _Terminal(out) if hasattr(out, "isatty") and out.isatty() else out


def _renamed(details: Mapping[str, Any]) -> dict[str, Any]:
    """A hit's `note` must not pass for the user's note on the paper, nor any other detail for one of its fields."""
    return {f"hit_{name}" if name in Paper.__annotations__ else name: value for name, value in details.items()}


def _extra_names(papers: Iterable[Paper]) -> list[str]:
    return list({name: None for paper in papers for name in paper.extra})


def _json(paper: Paper, details: Mapping[str, Any]) -> str:
    return json.dumps(paper.to_dict() | dict(details), ensure_ascii=False)
