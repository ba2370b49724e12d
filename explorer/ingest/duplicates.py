"""Pairs of papers so alike that they may be one, although the rules of identity left them apart."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.vectors.neighbours import StoredVectors, nearest_others

if TYPE_CHECKING:
    from explorer.storage.store import Store

MIN_SIMILARITY = 0.92

_NEIGHBOURS = 5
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
    with store.snapshot():
        keys = store.db.embedded_keys()
        progress(_TASK, 0, len(keys))
        vectors = StoredVectors(store.db, keys)
        rows, cosines = nearest_others(vectors, _NEIGHBOURS, done=lambda done: progress(_TASK, done, len(keys)))
        # Vectors are stored to about three digits, and identical ones must reach 1.
        cosines = np.round(cosines.astype(np.float64).clip(-1, 1), 3)
        close = cosines >= min_similarity
        pairs = np.sort([keys[close.nonzero()[0]], keys[rows[close]]], axis=0).T.tolist()
        found = dict(zip(map(tuple, pairs), cosines[close].tolist(), strict=True))
        papers = store.db.papers_by_key({key for pair in found for key in pair})
    return [Pair(papers[a], papers[b], found[a, b]) for a, b in sorted(found, key=lambda pair: (-found[pair], pair))]
