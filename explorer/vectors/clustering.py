"""Group papers by their vectors."""

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from explorer.vectors.arrays import Vectors, unit
from explorer.vectors.kmeans import Labels, kmeans, sums_of
from explorer.vectors.neighbours import nearest

NextPair = Callable[[NDArray[np.float64], NDArray[np.int64]], tuple[int, int] | None]
"""Chooses two groups, given the sum of the cosines between the papers of every two groups, and the groups' sizes."""

_NEIGHBOURS = 25
_SMOOTHING_ROUNDS = 3
_OWN_WEIGHT = 0.2


def cluster(vectors: Vectors, count: int, *, even: bool = False) -> Labels:
    """A label for each vector, from 0 for the largest group. There are `count` groups, or one a vector if that is
    fewer. The same vectors give the same groups, in whatever order they come.

    `even` favours groups of like size, which suits dividing one subject: else its core would stay in one piece.
    """
    count = min(count, len(vectors))
    if count <= 1:
        return np.zeros(len(vectors), dtype=np.int64)
    order = np.lexsort(vectors.T[:4])
    smoothed = _smooth(vectors[order], min(_NEIGHBOURS, len(vectors) // (3 * count)))
    pieces = min(count if even else 2 * count, len(vectors))
    tries = int(np.clip(2_000_000 // (len(vectors) * pieces), 1, 10))
    # k-means alone favours groups of one size, so it would cut a large subject in two and lump small ones together.
    labels = join_groups(smoothed, kmeans(smoothed, pieces, tries=tries), partial(_closest_pair, count=count))
    return labels[np.argsort(order)]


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


def join_groups(vectors: Vectors, labels: Labels, next_pair: NextPair) -> Labels:
    """Agglomerative clustering: join the two groups that `next_pair` names, until it names none.

    The new labels start at 0 for the largest group.
    """
    sums, sizes = sums_of(vectors, labels).astype(np.float64), np.bincount(labels)
    totals = sums @ sums.T
    while pair := next_pair(totals, sizes):
        kept, gone = sorted(pair)
        totals[kept] += totals[gone]
        totals[:, kept] += totals[:, gone]
        sizes[kept] += sizes[gone]
        totals, sizes = np.delete(np.delete(totals, gone, axis=0), gone, axis=1), np.delete(sizes, gone)
        labels = np.where(labels == gone, kept, labels - (labels > gone))
    return np.argsort(np.argsort(-sizes, kind="stable"))[labels]


def _closest_pair(totals: NDArray[np.float64], sizes: NDArray[np.int64], *, count: int) -> tuple[int, int] | None:
    """Average linkage, down to `count` groups."""
    if len(sizes) <= count:
        return None
    between = totals / np.outer(sizes, sizes)
    np.fill_diagonal(between, -np.inf)
    return divmod(int(between.argmax()), len(sizes))
