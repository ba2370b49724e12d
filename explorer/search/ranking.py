"""From a query to hits: candidates from FAISS and tantivy, each scored on both sides, then fused."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

import numpy as np

from explorer.arrays import Keys, Scores, Vectors, unit
from explorer.errors import InvalidArgument
from explorer.search.hits import Hit
from explorer.search.query import Query, cosines
from explorer.search.why import Why
from explorer.storage.selection import Selection
from explorer.storage.store import View

Mode = Literal["hybrid", "dense", "keyword"]

_FIRST_DEPTH = 200


@dataclass(frozen=True)
class Scope:
    """How to search, and among which papers."""

    mode: Mode = "hybrid"
    among: Selection | None = None
    without: Collection[int] = ()
    exact: bool = False


class Ranked(NamedTuple):
    key: int
    score: float
    dense: float
    keyword: float
    vector: Vectors


def check_request(k: int, mode: str) -> None:
    if k < 1:
        raise InvalidArgument(f"k must be at least 1, not {k}.")
    if mode not in get_args(Mode):
        raise InvalidArgument(f"{mode!r} is not a mode. Use hybrid, dense or keyword.")


def ranking(view: View, query: Query, scope: Scope) -> Iterator[Ranked]:
    """Every paper in scope that can be ranked, best first.

    The pool of candidates widens in fixed steps as the caller reads on, so a paper's place cannot depend on how many
    are read. Each pool settles only its better half, which is safe from the papers outside it.
    """
    given, depth, ceiling = set(scope.without), _FIRST_DEPTH, np.inf
    while True:
        pool, complete = _candidates(view, query, scope, depth + len(scope.without))
        keys = np.setdiff1d(pool, list(scope.without))
        vectors = view.db.vectors(keys)
        dense, keyword = _sides(view, query, scope.mode, keys, vectors)
        scores = dense + keyword
        order = [row for row in np.lexsort((keys, -scores)).tolist() if keys[row] not in given]
        for row in order if complete else order[: depth // 2 - len(given) + len(scope.without)]:
            ceiling = min(ceiling, float(scores[row]))
            given.add(int(keys[row]))
            yield Ranked(int(keys[row]), ceiling, float(dense[row]), float(keyword[row]), vectors[row])
        if complete:
            return
        depth *= 5


def to_hits(view: View, query: Query, ranked: Iterable[Ranked]) -> list[Hit]:
    chosen = list(ranked)
    rarity = view.keyword.rarity(query.terms)
    importance = {term: query.terms[term] * value for term, value in rarity.items()}
    hits = []
    for rank, (each, paper) in enumerate(zip(chosen, view.db.papers([each.key for each in chosen]), strict=True), 1):
        near = cosines(each.vector[None], query.vectors)[0] if each.vector.any() else None
        nearest = query.names[near.argmax()] if near is not None and len(query.names) > 1 else None
        similarity = None if near is None else min(float(near.max()), 1.0)
        hits.append(Hit(paper, rank, each.score, similarity, Why(paper, importance, each.dense, each.keyword, nearest)))
    return hits


def _candidates(view: View, query: Query, scope: Scope, depth: int) -> tuple[Keys, bool]:
    """Each side's best papers, and whether those are all that there are."""
    lists = []
    if scope.mode != "keyword":
        aim = unit(query.vectors.mean(axis=0) + sum(pull.weight * pull.vectors.mean(axis=0) for pull in query.pulls))
        lists.append(view.dense.search(aim[None], depth, among=scope.among, exact=scope.exact)[0][0])
    if scope.mode != "dense":
        lists.append(view.keyword.search(query.terms, depth, among=scope.among)[0])
    lists = [keys[keys >= 0] for keys in lists]
    return np.concatenate(lists), all(len(keys) < depth for keys in lists)


def _sides(view: View, query: Query, mode: Mode, keys: Keys, vectors: Vectors) -> tuple[Scores, Scores]:
    nothing = np.zeros(len(keys), dtype=np.float32)
    if mode == "dense" or not len(keys):
        return query.closeness(vectors), nothing
    matches = view.keyword.score(query.terms, keys)
    if mode == "keyword":
        return nothing, matches
    closeness = query.closeness(vectors)
    share = query.keyword_share
    return (1 - share) * closeness / max(closeness.max(), 1e-6), share * matches / max(matches.max(), 1e-6)
