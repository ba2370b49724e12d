"""The topics of an index."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions
from explorer.index.filtering import Filtering
from explorer.notices import with_notices

if TYPE_CHECKING:
    from explorer.topics.topics import Topics


class Grouping(Filtering):
    @with_notices
    def topics(
        self, count: int | None = None, *, within: int | str | None = None, **filters: Unpack[FilterOptions]
    ) -> Topics:
        """The index's topics, largest first, or the subtopics `within` one of them, by its number or name.

        Filters choose which papers are counted, and leave the grouping alone.
        """
        from explorer.topics.topics import find_topics

        among = self._keys_if_filtered(filters)
        return find_topics(self.store, count=count, within=within, among=among, progress=self._progress)
