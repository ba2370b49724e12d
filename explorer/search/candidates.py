"""The papers that are worth scoring: the best from FAISS and the best from tantivy, each scored on both sides."""

from collections.abc import Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from explorer.search.background import unrelated_cosine
from explorer.search.query import Query
from explorer.storage.sql.selection import Selection
from explorer.storage.store import View
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Keys, Scores, Vectors, unit
from explorer.vectors.cosines import MOST_AT_ONCE

Mode = Literal["hybrid", "dense", "keyword"]

_EXAMPLES_SEARCHED = 30
_LARGE = 100_000  # papers
_NARROW = 0.1  # the share of them that a filter passes
_MANY_TERMS = 20
_ROUGHNESS = 0.02  # the error of the cosines from an approximate index
_TOGETHER_WEIGHT = 0.85
_TOGETHER_POWER = 6  # so steep that a paper which lacks one rare word gets almost none of the reward
_TITLE_WEIGHT = 0.25
_NO_KEYS = np.empty(0, np.int64)


@dataclass(frozen=True)
class Scope:
    """How to search, and among which papers."""

    mode: Mode = "hybrid"
    among: Selection | None = None
    without: Collection[int] = ()
    exact: bool = False
    min_similarity: float | None = None


class Candidates:
    """A growing set of papers, with their vectors and keyword scores. It includes those of `scope.without`."""

    def __init__(self, view: View, query: Query, scope: Scope) -> None:
        self.view, self.query, self.scope = view, query, scope
        self.unrelated = unrelated_cosine(view) if scope.mode == "hybrid" else 0
        """In hybrid mode, the model's cosine for unrelated texts. The keyword part is scaled to the range above it."""
        self.keys = _NO_KEYS
        self.vectors = view.db.vectors([])
        self.keyword: Scores = np.empty(0, np.float32)
        self._matches: dict[int, float] = {}
        # The last papers of each side's list, which no paper outside it is expected to beat. None: there are no more.
        self._last_near: Keys | None = None
        self._last_matching: Keys | None = None

    @property
    def dense(self) -> Scores:
        return np.zeros_like(self.keyword) if self.scope.mode == "keyword" else self.query.closeness(self.vectors)

    @property
    def allowed(self) -> NDArray[np.bool_]:
        """Which candidates may be hits."""
        return ~np.isin(self.keys, list(set(self.scope.without)), assume_unique=True)

    @property
    def complete(self) -> bool:
        """Whether no other paper could be a hit."""
        all_near, all_matching = self._last_near is None, self._last_matching is None
        if self.scope.min_similarity is None:
            return all_near and all_matching  # a paper that waits for its vector is found by its words
        return all_near or (self.scope.mode == "keyword" and all_matching)

    def best_outside(self, dense: Scores) -> float:
        """The most that a paper which is no candidate is expected to score: just below the last on both sides."""
        sides = (dense, self._last_near), (self.keyword, self._last_matching)
        ends = (scores[np.isin(self.keys, last, assume_unique=True)] for scores, last in sides if last is not None)
        return sum(float(end.max()) for end in ends)

    def top_scores(self) -> tuple[float, float]:
        """The best hit's score and a good hit's, both counted from that of an unrelated paper.

        The good one is the third: the best may be far ahead of all others, as when the query is a paper's abstract.
        """
        scores = (self.dense + self.keyword - self.unrelated_score)[self.allowed]
        top = np.sort(scores)[-3:].clip(min=0.01).tolist() or [0.01]
        return top[-1], max(top[0], top[-1] / 3)

    @property
    def unrelated_score(self) -> float:
        return self.unrelated * (1 + sum(each.weight for each in self.query.steering))

    def widen(self, depth: int, *, quick: bool = False) -> None:
        """Add each side's best `depth` papers. `quick` may miss a few of them in a large index."""
        with ThreadPoolExecutor(1) as beside:  # tantivy and FAISS both release the interpreter's lock
            matching = beside.submit(self._matching, depth, quick)
            near = self._nearest(depth, quick)
        self.add([*near, *matching.result()])

    def redirect(self, query: Query, depth: int) -> None:
        """Go on with a query that has other vectors but the same terms."""
        self.query = query
        self.add(self._nearest(depth, quick=True))  # the first search has found most of them

    def add(self, keys: Iterable[int]) -> None:
        new = np.array(sorted(set(keys).difference(self.keys.tolist())), np.int64)
        if len(new):
            with ThreadPoolExecutor(1) as beside:
                scoring = beside.submit(self._keyword_scores, new)
                vectors = self.view.db.vectors(new)
            scores = scoring.result()
            if self.query.mentions_titles:
                scores[scores > 0] += _TITLE_WEIGHT * self._shares_of_title(new[scores > 0])
            self.keys, self.vectors = np.append(self.keys, new), np.vstack([self.vectors, vectors])
            self.keyword = np.append(self.keyword, scores * np.float32(1 - self.unrelated))

    def _keyword_scores(self, keys: Keys) -> Scores:
        """It runs in another thread, outside the snapshot, so it must not read the database."""
        if self.scope.mode == "dense":
            return np.zeros(len(keys), np.float32)
        scores = np.array([self._matches.get(key, 0) for key in keys.tolist()], np.float32)
        have_all_matches = self._matches and self._last_matching is None
        if not have_all_matches and not scores.all():
            scores[scores == 0] = self.view.keyword.score(self.query.terms, keys[scores == 0])
        if (terms := self.query.wanted_together) and scores.any():
            rarity = self.view.keyword.rarity(terms)
            weights = np.array([rarity[term] ** 1.5 for term in terms])
            held = self.view.keyword.holds(terms, keys[scores > 0])
            scores[scores > 0] += _TOGETHER_WEIGHT * (held @ weights / weights.sum()) ** _TOGETHER_POWER
        return scores

    def _shares_of_title(self, keys: Keys) -> Scores:
        texts = self.view.db.texts(keys)
        titles = (set(terms_of(texts[key][0])) for key in keys.tolist())
        return np.array([sum(term in self.query.terms for term in title) / (len(title) or 1) for title in titles])

    def _matching(self, depth: int, quick: bool) -> list[int]:
        if self.scope.mode == "dense":
            return []
        terms, among, papers = self.query.terms, self.scope.among, self.view.keyword.paper_count
        may_hurry = papers > _LARGE and self.scope.mode == "hybrid" and not self.scope.exact
        share = len(among.keys) / papers if among and may_hurry else 1
        if share < _NARROW:  # each match is costly to find, and the best hits are among the first few
            depth = int(depth * max(share / _NARROW / 2, 0.25))
        quick = may_hurry and (quick or share < _NARROW or len(terms) > _MANY_TERMS)
        wanted = depth + len(self.scope.without)
        keys, scores = self.view.keyword.search(terms, wanted, among=among, quick=quick)
        self._matches = dict(zip(keys.tolist(), scores.tolist(), strict=True))
        self._last_matching = keys[-depth // 10 :] if len(keys) == wanted else None
        return list(self._matches)

    def _nearest(self, depth: int, quick: bool) -> set[int]:
        query, least = self.query, self.scope.min_similarity
        if self.scope.mode == "keyword" and least is None:
            return set()
        wanted = depth + len(self.scope.without)
        aim = query.vectors.mean(axis=0) + sum(each.weight * each.vectors.mean(axis=0) for each in query.steering)
        keys = self._search(unit(aim)[None], wanted, quick)[0][0]
        self._last_near = keys[-depth // 10 :] if keys[-1] >= 0 else None
        found = set(keys.tolist())
        if least is not None:
            similar, are_all = self._as_similar_as(least, wanted)
            found |= similar
            self._last_near = None if are_all else self._last_near
        elif len(query.vectors) > 1:  # a paper near one example may be far from their middle
            step = -(-len(query.vectors) // _EXAMPLES_SEARCHED)
            found.update(self._search(query.vectors[::step], wanted // 10)[0].ravel().tolist())
        return found - {-1}

    def _as_similar_as(self, least: float, most: int) -> tuple[set[int], bool]:
        """Up to `most` papers that are this similar to each example, and whether those are all."""
        found: set[int] = set()
        are_all, step = True, max(1, MOST_AT_ONCE // most)
        for start in range(0, len(self.query.vectors), step):
            keys, cosines = self._search(self.query.vectors[start : start + step], most)
            similar = cosines >= least - _ROUGHNESS
            found.update(keys[similar].tolist())
            are_all &= not similar[:, -1].any()
        return found, are_all

    def _search(self, vectors: Vectors, k: int, quick: bool = False) -> tuple[Keys, Scores]:
        return self.view.dense.search(vectors, k, among=self.scope.among, exact=self.scope.exact, quick=quick)
