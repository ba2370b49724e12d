"""Pairs of papers that may be one: within an index, which the identity rules left apart, or across several."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from explorer.errors import InvalidArgument
from explorer.identity.blocking import blocking_keys_of
from explorer.identity.comparing import Verdict, judge
from explorer.identity.description import Description
from explorer.identity.grouping import doubtful_pairs
from explorer.identity.pairs import Pair as Comparison
from explorer.notices import notice
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.storage.entry import Entry
from explorer.storage.sql.database import Database, chunks
from explorer.vectors.neighbours import StoredVectors, nearest, nearest_others

if TYPE_CHECKING:
    from explorer.storage.store import Store

MIN_SIMILARITY = 0.92

_NEIGHBOURS = 5  # so two hundred copies give some hundreds of pairs, not 20,000
_MAX_BLOCK_SIZE = 50  # in another index; a blocking key that more papers have, such as "Editorial", finds none
_TASK = "Comparing papers"

_Keys = tuple[int, int]


@dataclass(frozen=True)
class Pair:
    """`evidence` completes the sentence "They have ...".

    In one index, `first` was added before `second`. Across several, it is in the index that was named earlier.
    """

    first: Paper
    second: Paper
    similarity: float
    evidence: str = ""
    first_index: str = ""
    """With `second_index`, the names of the papers' indexes, if several were compared."""
    second_index: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The pair as JSON values. Like a hit, each paper has an `index` if there are several."""
        first, second = (
            paper.to_dict() | ({"index": index} if index else {})
            for paper, index in ((self.first, self.first_index), (self.second, self.second_index))
        )
        return {"first": first, "second": second, "similarity": self.similarity, "evidence": self.evidence}


def find_duplicates(store: Store, *, min_similarity: float | None = None, progress: Progress = silent) -> list[Pair]:
    """The pairs that the rules doubt, and those with like vectors, most similar first; none that the user split."""
    _check(min_similarity)
    db = store.db
    with store.snapshot():
        _mention_pending([db])
        doubted = _doubted(db)
        found = _similarities(db, db, list(doubted), min_similarity, progress)
        entries = db.entries({key for keys in found for key in keys})
    splits = {key: _splits(entry) for key, entry in entries.items()}
    described = {key: Description(entry.paper) for key, entry in entries.items()}
    return [
        Pair(
            entries[first].paper,
            entries[second].paper,
            similarity,
            doubted.get((first, second)) or _evidence(judge(Comparison(described[first], described[second]))),
        )
        for (first, second), similarity in found.items()
        if splits[first].isdisjoint(splits[second])
    ]


def find_duplicates_across(
    stores: Mapping[str, Store], *, min_similarity: float | None = None, progress: Progress = silent
) -> list[Pair]:
    """The pairs with one paper in each of two indexes, which are given by name and have one model.

    They include those that `add` would merge.
    """
    _check(min_similarity)
    pairs = []
    with ExitStack() as stack:
        for store in stores.values():
            stack.enter_context(store.snapshot())
        _mention_pending([store.db for store in stores.values()])
        for names in combinations(stores, 2):
            ours, theirs = (stores[name].db for name in names)
            pairs += [Pair(*found, *names) for found in _across(ours, theirs, min_similarity, progress)]
    return sorted(pairs, key=lambda pair: -pair.similarity)


def _across(
    ours: Database, theirs: Database, least: float | None, progress: Progress
) -> list[tuple[Paper, Paper, float, str]]:
    """The smaller index is looked up in the larger."""
    if ours.count() > theirs.count():
        found = _across(theirs, ours, least, progress)
        return [(second, first, similarity, evidence) for first, second, similarity, evidence in found]

    @cache
    def described(db: Database, key: int) -> Description:
        return Description(db.papers([key])[0])

    @cache
    def verdict(first: int, second: int) -> Verdict:
        return judge(Comparison(described(ours, first), described(theirs, second)))

    matches = [keys for keys in _sharing_a_block(ours, theirs) if verdict(*keys).kind != "different"]
    return [
        (described(ours, first).paper, described(theirs, second).paper, similarity, _evidence(verdict(first, second)))
        for (first, second), similarity in _similarities(ours, theirs, matches, least, progress).items()
    ]


def _check(least: float | None) -> None:
    if least is not None and not (isinstance(least, Real) and 0 < least <= 1):
        raise InvalidArgument(f"The least similarity must be above 0 and at most 1, not {least}. Try 0.9.")


def _mention_pending(databases: list[Database]) -> None:
    if waiting := sum(db.pending_count() for db in databases):
        text = f"Not embedded yet, so compared only by their ids, titles and abstracts: {waiting:,}."
        notice("pending", text, papers=waiting)


def _doubted(db: Database) -> dict[_Keys, str]:
    papers = dict(db.stream(db.keys_in_shared_blocks()))
    keys = list(papers)
    return {(keys[first], keys[second]): reason for first, second, reason in doubtful_pairs(list(papers.values()))}


def _sharing_a_block(ours: Database, theirs: Database) -> set[_Keys]:
    found: set[_Keys] = set()
    for keys in chunks(ours.keys(), 2000):
        own = {key: blocking_keys_of(paper) for key, paper in ours.stream(keys)}
        blocks = theirs.blocks(set().union(*own.values()), most=_MAX_BLOCK_SIZE + 1)
        blocks = {each: block for each, block in blocks.items() if len(block) <= _MAX_BLOCK_SIZE}
        found |= {(key, other) for key in own for each in own[key] for other in blocks.get(each, ())}
    return found


def _similarities(
    ours: Database, theirs: Database, by_the_rules: list[_Keys], least: float | None, progress: Progress
) -> dict[_Keys, float]:
    """The cosines of the near neighbours and of the pairs that the rules found, highest first."""
    found = _close(ours, theirs, least or MIN_SIMILARITY, progress)
    others = [keys for keys in by_the_rules if keys not in found]
    for some in (others[start : start + 2000] for start in range(0, len(others), 2000)):
        firsts, seconds = (db.vectors(keys) for db, keys in zip((ours, theirs), zip(*some, strict=True), strict=True))
        cosines = _rounded((firsts * seconds).sum(axis=1)).tolist()
        found |= {keys: cosine for keys, cosine in zip(some, cosines, strict=True) if not least or cosine >= least}
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


def _close(ours: Database, theirs: Database, least: float, progress: Progress) -> dict[_Keys, float]:
    """Each of our papers with those of its few nearest that are similar enough."""
    vectors = StoredVectors(ours, ours.embedded_keys())
    among = vectors if theirs is ours else StoredVectors(theirs, theirs.embedded_keys())

    def done(count: int) -> None:
        progress(_TASK, count, len(vectors))

    done(0)
    if theirs is ours:
        rows, cosines = nearest_others(vectors, _NEIGHBOURS, done=done)
    else:
        rows, cosines = nearest(vectors, among, _NEIGHBOURS, done=done)
    rounded = _rounded(cosines)
    close = rounded >= least
    pairs = np.array([vectors.keys[close.nonzero()[0]], among.keys[rows[close]]]).T
    if theirs is ours:
        pairs.sort(axis=1)
    return dict(zip(map(tuple, pairs.tolist()), rounded[close].tolist(), strict=True))


def _rounded(cosines: ArrayLike) -> NDArray[np.float64]:
    """Vectors are stored to about three digits, and identical ones must reach 1."""
    return np.round(np.asarray(cosines, dtype=np.float64).clip(-1, 1), 3)


def _evidence(verdict: Verdict) -> str:
    is_likeness = verdict.reason.startswith(("the same", "nearly the same"))
    return verdict.reason if is_likeness else f"similar texts, but {verdict.reason}"


def _splits(entry: Entry) -> set[str]:
    return {token for part in entry.parts for token in part.parted}
