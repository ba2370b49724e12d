"""Give every embedded paper a place on a plane, near the papers that are like it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from explorer.maps import tsne
from explorer.maps.tsne import Points
from explorer.notices import notice
from explorer.progress import Progress, silent
from explorer.storage.derived import cache
from explorer.storage.derived.contents import CHUNK, Contents, read_contents
from explorer.storage.sql.database import chunks
from explorer.vectors.arrays import Keys, Scores, Vectors, unit
from explorer.vectors.neighbours import StoredVectors, nearest

if TYPE_CHECKING:
    from explorer.storage.store import Store

SAMPLE = 50_000
"""t-SNE sees at most this many papers. The others are placed among their neighbours."""

_GROWTH_BEFORE_REFIT = 4
_NEIGHBOURS = 10
_FEW = 100
_TASK = "Placing papers on the map"


@dataclass(frozen=True)
class Layout:
    """The embedded papers' keys, ascending, and a point for each. Nearness has a meaning; the axes have none.

    Layouts of one `edition` have the papers that they share in the same places.
    """

    keys: Keys
    xy: Points
    edition: str


def lay_out(store: Store, *, progress: Progress = silent) -> Layout:
    """The map's points. A paper keeps its place until it is edited, or the index has grown to four times its size."""
    with store.snapshot(), cache.working_on(store, "layout"):
        saved, state = cache.load(store, "layout"), store.db.state()
        if saved and saved["state"] == state:
            return Layout(saved["keys"], saved["xy"].copy(), saved["edition"])

        contents = read_contents(store)
        xy = np.full((len(contents.keys), 2), np.nan, dtype=np.float32)
        fitted, edition = (saved["fitted"], saved["edition"]) if saved else (0, state)
        if saved:
            here, there = contents.shared_with(Contents(saved["keys"], saved["prints"]))
            xy[here] = saved["xy"][there]
        if len(xy) > _GROWTH_BEFORE_REFIT * min(fitted, _placed(xy).sum()):
            if _placed(xy).any():
                notice("map_redrawn", "The index has grown too much for its map, so all papers get new places.")
            sample, fitted, edition = contents.sample(SAMPLE), len(xy), state
            xy[:] = np.nan
            xy[sample] = tsne.fit(store.db.vectors(contents.keys[sample]), progress)
        if not _placed(xy).all():
            _place_the_rest(store, contents, xy, progress)
        history = {"state": state, "fitted": fitted, "edition": edition}
        cache.save(store, "layout", {"xy": xy.copy(), **history, **vars(contents)})
        return Layout(contents.keys, xy, edition)


def place_among(store: Store, layout: Layout, vectors: Vectors) -> tuple[Points, Keys, Scores]:
    """Where papers from outside the index would lie on a map that has some, with the keys and cosines of each one's
    ten nearest papers. Nothing is saved."""
    rows = np.linspace(0, len(layout.keys) - 1, min(len(layout.keys), SAMPLE)).astype(np.int64)
    neighbours, cosines = nearest(vectors, store.db.vectors(layout.keys[rows]), _NEIGHBOURS)
    return _among(layout.xy[rows[neighbours]], cosines) + _offsets(vectors), layout.keys[rows[neighbours]], cosines


def _placed(xy: Points) -> NDArray[np.bool_]:
    return np.isfinite(xy[:, 0])


def _place_the_rest(store: Store, contents: Contents, xy: Points, progress: Progress) -> None:
    """Fill in the rows of `xy` that have no place, and leave the others exactly as they are."""
    rows = contents.sample(len(xy))
    placed = _placed(xy)[rows]
    landmarks, missing = rows[placed][:SAMPLE], rows[~placed]
    known, newcomers = store.db.vectors(contents.keys[landmarks]), StoredVectors(store.db, contents.keys[missing])
    neighbours, cosines = nearest(newcomers, known, _NEIGHBOURS, done=lambda done: progress(_TASK, done, len(missing)))
    for chunk in chunks(np.arange(len(missing)), CHUNK):
        xy[missing[chunk]] = _among(xy[landmarks[neighbours[chunk]]], cosines[chunk]) + _offsets(newcomers[chunk])

    # A large batch may bring subjects of its own, which need room that only t-SNE can find.
    if len(xy) <= SAMPLE and len(missing) > max(_FEW, len(xy) // 20):
        order = np.concatenate([landmarks, missing])
        vectors = store.db.vectors(contents.keys[order])
        start = _new_subjects_to_edge(vectors, xy[order], len(landmarks))
        xy[order] = tsne.settle(vectors, start, pinned=len(landmarks), progress=progress)


def _new_subjects_to_edge(vectors: Vectors, xy: Points, old: int) -> Points:
    """Move new papers that are near no old one to the edge. Old points are fixed, so new ones would cover them."""
    rows, _ = nearest(vectors[old:], vectors, 20)
    unrelated = np.flatnonzero((rows >= old).all(axis=1))
    middle = xy[:old].mean(axis=0)
    radius = 1.3 * np.linalg.norm(xy[:old] - middle, axis=1).max()
    # The direction comes from the neighbours' vectors, so that the papers of one subject stay together.
    steps, moved = _offsets(vectors - vectors[:old].mean(axis=0)), xy.copy()
    moved[old + unrelated] = middle + radius * unit(steps[rows[unrelated]].mean(axis=1)) + steps[old + unrelated]
    return moved


def _among(neighbours: Points, cosines: Scores) -> Points:
    """The spot where most of each paper's neighbours lie. Their mean would often fall in the gap between two groups."""
    weights = np.exp(20 * (cosines - cosines[:, :1]))
    apart = ((neighbours[:, :, None] - neighbours[:, None]) ** 2).sum(axis=3)
    support = (weights[:, None] / (1 + apart / 4)).sum(axis=2)
    best = np.arange(len(neighbours)), support.argmax(axis=1)
    pull = (weights / (1 + apart[best]))[:, :, None]
    points: Points = (pull * neighbours).sum(axis=1) / pull.sum(axis=1)
    return points


def _offsets(vectors: Vectors) -> Points:
    """A small step that depends on the vector alone, so that papers with the same neighbours do not hide each other."""
    return vectors @ np.random.default_rng(0).normal(scale=0.3, size=(vectors.shape[1], 2)).astype(np.float32)
