"""Finding the papers that pass the filters, from SQLite's indexes alone."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.filters import Filters
from explorer.storage.sql.database import Database
from explorer.text.markup import fold
from explorer.vectors.arrays import Keys


@dataclass(frozen=True)
class Selection:
    """A set of papers, as a flag for each key."""

    mask: NDArray[np.bool_]

    @cached_property
    def keys(self) -> Keys:
        return np.flatnonzero(self.mask)

    def holds(self, keys: Keys) -> NDArray[np.bool_]:
        return (keys < len(self.mask)) & self.mask.take(keys, mode="clip")


def select(db: Database, filters: Filters) -> Selection:
    with db.snapshot():
        size = db.last_key() + 1
        mask = np.ones(size, dtype=np.bool_)
        for keys in list(_conditions(db, filters)) or [db.keys()]:
            passed = np.zeros(size, dtype=np.bool_)
            passed[keys[keys < size]] = True
            mask &= passed
        if filters.unseen:
            mask[db.select_keys("papers", "mark IS NOT NULL")] = False
    return Selection(mask)


def _conditions(db: Database, filters: Filters) -> Iterator[Keys]:
    if filters.years:
        yield db.select_keys("papers", "year BETWEEN ? AND ?", *filters.years)
    if filters.venue:
        # Whole words, so that "ICML" finds "Proceedings of ICML 2025" while "ACL" does not find "NAACL".
        wanted = f" {fold(filters.venue)} "
        venues = [
            venue for (venue,) in db.rows("SELECT DISTINCT venue FROM papers") if venue and wanted in f" {fold(venue)} "
        ]
        yield db.select_keys("papers", "venue IN (SELECT value FROM json_each(?))", json.dumps(venues))
    if filters.author:
        yield _by_author(db, fold(filters.author).split())
    if filters.marked:
        yield db.marked_keys(filters.marked)
    if filters.added_since:
        yield db.select_keys("papers", "added >= ?", filters.added_since.isoformat())
    if filters.within is not None:
        yield np.frombuffer(filters.within, dtype=np.int64)


def _by_author(db: Database, words: list[str]) -> Keys:
    """Papers with one author whose name has all the words, in any order. An initial stands for any name it begins."""

    def named(name: list[str]) -> bool:
        return all(word in name or any(part[0] == word for part in name) for word in words)

    query = " ".join(f'"{word}"' for word in [word for word in words if len(word) > 1] or words) or '""'
    rows = db.rows("SELECT rowid, names FROM authors WHERE authors MATCH ?", query)
    return np.array([key for key, names in rows if any(named(name.split()) for name in names.split(";"))], np.int64)
