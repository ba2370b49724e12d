"""The separate interests in a library. Unlike an index's topics they are very unequal, and their number is unknown."""

import numpy as np

from explorer.arrays import Vectors, unit
from explorer.discovery.kmeans import Labels, kmeans, sums_of

MOST_INTERESTS = 12

_PIECES = 200
_RELATED = 0.1


def find_interests(vectors: Vectors, centre: Vectors) -> Labels:
    """A label for each paper, from 0 for the largest interest.

    Groups are joined by average linkage for as long as they have more in common than the index's `centre` explains.
    """
    centred = unit(vectors - centre)
    labels = kmeans(centred, _PIECES, rounds=5) if len(vectors) > 2 * _PIECES else np.arange(len(vectors))
    sums, sizes = sums_of(centred, labels), np.bincount(labels)
    alike = (sums @ sums.T) / np.outer(sizes, sizes)
    np.fill_diagonal(alike, -np.inf)
    for left in range(len(sizes), 1, -1):
        kept, gone = np.unravel_index(alike.argmax(), alike.shape)
        if alike[kept, gone] < _RELATED and left <= MOST_INTERESTS:
            break
        alike[kept] = alike[:, kept] = np.average(alike[[kept, gone]], axis=0, weights=sizes[[kept, gone]])
        alike[gone] = alike[:, gone] = -np.inf
        sizes[kept] += sizes[gone]
        labels[labels == gone] = kept
    _, labels, sizes = np.unique(labels, return_inverse=True, return_counts=True)
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]
