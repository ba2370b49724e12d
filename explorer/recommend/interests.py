"""The separate interests in a library. Unlike an index's topics they are very unequal, and their number is unknown."""

import numpy as np

from explorer.vectors.arrays import Vectors, unit
from explorer.vectors.clustering import join_groups
from explorer.vectors.kmeans import Labels, kmeans

MOST_INTERESTS = 12

_PIECES = 200
_RELATED = 0.1


def find_interests(vectors: Vectors, centre: Vectors) -> Labels:
    """A label for each paper, from 0 for the largest interest.

    Groups are joined by average linkage for as long as they have more in common than the index's `centre` explains.
    """
    centred = unit(vectors - centre)
    labels = kmeans(centred, _PIECES, rounds=5) if len(vectors) > 2 * _PIECES else np.arange(len(vectors))
    return join_groups(centred, labels, MOST_INTERESTS, related=_RELATED)
