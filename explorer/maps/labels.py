"""Where names go on a map, and the finer names that appear on zooming in."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.maps.layout import Layout
from explorer.maps.tsne import Points
from explorer.progress import Progress
from explorer.storage.derived import cache
from explorer.storage.store import Store
from explorer.text.group_names import name_groups
from explorer.vectors.arrays import Keys

_SAMPLE = 400
_SMALLEST_REGION = 30
_MOST_REGIONS = 500
_PAPERS_PER_NAME = 40


@dataclass(frozen=True)
class Regions:
    """A phrase, a place and a width for each patch of a map, largest first. `edition` and `keys` are the layout's."""

    names: NDArray[np.str_]
    xy: Points
    widths: NDArray[np.float64]
    edition: str
    keys: Keys


def regions_among(regions: Regions, xy: Points) -> NDArray[np.intp]:
    """The regions that some of these points lie in. A filtered map has no use for the names of empty ground."""
    sample = xy[_spread(np.arange(len(xy)), 5000)]
    inside = np.linalg.norm(regions.xy[:, None] - sample, axis=2) < regions.widths[:, None] / 2
    return np.flatnonzero(inside.sum(axis=1) >= 3)


def anchor(xy: Points) -> Points:
    """The middle of a group's densest part. The mean of a group in two parts would lie in the gap between them."""
    sample = xy[_spread(np.arange(len(xy)), _SAMPLE)]
    distances = np.linalg.norm(sample[:, None] - sample, axis=2)
    half = len(sample) // 2
    densest = np.partition(distances, half, axis=1)[:, half].argmin()
    middle: Points = np.median(sample[distances[densest].argsort()[: half + 1]], axis=0)
    return middle


def name_regions(store: Store, layout: Layout, progress: Progress) -> Regions:
    """Naming takes seconds, so the names are kept until a tenth of the papers have changed."""
    with cache.working_on(store, "regions"):
        saved = cache.load(store, "regions")
        if saved and saved["edition"] == layout.edition:
            regions = Regions(**saved)
            if 10 * len(np.setxor1d(regions.keys, layout.keys)) <= len(regions.keys):
                return regions
        progress("Naming the map's regions", 0, None)
        found = sorted(patches(layout.xy), key=len, reverse=True)
        names = name_groups([store.db.papers(layout.keys[_spread(rows, _PAPERS_PER_NAME)]) for rows in found])
        regions = Regions(
            names=np.array([name.split(", ")[0] for name in names], dtype=np.str_),
            xy=np.reshape([anchor(layout.xy[rows]) for rows in found], (-1, 2)),
            widths=np.array([4 * layout.xy[rows].std(axis=0).mean() for rows in found]),
            edition=layout.edition,
            keys=layout.keys,
        )
        cache.save(store, "regions", vars(regions))
        return regions


def patches(xy: Points) -> list[NDArray[np.intp]]:
    """The rows of each part of the map that is worth a name of its own; none for a small map."""
    count = min(len(xy) // _SMALLEST_REGION, _MOST_REGIONS)
    if count < 4:
        return []
    from scipy.cluster.vq import kmeans2, vq  # slow to import

    sample = xy[_spread(np.arange(len(xy)), 50 * count)]
    starts = np.random.default_rng(0).permutation(np.unique(sample, axis=0))[:count]
    nearest, _ = vq(xy, kmeans2(sample, starts, minit="matrix")[0])
    return [rows for patch in range(count) if len(rows := np.flatnonzero(nearest == patch)) >= _SMALLEST_REGION // 3]


def _spread(rows: NDArray[np.intp], most: int) -> NDArray[np.intp]:
    """At most `most` of the rows, evenly spaced."""
    return rows[:: -(-len(rows) // most) or 1]
