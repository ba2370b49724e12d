"""What a map is of: an index, perhaps narrowed by filters, perhaps with libraries on top."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np

from explorer.errors import InvalidArgument
from explorer.maps.layout import Layout

if TYPE_CHECKING:
    from explorer.storage.store import Store
    from explorer.vectors.arrays import Keys


@dataclass(frozen=True)
class Subject:
    """`only` holds the keys that pass the filters, and is None if there are no filters. `libraries` is by name."""

    store: Store
    only: Keys | None = None
    libraries: Mapping[str, Store] = field(default_factory=dict)

    def part_of(self, layout: Layout) -> Layout:
        """The papers to show. They keep their places, so that two filtered maps of one index can be compared."""
        if self.only is None:
            return layout
        passing = np.isin(layout.keys, self.only)
        return replace(layout, keys=layout.keys[passing], xy=layout.xy[passing])

    def nothing_to_map(self) -> InvalidArgument:
        if self.only is not None and self.store.db.count():
            return InvalidArgument("No embedded paper passes the filters, so there is nothing to map. Remove a filter.")
        return InvalidArgument("This index has no embedded papers to map. Add some with: paper-explorer add FILE")
