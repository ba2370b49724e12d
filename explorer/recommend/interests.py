"""The separate interests in a library. Unlike an index's topics they are very unequal, and their number is unknown."""

import numpy as np
from numpy.typing import NDArray

from explorer.vectors.arrays import Vectors, unit
from explorer.vectors.clustering import join_groups
from explorer.vectors.kmeans import Labels, kmeans

_MOST_INTERESTS = 16
_PIECES = 200
_SMALL_LIBRARY = 25
_LEAST_COSINE = 0.1
_LEAST_SHARE_OF_TIGHTNESS = 0.65


def find_interests(vectors: Vectors, centre: Vectors) -> Labels:
    """Each paper's interest, from 0 for the largest. `centre` is the index's mean vector, which all papers share.

    Each paper starts as a group, or in a large library each piece that k-means finds. Groups are then joined in pairs.
    """
    if len(vectors) > _SMALL_LIBRARY:  # its own field, which most of its papers share, would hide a small interest
        centre = (centre + vectors.mean(axis=0)) / 2
    centred = unit(vectors - centre)
    labels = kmeans(centred, _PIECES, rounds=5) if len(vectors) > _PIECES else np.arange(len(vectors))
    return join_groups(centred, labels, _next_pair)


def _next_pair(totals: NDArray[np.float64], sizes: NDArray[np.int64]) -> tuple[int, int] | None:
    """The two groups to join, if any. `totals` sums the cosines between the papers of each two groups."""
    between = totals / np.outer(sizes, sizes)
    tightness = (totals.diagonal() - sizes) / np.maximum(sizes * (sizes - 1), 1)  # the mean cosine inside a group
    related = between >= _LEAST_COSINE
    # Keep a few papers on one narrow subject apart from the field around them, whose many papers would outvote them.
    # A small library has no such majority, and dividing it so finely costs recall.
    if sizes.sum() > _SMALL_LIBRARY:
        related &= between >= _LEAST_SHARE_OF_TIGHTNESS * np.maximum.outer(tightness, tightness)
    np.fill_diagonal(related, False)
    if related.any():
        merit = np.where(related, between, -np.inf)
    elif len(sizes) > _MOST_INTERESTS:
        # Ward's criterion gives up stray papers before it joins two real interests.
        distances = np.add.outer(between.diagonal(), between.diagonal()) - 2 * between
        merit = -distances / np.add.outer(1 / sizes, 1 / sizes)
        np.fill_diagonal(merit, -np.inf)
    else:
        return None
    return divmod(int(merit.argmax()), len(sizes))
