"""From the filter keywords of a call to the papers that pass."""

from __future__ import annotations

from typing import TYPE_CHECKING

from explorer.filters import FilterOptions, Filters, parse_filters
from explorer.index.opening import Opening
from explorer.storage.sql.selection import select

if TYPE_CHECKING:
    from explorer.vectors.arrays import Keys


class Filtering(Opening):
    def _filters(self, options: FilterOptions) -> Filters:
        if (topic := options.get("topic")) is None:
            return parse_filters(options)
        from explorer.topics.topics import topic_keys

        return parse_filters(options, within=topic_keys(self.store, topic).astype("int64").tobytes())

    def _keys(self, options: FilterOptions) -> Keys:
        return select(self.store.db, self._filters(options)).keys
