"""Which vectors an index holds, in a form small enough to keep with a cache and compare later."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from explorer.storage.sql.database import chunks
from explorer.vectors.arrays import Keys

if TYPE_CHECKING:
    from explorer.storage.store import Store

CHUNK = 20_000
"""How many vectors are read at a time."""


@dataclass(frozen=True)
class Contents:
    """The embedded papers' keys, ascending, and a fingerprint of each vector: an edited paper keeps its key."""

    keys: Keys
    prints: NDArray[np.int64]

    def shared_with(self, earlier: Contents) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The rows, here and there, of the papers that are in both and unchanged."""
        _, here, there = np.intersect1d(self.keys, earlier.keys, assume_unique=True, return_indices=True)
        same = self.prints[here] == earlier.prints[there]
        return here[same], there[same]

    def sample(self, size: int) -> NDArray[np.intp]:
        """At most `size` rows, chosen and ordered by fingerprint, so that the order of adding makes no difference."""
        return np.argsort(self.prints, kind="stable")[:size]


def read_contents(store: Store) -> Contents:
    keys = store.db.embedded_keys()
    prints = [np.empty(0, np.int64)]
    for chunk in chunks(keys, CHUNK):
        bits = store.db.vectors(chunk)[:, ::16].view(np.int32).astype(np.int64) >> 13  # stored as float16
        prints.append(bits @ np.random.default_rng(0).integers(2**63, size=bits.shape[1]))
    return Contents(keys, np.concatenate(prints))
