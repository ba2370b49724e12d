"""An index as a whole: its map and its table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions
from explorer.index.filtering import Filtering

if TYPE_CHECKING:
    from pandas import DataFrame

    from explorer.maps.paper_map import PaperMap


class Exploring(Filtering):
    def map(self) -> PaperMap:
        """The map of all papers. It shows inline in a notebook, and `save` writes it as HTML, PNG or SVG."""
        from explorer.maps.paper_map import PaperMap

        return PaperMap(self.store, progress=self._progress)

    def to_dataframe(self, **filters: Unpack[FilterOptions]) -> DataFrame:
        """One row a paper, with its topic and its place on the map."""
        from explorer.maps.table import papers_table

        return papers_table(self.store, self._keys(filters))
