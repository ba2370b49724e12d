"""A fixed sample of an index: what an ordinary paper in it looks like."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from explorer.storage.derived.dense import DenseIndex
from explorer.storage.store import View
from explorer.vectors.arrays import Keys, Vectors

FEWEST_PAPERS = 10  # a smaller index has no standards

_SIZE = 500


@dataclass
class Background:
    keys: Keys
    """In a seeded random order, so that the first few are a sample too."""
    vectors: Vectors
    neighbour_cosine: float | None = None
    """A paper's usual cosine to its nearest neighbour, once that has been asked for."""

    @cached_property
    def centre(self) -> Vectors:
        """The mean vector. Its product with another is that one's mean cosine to the index."""
        mean: Vectors = self.vectors.sum(axis=0) / max(len(self.vectors), 1)
        return mean

    @cached_property
    def spread(self) -> float:
        """The room that cosines have here, up to 1. Some models, such as E5, put every text near every other."""
        if len(self.keys) < FEWEST_PAPERS:
            return 1
        return float(np.clip((2 * (1 - self.centre @ self.centre)) ** 2, 0.1, 1))


_samples: WeakKeyDictionary[DenseIndex, Background] = WeakKeyDictionary()


def background(view: View) -> Background:
    """Up to 500 papers that have vectors. Drawing them takes the same time at any size."""
    if (sample := _samples.get(view.dense)) is None:
        last = view.db.last_key()
        drawn = np.random.default_rng(0).choice(last, min(last, _SIZE), replace=False) + 1
        vectors = view.db.vectors(drawn)
        if vectors.any(axis=1).sum() < len(drawn) / 2:  # most keys belong to removed or waiting papers
            drawn = np.random.default_rng(0).permutation(view.db.embedded_keys())[:_SIZE]
            vectors = view.db.vectors(drawn)
        present = vectors.any(axis=1)
        sample = _samples[view.dense] = Background(drawn[present], vectors[present])
    return sample
