"""Nearest neighbours among vectors held in memory, such as a sample of an index."""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from explorer.arrays import Scores, Vectors
from explorer.discovery.kmeans import centres_of, kmeans

Rows = NDArray[np.int64]
Finder = Callable[[Vectors], tuple[Rows, Scores]]

_EXACT_COMPARISONS = 150_000_000
_CELL_SIZE = 200
_CELLS_JOINED = 10


def neighbour_finder(vectors: Vectors, k: int, *, queries: int) -> Finder:
    """A function that gives each query's k nearest rows and their cosines, nearest first.

    It is exact unless `queries`, the number that it will be asked in all, makes that slow.
    """
    k = min(k, len(vectors))
    if queries * len(vectors) <= _EXACT_COMPARISONS or len(vectors) < _CELL_SIZE * _CELLS_JOINED * 2:
        return lambda asked: _scan(asked, vectors, k)

    # A vector joins several cells, so that a query need look in only one.
    thinned = vectors[::4]
    centres = centres_of(thinned, kmeans(thinned, len(vectors) // _CELL_SIZE, rounds=8))
    joined = _scan(vectors, centres, _CELLS_JOINED)[0]
    core = _scan(centres, vectors, k)[0]
    cells = [np.union1d(np.flatnonzero((joined == cell).any(axis=1)), core[cell]) for cell in range(len(centres))]

    def find(asked: Vectors) -> tuple[Rows, Scores]:
        rows, cosines = np.empty((len(asked), k), np.int64), np.empty((len(asked), k), np.float32)
        home = (asked @ centres.T).argmax(axis=1)
        for cell in np.unique(home):
            here = home == cell
            found, cosines[here] = _scan(asked[here], vectors[cells[cell]], k)
            rows[here] = cells[cell][found]
        return rows, cosines

    return find


def _scan(queries: Vectors, vectors: Vectors, k: int) -> tuple[Rows, Scores]:
    rows, cosines = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    step = max(1, 4_000_000 // len(vectors))
    for start in range(0, len(queries), step):
        block = queries[start : start + step] @ vectors.T
        top = np.argpartition(block, -k, axis=1)[:, -k:]
        top = np.take_along_axis(top, np.argsort(-np.take_along_axis(block, top, axis=1), axis=1), axis=1)
        rows[start : start + step], cosines[start : start + step] = top, np.take_along_axis(block, top, axis=1)
    return rows, cosines
