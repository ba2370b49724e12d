"""Every paper's nearest neighbours at once, without comparing every pair."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import faiss
import numpy as np
from numpy.typing import NDArray

from explorer.vectors.arrays import Keys, Scores, Vectors
from explorer.vectors.kmeans import centres_of, kmeans

if TYPE_CHECKING:
    from explorer.storage.sql.database import Database

Rows = NDArray[np.int64]

EXACT_COMPARISONS = 150_000_000
"""Enough for every pair of 12,000 papers. Past this, a paper is compared only with those in its part of the space."""

_CELLS_JOINED = 10
_SAMPLE_PER_CELL = 30
_QUERIES_AT_ONCE = 2_000


@dataclass(frozen=True)
class StoredVectors:
    """Some papers' vectors, read when indexed, so that a million need not be in memory."""

    db: Database
    keys: Keys

    def __len__(self) -> int:
        return len(self.keys)

    def __getitem__(self, rows: Rows) -> Vectors:
        return self.db.vectors(self.keys[rows])


Source = Vectors | StoredVectors


def nearest(
    queries: Source, among: Source, k: int, *, done: Callable[[int], object] = lambda _: None
) -> tuple[Rows, Scores]:
    """For each query, the k nearest rows of `among` and their cosines, nearest first. `done` hears of progress."""
    k = min(k, len(among))
    rows, cosines = np.empty((len(queries), k), np.int64), np.empty((len(queries), k), np.float32)
    if not k:
        return rows, cosines
    exact = len(queries) * len(among) <= EXACT_COMPARISONS
    cells = [(np.arange(len(queries)), np.arange(len(among)))] if exact else _cells(queries, among, k)
    count = 0
    for asking, members in cells:
        vectors = among[members]
        for start in range(0, len(asking), _QUERIES_AT_ONCE):
            some = asking[start : start + _QUERIES_AT_ONCE]
            found, cosines[some] = _scan(queries[some], vectors, k)
            rows[some] = members[found]
            done(count := count + len(some))
    return rows, cosines


def nearest_others(vectors: Source, k: int, *, done: Callable[[int], object] = lambda _: None) -> tuple[Rows, Scores]:
    """For each vector, the k nearest of the others."""
    rows, cosines = nearest(vectors, vectors, k + 1, done=done)
    # Among identical vectors, one is not always its own first neighbour.
    others = np.argsort(rows == np.arange(len(rows))[:, None], axis=1, kind="stable")[:, :-1]
    return np.take_along_axis(rows, others, axis=1), np.take_along_axis(cosines, others, axis=1)


def _cells(queries: Source, among: Source, k: int) -> list[tuple[Rows, Rows]]:
    """The queries and the members of each part of the space. A member joins several, so a query looks in only one.

    FAISS's inverted lists would do this job, but they scan for one query at a time, where a cell's queries here share
    one matrix product. On 100,000 papers they took three times as long for the same recall, with all vectors in memory.
    """
    count = round(1.3 * len(among) ** 0.5)
    sampled = np.unique(np.linspace(0, len(among) - 1, max(k, _SAMPLE_PER_CELL * count)).astype(np.int64))
    sample = among[sampled]
    centres = centres_of(sample, kmeans(sample, count, rounds=8))

    def nearest_centres(vectors: Source, most: int) -> Rows:
        parts = np.array_split(np.arange(len(vectors)), len(vectors) // _QUERIES_AT_ONCE + 1)
        return np.concatenate([_scan(vectors[part], centres, min(most, count))[0] for part in parts])

    def by_cell(joined: Rows) -> list[Rows]:
        ends = np.bincount(joined.ravel(), minlength=count).cumsum()
        return np.split(np.argsort(joined, axis=None, kind="stable") // joined.shape[1], ends[:-1])

    joined = nearest_centres(among, _CELLS_JOINED)
    homes = joined[:, :1] if queries is among else nearest_centres(queries, 1)
    cores = sampled[_scan(centres, sample, k)[0]]  # so that no cell has fewer than k members
    cells = zip(by_cell(homes), by_cell(joined), cores, strict=True)
    return [(asking, np.union1d(members, core)) for asking, members, core in cells if len(asking)]


def _scan(queries: Vectors, vectors: Vectors, k: int) -> tuple[Rows, Scores]:
    cosines, rows = faiss.knn(queries, vectors, k, metric=faiss.METRIC_INNER_PRODUCT)
    return rows, cosines
