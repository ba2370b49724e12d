"""Fit an index's topics, and keep them in step as papers come and go."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

from explorer.notices import notice
from explorer.paper import Paper
from explorer.progress import Progress
from explorer.storage.derived import cache
from explorer.storage.derived.contents import CHUNK, Contents, read_contents
from explorer.text.group_names import PAPERS_READ, name_groups
from explorer.vectors.arrays import Keys, Scores, Vectors
from explorer.vectors.clustering import cluster
from explorer.vectors.kmeans import Labels, centres_of

if TYPE_CHECKING:
    from explorer.storage.store import Store

SAMPLE = 20_000
"""Topics are fitted on at most this many papers. The others join the topic whose centre is nearest."""

_MOST_SUBTOPICS = 12
_PAPERS_FOR_NAMES = 15_000
_TASK = "Finding topics"


@dataclass(frozen=True)
class Grouping:
    """`keys`, `prints`, `labels` and `closeness` (the cosine to the topic's centre) have a row for each embedded paper;
    `centres` and `names` have one for each topic. `asked` is the count asked for, or 0 for the default, and
    `fitted_prints` are the fingerprints that the index had when the topics were fitted."""

    state: str
    asked: int
    keys: Keys
    prints: NDArray[np.int64]
    labels: Labels
    closeness: Scores
    centres: Vectors
    names: NDArray[np.str_]
    fitted_prints: NDArray[np.int64]


def default_count(papers: int) -> int:
    """Six topics for 38 papers, 40 for 7,000, and never more than 120, which is about as many as one can read."""
    return max(1, min(round(1.5 * papers**0.37), papers // 3, 120))


def group(store: Store, asked: int | Literal["as before"], progress: Progress) -> Grouping:
    """The grouping for the caller's snapshot. It is fitted again only for another count, or once a quarter of the
    papers have changed; until then topics keep their numbers and names."""
    with cache.working_on(store, "topics"):
        arrays = cache.load(store, "topics")
        saved = Grouping(**arrays) if arrays else None
        if asked == "as before":
            asked = saved.asked if saved else 0
        if saved and saved.asked == asked and saved.state == store.db.state():
            return saved
        contents = read_contents(store)
        if saved and saved.asked == asked and _little_changed(saved, contents):
            grouping = _update(store, saved, contents, progress)
        else:
            grouping = _fit(store, asked, contents, progress)
            if saved and len(saved.keys) and not np.array_equal(saved.labels, grouping.labels):
                _say_renumbered(saved, grouping)
        cache.save(store, "topics", vars(grouping))
        return grouping


def subgroup(store: Store, keys: Keys, asked: int, progress: Progress) -> Grouping:
    """A grouping of only these papers, which is not saved."""
    contents = read_contents(store)
    chosen = np.isin(contents.keys, keys)
    count = asked or min(default_count(len(keys)), _MOST_SUBTOPICS)
    # Without the rest of the index to compare with, the subtopic at the heart of the topic could not use its name.
    sample = contents.sample(PAPERS_READ)
    others = store.db.papers(contents.keys[sample[~chosen[sample]]])
    return _fit(store, count, Contents(contents.keys[chosen], contents.prints[chosen]), progress, others)


def _little_changed(saved: Grouping, contents: Contents) -> bool:
    return 4 * len(np.setxor1d(saved.fitted_prints, contents.prints)) < len(saved.fitted_prints)


def _say_renumbered(old: Grouping, new: Grouping) -> None:
    before, after = len(old.names), len(new.names)
    effect = "Topic numbers from before no longer apply, in filters or on the map."
    if old.asked == new.asked:
        notice("topics_renumbered", f"Many papers have changed, so the topics are numbered anew. {effect}", count=after)
    else:
        notice(
            "topics_renumbered",
            f"The saved grouping had {before} topics, and is renumbered to have {after}. {effect}",
            remedy=f"To go back, pass count={before}.",
            count=after,
            earlier_count=before,
        )


def _fit(store: Store, asked: int, contents: Contents, progress: Progress, others: Sequence[Paper] = ()) -> Grouping:
    """The names set each topic apart from the rest, and from any `others`."""
    progress(_TASK, 0, len(contents.keys))
    sample = contents.sample(SAMPLE)
    vectors = store.db.vectors(contents.keys[sample])
    found = cluster(vectors, asked or default_count(len(contents.keys)))
    centres = centres_of(vectors, found)
    closeness = np.einsum("ij,ij->i", vectors, centres[found])
    labels, closeness = _complete(store, contents.keys, centres, sample, found, closeness, progress)

    by_size = np.argsort(-np.bincount(labels), kind="stable")
    read = min(PAPERS_READ, max(5, _PAPERS_FOR_NAMES // max(len(centres), 1)))
    groups = [store.db.papers(contents.keys[sample[found == label][:read]]) for label in by_size]
    names = name_groups(groups, background=others)
    progress(_TASK, len(contents.keys), len(contents.keys))
    return Grouping(
        state=store.db.state(),
        asked=asked,
        keys=contents.keys,
        prints=contents.prints,
        labels=np.argsort(by_size)[labels],
        closeness=closeness,
        centres=centres[by_size],
        names=np.array(names, dtype=np.str_),
        fitted_prints=contents.prints,
    )


def _update(store: Store, saved: Grouping, contents: Contents, progress: Progress) -> Grouping:
    here, there = contents.shared_with(Contents(saved.keys, saved.prints))
    known = here, saved.labels[there], saved.closeness[there]
    labels, closeness = _complete(store, contents.keys, saved.centres, *known, progress)
    progress(_TASK, len(contents.keys), len(contents.keys))
    return replace(saved, state=store.db.state(), **vars(contents), labels=labels, closeness=closeness)


def _complete(
    store: Store, keys: Keys, centres: Vectors, rows: NDArray[np.intp], known: Labels, near: Scores, progress: Progress
) -> tuple[Labels, Scores]:
    """Every paper's label and closeness, given those of some rows."""
    labels, closeness = np.full(len(keys), -1), np.zeros(len(keys), np.float32)
    labels[rows], closeness[rows] = known, near
    missing = np.flatnonzero(labels < 0)
    for start in range(0, len(missing), CHUNK):
        progress(_TASK, len(rows) + start, len(keys))
        chunk = missing[start : start + CHUNK]
        cosines = store.db.vectors(keys[chunk]) @ centres.T
        labels[chunk], closeness[chunk] = cosines.argmax(axis=1), cosines.max(axis=1)
    return labels, closeness
