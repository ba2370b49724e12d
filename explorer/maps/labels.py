"""Where names go on a map, which hue each topic gets, and which regions get finer names."""

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float32]

_SAMPLE = 400
_HUES = np.array([250, 50, 155, 355, 295, 90, 200, 25, 130, 325, 275, 175])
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


def hues(anchors: list[Points]) -> list[int]:
    """An OKLCH hue for each topic. There are more topics than distinct hues, so each avoids those around it."""
    chosen: list[int] = []
    for number, place in enumerate(anchors):
        nearness = np.array([1 / (np.sum((other - place) ** 2) + 1e-3) for other in anchors[:number]])
        apart = np.abs((_HUES[:, None] - np.array(chosen) + 180) % 360 - 180)
        chosen.append(int(_HUES[(np.exp(-apart / 22) @ nearness).argmin()]))
    return chosen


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
