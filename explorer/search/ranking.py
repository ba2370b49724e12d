"""From a query to hits: candidates from FAISS and tantivy, each scored on both sides, and the two scores added."""

from collections.abc import Collection, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple, get_args

import numpy as np

from explorer.embedding.model import DEFAULT_MODEL
from explorer.errors import InvalidArgument
from explorer.search.background import background
from explorer.search.hit import Hit
from explorer.search.query import Pull, Query, cosines
from explorer.search.why import Why
from explorer.storage.sql.selection import Selection
from explorer.storage.store import View
from explorer.vectors.arrays import Keys, Scores, Vectors, unit

Mode = Literal["hybrid", "dense", "keyword"]

_FIRST_DEPTH = 200
_FIRST_PLAIN_DEPTH = 40  # where FAISS's own order is all but final
_EXAMPLES_SEARCHED = 30
_ROUGHNESS = 0.02  # of the cosines from an approximate index
_FEEDBACK_HITS = 5
_FEEDBACK_TEMPERATURE = 0.04


@dataclass(frozen=True)
class Scope:
    """How to search, and among which papers."""

    mode: Mode = "hybrid"
    among: Selection | None = None
    without: Collection[int] = ()
    exact: bool = False
    min_similarity: float | None = None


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
    # The weights were set with the default model. Another's cosines may be on a smaller scale.
    spread = background(view).spread if scope.mode == "hybrid" and view.model.name != DEFAULT_MODEL else 1
    given: set[int] = set()
    plain = scope.mode == "dense" and len(query.vectors) == 1 and not query.pulls
    depth, ceiling = _FIRST_PLAIN_DEPTH if plain else _FIRST_DEPTH, np.inf
    while True:
        keys, keyword, complete = _candidates(view, query, scope, depth)
        vectors, keyword = view.db.vectors(keys), keyword * np.float32(spread)
        if scope.mode == "hybrid" and query.feedback and len(keys):
            query = _with_feedback(query, vectors, (query.closeness(vectors) + keyword) / spread)
        dense = np.zeros_like(keyword) if scope.mode == "keyword" else query.closeness(vectors)
        scores = dense + keyword
        order = np.lexsort((keys, -scores))[: None if complete else depth // 2]
        if scope.min_similarity is not None:
            order = order[cosines(vectors[order], query.vectors).max(axis=1) >= scope.min_similarity]
        for row, key in zip(order.tolist(), keys[order].tolist(), strict=True):
            if key not in given:
                given.add(key)
                ceiling = min(ceiling, float(scores[row]))
                yield Ranked(key, ceiling, float(dense[row]), float(keyword[row]), vectors[row])
        if complete:
            return
        depth *= 10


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


def _candidates(view: View, query: Query, scope: Scope, depth: int) -> tuple[Keys, Scores, bool]:
    """Each side's best papers, their keyword scores, and whether no other paper could be a hit."""
    depth += len(scope.without)
    with ThreadPoolExecutor(1) as beside:  # tantivy and FAISS both let go of the interpreter
        matching = beside.submit(_matching, view, query, scope, depth)
        near, all_near = _nearest(view, query, scope, depth)
    matches = matching.result()
    all_matching = len(matches) < depth
    if not all_matching and (others := sorted(near - matches.keys())):
        matches.update(zip(others, view.keyword.score(query.terms, np.array(others)).tolist(), strict=True))
    found = {key for key in matches if matches[key]} if scope.mode == "keyword" else near | matches.keys()
    keys = sorted(found.difference(scope.without))
    complete = all_near or (scope.mode == "keyword" and all_matching)
    if scope.min_similarity is None:
        complete &= all_matching  # papers that wait for a vector are found by their words
    return np.array(keys, np.int64), np.array([matches.get(key, 0) for key in keys], np.float32), complete


def _matching(view: View, query: Query, scope: Scope, depth: int) -> dict[int, float]:
    if scope.mode == "dense":
        return {}
    keys, scores = view.keyword.search(query.terms, depth, among=scope.among)
    return dict(zip(keys.tolist(), scores.tolist(), strict=True))


def _nearest(view: View, query: Query, scope: Scope, depth: int) -> tuple[set[int], bool]:
    """The dense side's candidates, and whether those are all the papers that are similar enough."""

    def search(vectors: Vectors, k: int) -> tuple[Keys, Scores]:
        return view.dense.search(vectors, k, among=scope.among, exact=scope.exact)

    if scope.mode == "keyword" and scope.min_similarity is None:
        return set(), False
    aim = unit(query.vectors.mean(axis=0) + sum(pull.weight * pull.vectors.mean(axis=0) for pull in query.pulls))
    keys = search(aim[None], depth)[0].ravel()
    exhausted = bool(keys[-1] < 0)
    if scope.min_similarity is not None:
        around, rough = search(query.vectors, depth)
        exhausted |= bool((rough[:, -1] < scope.min_similarity - _ROUGHNESS).all())
        keys = np.append(keys, around[rough >= scope.min_similarity - _ROUGHNESS])
    elif len(query.vectors) > 1:  # a paper near one example may be far from their middle
        step = -(-len(query.vectors) // _EXAMPLES_SEARCHED)
        keys = np.append(keys, search(query.vectors[::step], depth // 10)[0])
    return set(keys[keys >= 0].tolist()), exhausted


def _with_feedback(query: Query, vectors: Vectors, scores: Scores) -> Query:
    """Rocchio feedback: a few words say little, and the best hits say the rest. A clear winner speaks alone."""
    best = np.argsort(-scores, kind="stable")[:_FEEDBACK_HITS]
    theme = unit(np.exp((scores[best] - scores[best[0]]) / _FEEDBACK_TEMPERATURE) @ vectors[best])
    return replace(query, pulls=[*query.pulls, Pull(theme[None], query.feedback)], feedback=0)
