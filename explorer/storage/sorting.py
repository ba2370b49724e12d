"""Listing papers by year, title, citations or the time of adding."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import Literal, get_args

import numpy as np

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.storage.searchable import DatabaseReader
from explorer.storage.sql.database import chunks
from explorer.text.markup import fold
from explorer.vectors.arrays import Keys

Order = Literal["year", "title", "citations", "added"]


def papers_in_order(db: DatabaseReader, keys: Keys, order: Order | None) -> Iterator[Paper]:
    """The papers, read a few at a time. Equals stay in the order of adding, and unknown values go last."""
    if order is None:
        return (paper for _, paper in db.stream(keys))
    if order not in get_args(Order):
        raise InvalidArgument(f"Cannot sort by {order!r:.60}. Use year, title, citations or added.")
    place = _sort_key(db, order)
    places = {key: place(key, paper) for key, paper in db.stream(keys)}
    return _read(db, np.array(sorted(places, key=places.__getitem__), np.int64))


def _sort_key(db: DatabaseReader, order: Order) -> Callable[[int, Paper], tuple[int | str, ...]]:
    if order == "year":  # and, within a year, by the month and day where they are known
        return lambda _, paper: (-(paper.year or 0), -int(paper.date[5:7] or 0), -int(paper.date[8:10] or 0))
    if order == "title":
        return lambda _, paper: (fold(paper.label),)
    if order == "added":
        return lambda key, _: (-key,)
    # A service counts citations from everywhere. Without its count, those from this index are all that is known.
    lists = (works for chunk in chunks(db.keys(), 2000) for works in db.references_of(chunk).values())
    cited_here = Counter(work for works in lists for work in works if isinstance(work, int))
    return lambda key, paper: (-max(paper.citation_count or 0, cited_here[key]),)


def _read(db: DatabaseReader, keys: Keys) -> Iterator[Paper]:
    for chunk in chunks(keys, 2000):
        found = db.papers_by_key(chunk)
        yield from (found[key] for key in chunk.tolist() if key in found)  # less any that are removed meanwhile
