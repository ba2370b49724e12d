"""Where names go on a map, and which regions get finer names."""

import numpy as np
from numpy.typing import NDArray

from explorer.discovery.tsne import Points

_SAMPLE = 400
_SMALLEST_REGION = 30
_MOST_REGIONS = 500


def spread(rows: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """At most `most` of the rows, evenly spaced."""
    return rows[:: -(-len(rows) // most) or 1]


def anchor(xy: Points) -> Points:
    """The heart of a group's densest part. The mean of a group in two parts would lie between them, on neither."""
    sample = xy[spread(np.arange(len(xy)), _SAMPLE)]
    distances = np.linalg.norm(sample[:, None] - sample, axis=2)
    half = len(sample) // 2
    densest = np.partition(distances, half, axis=1)[:, half].argmin()
    heart: Points = np.median(sample[distances[densest].argsort()[: half + 1]], axis=0)
    return heart


def regions(xy: Points) -> list[NDArray[np.intp]]:
    """The rows of each patch of the map that is worth a name of its own; none for a small map."""
    count = min(len(xy) // _SMALLEST_REGION, _MOST_REGIONS)
    if count < 4:
        return []
    from scipy.cluster.vq import kmeans2, vq  # slow to import

    sample = xy[spread(np.arange(len(xy)), 50 * count)]
    distinct = np.unique(sample, axis=0)
    starts = np.random.default_rng(0).permutation(distinct)[:count]
    nearest, _ = vq(xy, kmeans2(sample, starts, minit="matrix")[0])
    return [rows for region in range(count) if len(rows := np.flatnonzero(nearest == region)) >= _SMALLEST_REGION // 3]
