"""An index as a whole: its map and its table."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions
from explorer.index.filtering import Filtering
from explorer.index.opening import Opening

if TYPE_CHECKING:
    from pandas import DataFrame

    from explorer.maps.paper_map import PaperMap


class Exploring(Filtering):
    def map(self, *, on_top: Opening | Iterable[Opening] = (), **filters: Unpack[FilterOptions]) -> PaperMap:
        """The map of the papers that pass the filters. A notebook shows it, and `save` writes HTML, PNG or SVG.

        The papers of the indexes `on_top`, such as your library, are drawn among those that they are most like.
        """
        from explorer.maps.paper_map import PaperMap
        from explorer.maps.subject import Subject

        only = self._keys_if_filtered(filters)
        others = [on_top] if isinstance(on_top, Opening) else list(on_top)
        _, *names = self.labels([index.path for index in (self, *others)])
        libraries = {name: index.store for name, index in zip(names, others, strict=True)}
        return PaperMap(Subject(self.store, only, libraries), progress=self._progress)

    def to_dataframe(self, **filters: Unpack[FilterOptions]) -> DataFrame:
        """One row a paper, with its topic and its place on the map."""
        from explorer.maps.table import papers_table

        return papers_table(self.store, self._keys(filters))
