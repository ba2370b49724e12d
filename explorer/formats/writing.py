"""Papers out, to a stream or a file. A format's module is imported only when it is asked for."""

import gzip
import io
import json
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from itertools import repeat
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TextIO

from explorer.errors import ExplorerError, InvalidArgument
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.vectors.arrays import Vectors

TEXT_FORMATS = ("json", "jsonl", "csv", "bibtex", "ris", "markdown", "ids")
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
) -> int:
    """Write papers in one of `TEXT_FORMATS`, and return how many there were.

    `details` runs parallel to `papers`: a hit's rank and the like, for JSON and CSV, or the `group` and `note` of a
    Markdown entry. Hits are for citing, so with `details` BibTeX and RIS leave out what they have no field for.
    BibTeX keys keep clear of `taken_keys`. Only CSV holds all papers at once, to learn its columns.
    """
    counted = _Counted(papers)
    entries: Iterable[tuple[Paper, Mapping[str, Any]]] = zip(counted, details or repeat({}), strict=False)
    if format == "ids":
        out.writelines(f"{paper.id}\n" for paper in counted)
    elif format == "jsonl":
        out.writelines(f"{_json(*entry)}\n" for entry in entries)
    elif format == "json":
        out.write("[")
        out.writelines(f"{',' if number else ''}\n{_json(*entry)}" for number, entry in enumerate(entries))
        out.write("\n]\n" if counted.count else "]\n")
    elif format == "csv":
        from explorer.formats.tables import delimited

        entries = list(entries)
        scalars = {
            name: None
            for _, row in entries
            for name, value in row.items()
            if not isinstance(value, list | tuple | dict)
        }
        delimited.write(entries, out, details=list(scalars), extras=_extra_names(paper for paper, _ in entries))
    elif format == "bibtex":
        from explorer.formats.bibtex import writing as bibtex_writing

        bibtex_writing.write(counted, out, taken_keys=taken_keys, complete=details is None)
    elif format == "ris":
        from explorer.formats.tagged import ris

        ris.write(counted, out, complete=details is None)
    elif format == "markdown":
        from explorer.formats.documents import markdown

        markdown.write(entries, out)
    else:
        raise InvalidArgument(f"Unknown format {format!r}. Use one of: {', '.join(TEXT_FORMATS)}.")
    return counted.count


def export_file(
    path: Path,
    papers: Callable[[], Iterable[Paper]],
    *,
    format: str | None = None,
    vectors: "Callable[[], Iterable[Vectors | None]] | None" = None,
    model: str = "",
) -> int:
    """Stream papers into a file, which is replaced only once it is complete, and return how many there were.

    The format follows the suffix unless it is given, and `.gz` compresses. `papers` may be called twice. Parquet alone
    takes `vectors`, one for each paper, with the name of their `model`.
    """
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix[1:]
    format = format or _SUFFIXES.get(suffix, suffix)
    if format not in (*TEXT_FORMATS, "parquet"):
        raise InvalidArgument(
            f"Cannot tell a format for {path}. End its name in .bib, .ris, .csv, .md, .json, .jsonl or .parquet."
        )
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".{target.name[:100]}.{os.getpid()}.partial")
    try:
        if target.exists() and not target.is_file():
            raise InvalidArgument(f"Cannot write {path}: it is not a file. Give the name of a file.")
        with partial.open("wb") as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", compresslevel=6, fileobj=file, mtime=0) as packed:
                    count = _export(packed, format, papers, vectors, model)
            else:
                count = _export(file, format, papers, vectors, model)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            partial.chmod(target.stat().st_mode)
        partial.replace(target)
    except OSError as error:
        raise ExplorerError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from None
    finally:
        if os.path.lexists(partial):
            partial.unlink()
    return count


def _export(
    file: IO[bytes] | gzip.GzipFile,
    format: str,
    papers: Callable[[], Iterable[Paper]],
    vectors: "Callable[[], Iterable[Vectors | None]] | None",
    model: str,
) -> int:
    extras = _extra_names(papers()) if format == "csv" else []
    counted = _Counted(papers())
    if format == "parquet":
        from explorer.formats.tables import parquet

        parquet.write(zip(counted, vectors() if vectors else repeat(None), strict=bool(vectors)), file, model=model)
        return counted.count
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    out = io.TextIOWrapper(file, "utf-8-sig" if format == "csv" else "utf-8", newline="")
    try:
        if format == "csv":
            from explorer.formats.tables import delimited

            delimited.write(((paper, {}) for paper in counted), out, details=(), extras=extras)
        else:
            write_papers(counted, out, format)
    finally:
        out.detach()
    return counted.count


def _extra_names(papers: Iterable[Paper]) -> list[str]:
    return list({name: None for paper in papers for name in paper.extra})


def _json(paper: Paper, details: Mapping[str, Any]) -> str:
    return json.dumps(paper.to_dict() | dict(details), ensure_ascii=False)
