"""Pairs of papers so alike that they may be one, although the rules of identity left them apart."""

from __future__ import annotations

from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.errors import InvalidArgument
from explorer.identity.comparing import compare
from explorer.identity.grouping import doubtful_pairs
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.storage.entry import Entry
from explorer.storage.sql.database import Database
from explorer.storage.sql.entries import read_entries
from explorer.vectors.neighbours import StoredVectors, nearest_others

if TYPE_CHECKING:
    from explorer.storage.store import Store

MIN_SIMILARITY = 0.92

_NEIGHBOURS = 5
_TASK = "Comparing papers"


@dataclass(frozen=True)
class Pair:
    """`first` was added before `second`. `evidence` completes the sentence "They have ..."."""

    first: Paper
    second: Paper
    similarity: float
    evidence: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The pair as JSON values."""
        return vars(self) | {"first": self.first.to_dict(), "second": self.second.to_dict()}


def find_duplicates(store: Store, *, min_similarity: float | None = None, progress: Progress = silent) -> list[Pair]:
    """The pairs that the rules doubt, and those with like vectors, most similar first; none that the user split."""
    if min_similarity is not None and not (isinstance(min_similarity, Real) and 0 < min_similarity <= 1):
        raise InvalidArgument(f"The least similarity must be above 0 and at most 1, not {min_similarity}. Try 0.9.")
    db = store.db
    with store.snapshot():
        doubted = _doubted(db)
        found = _close(db, min_similarity or MIN_SIMILARITY, progress)
        for pair in doubted.keys() - found.keys():
            cosine = _rounded(np.dot(*db.vectors(pair))).item()
            if min_similarity is None or cosine >= min_similarity:
                found[pair] = cosine
        entries = read_entries(db, {key for pair in found for key in pair})
    pairs = []
    for keys in sorted(found, key=lambda keys: (-found[keys], keys)):
        first, second = (entries[key] for key in keys)
        if _splits(first).isdisjoint(_splits(second)):
            evidence = doubted.get(keys) or _evidence(first.paper, second.paper)
            pairs.append(Pair(first.paper, second.paper, found[keys], evidence))
    return pairs


def _doubted(db: Database) -> dict[tuple[int, int], str]:
    papers = dict(db.stream(db.keys_in_shared_blocks()))
    keys = list(papers)
    return {(keys[first], keys[second]): reason for first, second, reason in doubtful_pairs(list(papers.values()))}


def _close(db: Database, least: float, progress: Progress) -> dict[tuple[int, int], float]:
    """Each paper is compared with its few nearest, so two hundred copies give some hundreds of pairs, not 20,000."""
    keys = db.embedded_keys()
    progress(_TASK, 0, len(keys))
    vectors = StoredVectors(db, keys)
    rows, cosines = nearest_others(vectors, _NEIGHBOURS, done=lambda done: progress(_TASK, done, len(keys)))
    rounded = _rounded(cosines)
    close = rounded >= least
    pairs = np.sort([keys[close.nonzero()[0]], keys[rows[close]]], axis=0).T.tolist()
    return dict(zip(map(tuple, pairs), rounded[close].tolist(), strict=True))


def _rounded(cosines: ArrayLike) -> NDArray[np.float64]:
    """Vectors are stored to about three digits, and identical ones must reach 1."""
    return np.round(np.asarray(cosines, dtype=np.float64).clip(-1, 1), 3)


def _evidence(first: Paper, second: Paper) -> str:
    verdict = compare(first, second)
    return verdict.reason if verdict.reason.startswith("the same") else f"similar texts, but {verdict.reason}"


def _splits(entry: Entry) -> set[str]:
    return {token for part in entry.parts for token in part.parted}
