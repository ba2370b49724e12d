"""Reading what an index holds."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Unpack

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions
from explorer.index.arguments import Id, name_of
from explorer.index.filtering import Filtering
from explorer.ingest import lookup
from explorer.paper import Paper
from explorer.storage.info import Info, describe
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

    def papers(self, **filters: Unpack[FilterOptions]) -> Iterator[Paper]:
        """The papers that pass the filters, in the order of adding."""
        return (paper for _, paper in self.store.db.stream(self._keys(filters)))

    def vectors(self) -> Vectors:
        """The unit vectors of `list(index)`. A paper that still waits for its vector has zeros."""
        with self.store.snapshot():
            return unit(self.store.db.vectors(self.store.db.keys()))

    def info(self) -> Info:
        """Where the index is, its model, its counts by venue and year, and the other indexes."""
        return describe(self.store)
