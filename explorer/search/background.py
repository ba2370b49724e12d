"""What is ordinary in an index: a fixed sample of its papers, and the scale of its model's cosines."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from explorer.storage.searchable import SearchView, VectorSearcher
from explorer.vectors.arrays import Keys, Vectors

FEWEST_PAPERS = 10  # a smaller sample does not show what is ordinary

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
        """The mean vector. Its dot product with a vector is that vector's mean cosine to the index's papers."""
        mean: Vectors = self.vectors.sum(axis=0) / max(len(self.vectors), 1)
        return mean


_samples: WeakKeyDictionary[VectorSearcher, Background] = WeakKeyDictionary()


def background(view: SearchView) -> Background:
    """Up to 500 papers that have vectors. Drawing them takes the same time at any size."""
    if (sample := _samples.get(view.dense)) is None:
        drawn = _some_of(range(1, view.db.last_key() + 1))
        vectors = view.db.vectors(drawn)
        if vectors.any(axis=1).sum() < len(drawn) / 2:  # most keys belong to removed or waiting papers
            drawn = _some_of(view.db.embedded_keys().tolist())
            vectors = view.db.vectors(drawn)
        present = vectors.any(axis=1)
        sample = _samples[view.dense] = Background(drawn[present], vectors[present])
    return sample


def _some_of(keys: Sequence[int]) -> Keys:
    # Python's own generator, since importing NumPy's would slow every search down.
    return np.array(random.Random(0).sample(keys, min(len(keys), _SIZE)), np.int64)


def unrelated_cosine(view: SearchView) -> float:
    """The cosine of two texts with nothing in common, as the index records it for its model."""
    if (recorded := view.db.setting("unrelated_cosine")) is not None:
        return float(recorded)
    from explorer.embedding import scale  # an index of format 1 has no record, so the model must be loaded

    return scale.unrelated_cosine(view.model)
