"""Streaming one state of an index to a file."""

from collections.abc import Iterator
from pathlib import Path

from explorer.filters import Filters
from explorer.formats.writing import export_file
from explorer.storage.sql.database import chunks
from explorer.storage.store import Store
from explorer.vectors.arrays import Vectors


def export(store: Store, path: Path, format: str | None, filters: Filters) -> int:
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
        )
