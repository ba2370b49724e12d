"""Streaming one state of an index to a file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from explorer.errors import InvalidArgument
from explorer.filters import Filters
from explorer.formats.privacy import has_notes
from explorer.formats.write_papers import CITATION_FORMATS, format_of_name, stream_papers, write_file
from explorer.notices import notice
from explorer.paper import Paper
from explorer.storage.saving import saving
from explorer.storage.sql.database import chunks
from explorer.storage.store import Store
from explorer.vectors.arrays import Vectors


def export(store: Store, path: Path, format: str | None, filters: Filters, *, private: bool | None, force: bool) -> int:
    """Export the papers that pass the filters, and say whether the user's notes are in the file."""
    noted: set[int] = set()

    def papers() -> Iterator[Paper]:
        for key, paper in store.db.stream(keys):
            if has_notes(paper):
                noted.add(key)
            yield paper

    def vectors() -> Iterator[Vectors | None]:
        for chunk in chunks(keys, 2000):
            yield from (row if row.any() else None for row in store.db.vectors(chunk))

    format = _format(path, format)
    with store.snapshot():
        keys, model = store.select(filters).keys, store.vectors_made_by
        count = export_file(path, papers, format=format, vectors=vectors, model=model, private=private, force=force)
    if noted and format != "ids":
        _notice_notes(len(noted), held=format not in CITATION_FORMATS if private is None else private)
    return count


def export_file(
    path: Path,
    papers: Callable[[], Iterable[Paper]],
    *,
    format: str | None = None,
    vectors: Callable[[], Iterable[Vectors | None]] | None = None,
    model: str = "",
    private: bool | None = None,
    force: bool = False,
) -> int:
    """Write papers to a file, or to standard output for "-", and return how many there were.

    The format follows the suffix unless it is given, and `.gz` compresses. `papers` is called more than once.
    """
    format = _format(path, format)
    if str(path) != "-":
        with saving(path, force=force) as file:
            return write_file(file, format, papers, vectors=vectors, model=model, private=private)
    if format != "parquet":
        return stream_papers(papers, sys.stdout, format, private=private)
    if sys.stdout.isatty():
        raise InvalidArgument("Parquet is binary, and cannot be shown in a terminal. Give the name of a file.")
    return write_file(sys.stdout.buffer, format, papers, vectors=vectors, model=model, private=private)


def _format(path: Path, given: str | None) -> str:
    return format_of_name("standard output", given or "jsonl") if str(path) == "-" else format_of_name(str(path), given)


def _notice_notes(count: int, *, held: bool) -> None:
    notes = f"the notes on {count:,} paper{'s' * (count > 1)}, which may be private"
    if held:
        notice("notes_included", f"The export holds {notes}.", remedy="To leave them out: private=False", count=count)
    else:
        notice("notes_left_out", f"The export leaves out {notes}.", remedy="To keep them: private=True", count=count)
