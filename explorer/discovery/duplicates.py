"""Pairs of papers so alike that they may be one, although the rules of identity left them apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.storage.database import chunks

if TYPE_CHECKING:
    from explorer.storage.store import Store

MIN_SIMILARITY = 0.92

_NEIGHBOURS = 5
_CHUNK = 1000
_TASK = "Comparing papers"


@dataclass(frozen=True)
class Pair:
    """`first` was added before `second`."""

    first: Paper
    second: Paper
    similarity: float

    def to_dict(self) -> dict[str, Any]:
        """The pair as JSON values."""
        return {"first": self.first.to_dict(), "second": self.second.to_dict(), "similarity": self.similarity}


def find_duplicates(store: Store, *, min_similarity: float = MIN_SIMILARITY, progress: Progress = silent) -> list[Pair]:
    """Pairs with at least this cosine, most similar first.

    Each paper is compared with its few nearest, so two hundred copies give some hundreds of pairs, not 20,000.
    """
    if not 0 < min_similarity <= 1:
        raise InvalidArgument(f"The least similarity must be above 0 and at most 1, not {min_similarity}. Try 0.9.")
    found: dict[tuple[int, int], float] = {}
    keys = store.db.embedded_keys()
    for number, chunk in enumerate(chunks(keys, _CHUNK)):
        progress(_TASK, number * _CHUNK, len(keys))
        neighbours, cosines = store.nearest(store.db.vectors(chunk), _NEIGHBOURS + 1)
        # Vectors are stored to about three digits, and identical ones must reach 1.
        cosines = np.round(cosines.astype(np.float64).clip(-1, 1), 3)
        close = (cosines >= min_similarity) & (neighbours >= 0) & (neighbours != chunk[:, None])
        for row, column in np.argwhere(close):
            first, second = sorted((int(chunk[row]), int(neighbours[row, column])))
            found[first, second] = float(cosines[row, column])
    progress(_TASK, len(keys), len(keys))

    papers = store.db.papers_by_key({key for pair in found for key in pair})
    ranked = sorted(found, key=lambda pair: (-found[pair], pair))
    return [Pair(papers[a], papers[b], found[a, b]) for a, b in ranked if a in papers and b in papers]
