"""From a query to hits: retrieve candidates, compute their features, and add those up with the task's weights."""

from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import compress, islice
from typing import NamedTuple

import numpy as np

from explorer.search.background import unrelated_cosine
from explorer.search.candidates import Candidates
from explorer.search.features import FEATURES, feature_values
from explorer.search.hit import Hit
from explorer.search.language_gap import with_estimates
from explorer.search.query import Query
from explorer.search.retrieval import Mode, Scope, retrieve
from explorer.search.weights import WEIGHTS
from explorer.search.why import STRONG_MATCH, Why
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Keys, Scores, Vectors
from explorer.vectors.cosines import nearest_examples

__all__ = ["DEPTH", "Mode", "Ranked", "Scope", "ranking", "scored", "to_hits"]

DEPTH = 200
"""How many papers each side first retrieves."""

_COSINE_DEPTH = 40  # enough where the score is FAISS's own cosine
_WEAK = 0.2  # of the model's range of cosines


class Ranked(NamedTuple):
    """A paper's place in a ranking, before the paper is read."""

    key: int
    score: float
    vector: Vectors
    features: Mapping[str, float]
    """Each feature times its weight."""
    reasons: tuple[str, ...] = ()
    word_match: float = 0
    """BM25 before it is compared with other papers': 1 for an ordinary paper with each of the query's terms."""

    def rescored(self, score: float) -> "Ranked":
        """With another score, to which the features still add up."""
        if score == self.score or not self.score:
            return self._replace(score=score)
        features = {name: value * score / self.score for name, value in self.features.items()}
        return self._replace(score=score, features=features)


def ranking(view: SearchView, query: Query, scope: Scope, depth: int = DEPTH) -> Iterator[Ranked]:
    """Every paper in scope that can be ranked, best first.

    The search widens in fixed steps as the caller reads on, so a paper's place cannot depend on how many are read.
    """
    if query.words_only:
        scope = replace(scope, mode="keyword", min_similarity=None)
    if scope.mode == "dense" and query.task != "prior" and len(query.vectors) == 1 and not query.steering:
        depth = min(depth, _COSINE_DEPTH)
    without = set(scope.without)
    given, ceiling = without.copy(), np.inf
    while True:
        papers, is_complete = retrieve(view, query, scope, depth)
        ranked = _scored(query, papers, scope.mode, best_first=True)
        wanted = (each for each in ranked if each.key not in without and (each.score > 0 or scope.mode != "keyword"))
        # Yield only the top half: a paper that was not retrieved could outrank the rest.
        for each in _similar_enough(query, islice(wanted, None if is_complete else depth // 2), scope.min_similarity):
            if each.key not in given and given.isdisjoint(view.copies(each.key)):
                given.add(each.key)
                ceiling = min(ceiling, each.score)  # now and then, one outranks a paper of the top half too
                yield each.rescored(ceiling)
        if is_complete:
            return
        depth *= 5


def scored(view: SearchView, query: Query, keys: Keys, mode: Mode = "hybrid") -> list[Ranked]:
    """Any papers, scored against each other, in the order given."""
    return list(_scored(query, Candidates(view, query, keys), mode))


def to_hits(view: SearchView, query: Query, ranked: Iterable[Ranked]) -> list[Hit]:
    """The hits, explained by this query's words and examples."""
    if not (chosen := list(ranked)):
        return []
    importance = {term: query.terms[term] * idf for term, idf in view.keyword.idf(query.terms).items()}
    papers = view.db.papers([each.key for each in chosen])
    rows, cosines = nearest_examples(np.stack([each.vector for each in chosen]), query.vectors)
    unrelated = unrelated_cosine(view)
    hits: list[Hit] = []
    for each, paper, row, cosine in zip(chosen, papers, rows.tolist(), cosines.tolist(), strict=True):
        similarity = min(cosine, 1.0) if each.vector.any() and query.vectors.any() else None
        nearest = query.examples[row] if similarity is not None and len(query.examples) > 1 else None
        is_far = similarity is not None and similarity - unrelated < _WEAK * (1 - unrelated)
        weak = is_far and each.word_match < STRONG_MATCH and not each.reasons
        why = Why(paper, importance, each.features, nearest, each.reasons, each.word_match, weak)
        hits.append(Hit(paper, len(hits) + 1, each.score, similarity, why, index=view.index_name(each.key)))
    return hits


def _scored(query: Query, papers: Candidates, mode: Mode, *, best_first: bool = False) -> Iterator[Ranked]:
    if not len(papers.keys):
        return
    features = _weighted_features(query, papers, mode)
    table = np.column_stack(list(features.values()))
    scores = table.sum(axis=1, dtype=np.float64)
    for row in np.argsort(-scores, kind="stable") if best_first else range(len(scores)):
        key, own = int(papers.keys[row]), dict(zip(features, table[row].tolist(), strict=True))
        reasons = tuple(each.reason(key) for each in (query.authors, query.votes) if key in each.values)
        match = 0.0 if mode == "dense" else float(papers.bm25[row])
        yield Ranked(key, float(scores[row]), papers.vectors[row], own, reasons, match)


def _weighted_features(query: Query, papers: Candidates, mode: Mode) -> dict[str, Scores]:
    weights = {name: weight for name, weight in WEIGHTS[query.task].items() if mode in FEATURES[name].modes}
    with ThreadPoolExecutor(1) as beside:
        if "bm25" in weights:
            papers.start_matching(beside, coverage="coverage" in weights)
        features = {name: weight * feature_values(name, query, papers) for name, weight in weights.items()}
    for name in features:
        if mode == "hybrid" and FEATURES[name].part == "keyword":
            features[name] = with_estimates(features[name], papers.cosines, papers.in_another_language)
    return features


def _similar_enough(query: Query, ranked: Iterable[Ranked], least: float | None) -> Iterable[Ranked]:
    if least is None or not (ranked := list(ranked)):
        return ranked
    similarities = nearest_examples(np.stack([each.vector for each in ranked]), query.vectors)[1]
    return compress(ranked, similarities >= least)
