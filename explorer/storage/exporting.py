"""Streaming one state of an index to a file."""

import sys
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from explorer.errors import InvalidArgument
from explorer.filters import Filters
from explorer.formats.write_papers import format_of_name, stream_papers, write_file
from explorer.paper import Paper
from explorer.storage.saving import saving
from explorer.storage.sql.database import chunks
from explorer.storage.store import Store
from explorer.vectors.arrays import Vectors


def export(store: Store, path: Path, format: str | None, filters: Filters, *, force: bool) -> int:
    def vectors() -> Iterator[Vectors | None]:
        for chunk in chunks(keys, 2000):
            yield from (row if row.any() else None for row in store.db.vectors(chunk))

    with store.snapshot():
        keys = store.select(filters).keys
        return export_file(
            path,
            lambda: (paper for _, paper in store.db.stream(keys)),
            format=format,
            vectors=vectors,
            model=store.model.identity if store.model else "",
            force=force,
        )


def export_file(
    path: Path,
    papers: Callable[[], Iterable[Paper]],
    *,
    format: str | None = None,
    vectors: Callable[[], Iterable[Vectors | None]] | None = None,
    model: str = "",
    force: bool = False,
) -> int:
    """Write papers to a file, or to standard output for "-", and return how many there were.

    The format follows the suffix unless it is given, and `.gz` compresses. `papers` is called more than once.
    """
    if str(path) == "-":
        format = format_of_name("standard output", format or "jsonl")
        if format != "parquet":
            return stream_papers(papers, sys.stdout, format)
        if sys.stdout.isatty():
            raise InvalidArgument("Parquet is binary, and cannot be shown in a terminal. Give the name of a file.")
        return write_file(sys.stdout.buffer, format, papers, vectors=vectors, model=model)
    format = format_of_name(str(path), format)
    with saving(path, force=force) as file:
        return write_file(file, format, papers, vectors=vectors, model=model)
