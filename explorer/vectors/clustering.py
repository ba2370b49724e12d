"""Group papers by their vectors."""

import numpy as np

from explorer.vectors.arrays import Vectors, unit
from explorer.vectors.kmeans import Labels, kmeans, sums_of
from explorer.vectors.neighbours import nearest

_NEIGHBOURS = 25
_SMOOTHING_ROUNDS = 3
_OWN_WEIGHT = 0.2


def cluster(vectors: Vectors, count: int) -> Labels:
    """A label for each vector, from 0 for the largest group. There are `count` groups, or one a vector if that is
    fewer. The same vectors give the same groups, in whatever order they come."""
    count = min(count, len(vectors))
    if count <= 1:
        return np.zeros(len(vectors), dtype=np.int64)
    order = np.lexsort(vectors.T[:4])
    smoothed = _smooth(vectors[order], min(_NEIGHBOURS, len(vectors) // (3 * count)))
    pieces = min(2 * count, len(vectors))
    tries = int(np.clip(2_000_000 // (len(vectors) * pieces), 1, 10))
    # k-means alone favours groups of one size, so it would cut a large subject in two and lump small ones together.
    return _join_groups(smoothed, kmeans(smoothed, pieces, tries=tries), count)[np.argsort(order)]


def _smooth(vectors: Vectors, neighbours: int) -> Vectors:
    """Move each vector towards its neighbours, which keeps the subject that they share and weakens its own wording."""
    if not neighbours:
        return vectors
    rows, _ = nearest(vectors, vectors, neighbours + 1)
    smoothed = vectors
    for _round in range(_SMOOTHING_ROUNDS):
        total = np.zeros_like(vectors)
        for column in rows.T:
            total += smoothed[column]
        smoothed = unit(unit(total) + _OWN_WEIGHT * vectors)
    return smoothed


def _join_groups(vectors: Vectors, labels: Labels, count: int) -> Labels:
    """Join groups by average linkage until `count` are left. The new labels start at 0 for the largest group."""
    sums, sizes = sums_of(vectors, labels), np.bincount(labels)
    alike = (sums @ sums.T) / np.outer(sizes, sizes)
    np.fill_diagonal(alike, -np.inf)
    for _ in range(len(sizes) - count):
        kept, gone = np.unravel_index(alike.argmax(), alike.shape)
        alike[kept] = alike[:, kept] = np.average(alike[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        alike[gone] = alike[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        labels = np.where(labels == gone, kept, labels)
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]
