"""The topics of an index."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions
from explorer.index.filtering import Filtering

if TYPE_CHECKING:
    from explorer.topics.topics import Topics


class Grouping(Filtering):
    def topics(self, count: int | None = None, **filters: Unpack[FilterOptions]) -> Topics:
        """The index's topics, largest first. Filters choose which papers are counted, and leave the grouping alone."""
        from explorer.topics.topics import find_topics

        within = self._keys_if_filtered(filters)
        return find_topics(self.store, count=count, within=within, progress=self._progress)
