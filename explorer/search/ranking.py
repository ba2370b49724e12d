"""From a query to hits. A score is a dense part and a keyword part, plus any bonus for an author or for citations."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from explorer.search.candidates import Candidates, Mode, Scope
from explorer.search.hit import Hit
from explorer.search.query import Bonus, Query, Steering
from explorer.search.why import Why
from explorer.storage.store import View
from explorer.vectors.arrays import Keys, Scores, Vectors, unit
from explorer.vectors.cosines import nearest_examples

__all__ = ["Mode", "Ranked", "Scope", "first_candidates", "in_order", "ranking", "to_hits"]

_FIRST_DEPTH = 200
_FIRST_PLAIN_DEPTH = 40  # enough where the score is FAISS's own cosine
_FEEDBACK_HITS = 10
_FEEDBACK_WEIGHT = 0.7
_FEEDBACK_TEMPERATURE = 0.06


class Ranked(NamedTuple):
    key: int
    score: float
    dense: float
    keyword: float
    vector: Vectors
    author: float = 0
    citations: float = 0
    reasons: tuple[str, ...] = ()


def ranking(view: View, query: Query, scope: Scope) -> Iterator[Ranked]:
    """Every paper in scope that can be ranked, best first."""
    depth = _FIRST_DEPTH
    if scope.mode == "dense" and len(query.vectors) == 1 and not query.steering:
        depth = _FIRST_PLAIN_DEPTH
    yield from in_order(first_candidates(view, query, scope, depth), depth)


def first_candidates(view: View, query: Query, scope: Scope, depth: int = _FIRST_DEPTH) -> Candidates:
    """The candidates for the first places. Feedback is applied, and the papers that it brings near are among them."""
    candidates = Candidates(view, query, scope)
    candidates.widen(depth)
    if scope.mode == "hybrid" and query.feedback and len(candidates.keys):
        candidates.redirect(_with_feedback(candidates), depth)
    return candidates


def in_order(candidates: Candidates, depth: int = _FIRST_DEPTH) -> Iterator[Ranked]:
    """The candidates that no other paper is expected to beat, and then those of a wider search, and so on.

    The search widens in fixed steps as the caller reads on, so a paper's place cannot depend on how many are read.
    """
    query, scope = candidates.query, candidates.scope
    with_bonus = np.array([*query.author.shares, *query.citations.shares], np.int64)
    candidates.add(with_bonus[scope.among.holds(with_bonus)] if scope.among else with_bonus)
    best, good = candidates.top_scores() if len(with_bonus) else (0, 0)
    given = set(scope.without)
    while True:
        keys, dense, keyword = candidates.keys, candidates.dense, candidates.keyword
        author, citations = best * _shares(query.author, keys), good * _shares(query.citations, keys)
        scores = dense + keyword + author + citations
        order = np.lexsort((keys, -scores))
        order = order[candidates.allowed[order]]
        if scope.mode == "keyword":
            order = order[scores[order] > 0]
        if not candidates.complete:
            # The estimate is cautious, so the first tenth is given whatever it says.
            order = order[: max(depth // 10, int((scores[order] > candidates.best_outside(dense)).sum()))]
        if scope.min_similarity is not None:
            order = order[nearest_examples(candidates.vectors[order], query.vectors)[1] >= scope.min_similarity]
        for row, key in zip(order.tolist(), keys[order].tolist(), strict=True):
            if key not in given and given.isdisjoint(candidates.view.copies(key)):
                given.add(key)
                reasons = tuple(bonus.reason(key) for bonus in (query.author, query.citations) if key in bonus.shares)
                parts = float(dense[row]), float(keyword[row]), candidates.vectors[row].copy()
                yield Ranked(key, float(scores[row]), *parts, float(author[row]), float(citations[row]), reasons)
        if candidates.complete:
            return
        depth *= 5
        # Neither side finds papers by their title's share, so a late one with that reward could beat those given.
        candidates.query = replace(query, mentions_titles=False)
        candidates.widen(depth)


def to_hits(view: View, query: Query, ranked: Iterable[Ranked]) -> list[Hit]:
    """The hits, explained by this query's words and examples."""
    if not (chosen := list(ranked)):
        return []
    importance = {term: query.terms[term] * rarity for term, rarity in view.keyword.rarity(query.terms).items()}
    papers = view.db.papers([each.key for each in chosen])
    rows, cosines = nearest_examples(np.stack([each.vector for each in chosen]), query.vectors)
    hits: list[Hit] = []
    for each, paper, row, cosine in zip(chosen, papers, rows.tolist(), cosines.tolist(), strict=True):
        similarity = min(cosine, 1.0) if each.vector.any() else None
        nearest = query.names[row] if similarity is not None and len(query.names) > 1 else None
        why = Why(paper, importance, each.dense, each.keyword, nearest, each.author, each.citations, each.reasons)
        hits.append(Hit(paper, len(hits) + 1, each.score, similarity, why, index=view.index_name(each.key)))
    return hits


def _shares(bonus: Bonus, keys: Keys) -> Scores:
    if not bonus.shares:
        return np.zeros(len(keys), np.float32)
    return np.array([bonus.shares.get(key, 0) for key in keys.tolist()], np.float32)


def _with_feedback(candidates: Candidates) -> Query:
    """Rocchio feedback: steer towards the best hits. If one hit is far ahead, the direction is nearly that hit's."""
    scores = (candidates.dense + candidates.keyword) / (1 - candidates.unrelated)
    best = np.lexsort((candidates.keys, -scores))[:_FEEDBACK_HITS]
    theme = unit(np.exp((scores[best] - scores[best[0]]) / _FEEDBACK_TEMPERATURE) @ candidates.vectors[best])
    return replace(candidates.query, steering=[*candidates.query.steering, Steering(theme[None], _FEEDBACK_WEIGHT)])
