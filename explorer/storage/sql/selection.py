"""Finding the papers that pass the filters, without reading the papers themselves."""

import json
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from explorer.filters import Filters
from explorer.storage.sql.database import Database
from explorer.storage.sql.sqlite import EACH
from explorer.text.markup import fold
from explorer.vectors.arrays import Keys

_REMEMBERED = 16


@dataclass(frozen=True, eq=False)
class Selection:
    """A set of papers, as a flag for each key."""

    mask: NDArray[np.bool_]

    @classmethod
    def all_but(cls, keys: Keys, last_key: int) -> Self:
        mask = np.ones(last_key + 1, dtype=np.bool_)
        mask[keys[(keys >= 0) & (keys <= last_key)]] = False
        return cls(mask)

    @cached_property
    def keys(self) -> Keys:
        return np.flatnonzero(self.mask)

    def holds(self, keys: Keys) -> NDArray[np.bool_]:
        return (keys < len(self.mask)) & self.mask.take(keys, mode="clip")


class Selections:
    """Applies filters, and remembers the latest answers until the index changes."""

    def __init__(self, db: Database) -> None:
        self._db = db
        self._answers: dict[tuple[Filters, str], Selection] = {}

    def select(self, filters: Filters, containing: Callable[[str], Keys]) -> Selection:
        """`containing` finds the papers that have a phrase."""
        with self._db.snapshot():
            question = filters, self._db.version()
            if (answer := self._answers.get(question)) is None:
                if len(self._answers) > _REMEMBERED:
                    self.forget()
                answer = self._answers[question] = _select(self._db, filters, containing)
            return answer

    def forget(self) -> None:
        self._answers.clear()


def _select(db: Database, filters: Filters, containing: Callable[[str], Keys]) -> Selection:
    size = db.last_key() + 1

    def flags(keys: Keys) -> NDArray[np.bool_]:
        flagged = np.zeros(size, dtype=np.bool_)
        flagged[keys[(keys >= 0) & (keys < size)]] = True
        return flagged

    required = [*_conditions(db, filters), *map(containing, filters.with_)] or [db.keys()]
    excluded = list(map(containing, filters.without))
    if filters.unseen:
        excluded.append(db.select_keys("papers", "mark IS NOT NULL"))
    return Selection(np.logical_and.reduce([*map(flags, required), *(~flags(keys) for keys in excluded)]))


def _conditions(db: Database, filters: Filters) -> Iterator[Keys]:
    if filters.years:
        yield db.select_keys("papers", "year BETWEEN ? AND ?", *filters.years)
    if filters.published:
        yield _vaguely_dated(db, *filters.published) if filters.vaguely else db.keys_published(*filters.published)
    if filters.venues:
        yield _in_venues(db, filters.venues)
    if filters.collections:
        yield db.keys_in_collections(filters.collections)
    if filters.marked:
        yield db.marked_keys(filters.marked)
    if filters.noted:
        yield db.select_keys("papers", "json_extract(details, '$.note') != ''")
    if filters.added_since:
        yield db.select_keys("papers", "added >= ?", filters.added_since.isoformat())
    if filters.ids is not None:
        yield db.select_keys("papers", f"id IN {EACH}", json.dumps(filters.ids))
    if filters.within is not None:
        yield np.frombuffer(filters.within, dtype=np.int64)


def _vaguely_dated(db: Database, first: date, last: date) -> Keys:
    """Papers known only by a month or year that an end of the range cuts in two."""
    day_after = [] if last == date.max else [last + timedelta(days=1)]
    cuts = [first, *day_after]  # each cut falls just before its day
    months = [cut.isoformat()[:7] for cut in cuts if cut.day != 1]
    years = [cut.year for cut in cuts if (cut.month, cut.day) != (1, 1)]
    return np.append(
        db.select_keys("dates", f"date IN {EACH}", json.dumps(months)),
        db.select_keys("papers", f"year IN {EACH} AND key NOT IN (SELECT key FROM dates)", json.dumps(years)),
    )


def _in_venues(db: Database, names: tuple[str, ...]) -> Keys:
    """By whole words, so that "ICML" finds "Proceedings of ICML 2025" while "ACL" does not find "NAACL"."""
    wanted = [f" {fold(name)} " for name in names]
    known = ((venue, f" {fold(venue)} ") for (venue,) in db.rows("SELECT DISTINCT venue FROM papers") if venue)
    venues = [venue for venue, words in known if any(name in words for name in wanted)]
    return db.select_keys("papers", f"venue IN {EACH}", json.dumps(venues))
