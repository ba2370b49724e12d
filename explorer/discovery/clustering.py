"""Group papers by their vectors."""

import numpy as np

from explorer.arrays import Vectors, unit
from explorer.discovery.kmeans import Labels, kmeans
from explorer.discovery.neighbours import neighbour_finder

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
    found = kmeans(smoothed, count, tries=int(np.clip(2_000_000 // (len(vectors) * count), 2, 10)))
    rank_by_size = np.argsort(np.argsort(-np.bincount(found), kind="stable"))
    return rank_by_size[found][np.argsort(order)]


def _smooth(vectors: Vectors, neighbours: int) -> Vectors:
    """Draw each vector towards its neighbours. What they share is the subject; a paper's own wording averages out."""
    if not neighbours:
        return vectors
    rows, _ = neighbour_finder(vectors, neighbours + 1, queries=len(vectors))(vectors)
    smoothed = vectors
    for _round in range(_SMOOTHING_ROUNDS):
        total = np.zeros_like(vectors)
        for column in rows.T:
            total += smoothed[column]
        smoothed = unit(unit(total) + _OWN_WEIGHT * vectors)
    return smoothed
