"""Reading what an index holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions
from explorer.index.arguments import Id, Ids, name_of, names_of
from explorer.index.filtering import Filtering
from explorer.ingest import lookup
from explorer.paper import Paper
from explorer.storage.info import Info, describe
from explorer.storage.sorting import Order, papers_in_order
from explorer.vectors.arrays import unit

if TYPE_CHECKING:
    from explorer.vectors.arrays import Vectors


class Reading(Filtering):
    def __repr__(self) -> str:
        return f"<PaperIndex {self.path.name!r}: {len(self) if self.exists else 0:,} papers>"

    def __len__(self) -> int:
        return self.store.db.count()

    def __iter__(self) -> Iterator[Paper]:
        return self.papers()

    def __contains__(self, paper_id: Id) -> bool:
        name = name_of(paper_id)
        try:
            return lookup.find_key(self.store.db, name) is not None
        except InvalidArgument:  # several papers have this title
            return True

    def get(self, paper_id: Id) -> Paper:
        """The paper with this id, alias, DOI, arXiv id, PMID or title."""
        return lookup.require_papers(self.store, [name_of(paper_id)]).popitem()[1]

    def papers(self, *, sort: Order | None = None, **filters: Unpack[FilterOptions]) -> Iterator[Paper]:
        """The papers that pass the filters, in the order of adding.

        `sort` puts first the latest "year", the most "citations" or the last "added", or goes by "title" from A to Z.
        """
        return papers_in_order(self.store.db, self._keys(filters), sort)

    def vectors(self, ids: Ids | None = None, **filters: Unpack[FilterOptions]) -> Vectors:
        """A unit vector for each of `ids`, or else for each of `papers(**filters)`. One still to be made is zeros."""
        with self.store.snapshot():
            if ids is None:
                return unit(self.store.db.vectors(self._keys(filters)))
            if self._keys_if_filtered(filters) is not None:
                raise InvalidArgument("Give ids or filters. With both, the rows would not line up with the ids.")
            keys = [key for name in names_of(ids) for key in lookup.require_papers(self.store, [name])]
            return unit(self.store.db.vectors(keys))

    def info(self) -> Info:
        """Where the index is, its model, its counts by venue and year, and the other indexes."""
        return describe(self.store)
