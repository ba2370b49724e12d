"""An index as a whole: its topics, its map and its table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions, Filters
from explorer.index.filtering import Filtering

if TYPE_CHECKING:
    from pandas import DataFrame

    from explorer.maps.paper_map import PaperMap
    from explorer.topics.topics import Topics


class Exploring(Filtering):
    def topics(self, count: int | None = None, **filters: Unpack[FilterOptions]) -> Topics:
        """The index's topics, largest first. Filters choose which papers are counted, and leave the grouping alone."""
        from explorer.topics.topics import find_topics

        within = None if self._filters(filters) == Filters() else self._keys(filters)
        return find_topics(self.store, count=count, within=within, progress=self._progress)

    def map(self) -> PaperMap:
        """The map of all papers. It shows inline in a notebook, and `save` writes it as HTML, PNG or SVG."""
        from explorer.maps.paper_map import PaperMap

        return PaperMap(self.store, progress=self._progress)

    def to_dataframe(self, **filters: Unpack[FilterOptions]) -> DataFrame:
        """One row a paper, with its topic and its place on the map."""
        from explorer.maps.table import papers_table

        return papers_table(self.store, self._keys(filters))
