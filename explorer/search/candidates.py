"""What is known about the papers to be scored. Each fact is read from the index when a feature first asks for it."""

from collections.abc import Mapping
from concurrent.futures import Executor, Future
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.search.background import unrelated_cosine
from explorer.search.language_gap import in_another_language
from explorer.search.query import Query, idf_or_highest
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Keys, Scores, Vectors
from explorer.vectors.cosines import affinity


class Candidates:
    """Any papers, set against one query. Every array has a row for each of the `keys`."""

    def __init__(self, view: SearchView, query: Query, keys: Keys, *, known_bm25: Mapping[int, float] = {}) -> None:
        self._view, self._query, self.keys, self._known_bm25 = view, query, keys, known_bm25
        self._bm25: Future[Scores] | None = None
        self._coverage: Future[Scores] | None = None

    def start_matching(self, beside: Executor, *, coverage: bool) -> None:
        """Have tantivy work out `bm25`, and `coverage` if it is wanted, while this thread reads the database."""
        self._bm25 = beside.submit(self._match_terms)
        self._coverage = beside.submit(self._match_subjects) if coverage else None

    @cached_property
    def cosine_range(self) -> float:
        """From the model's cosine for unrelated texts up to 1. Some models put all texts close together."""
        return 1 - unrelated_cosine(self._view)

    @cached_property
    def vectors(self) -> Vectors:
        """Zeros for a paper that waits for its vector."""
        return self._view.db.vectors(self.keys)

    @cached_property
    def cosines(self) -> Scores:
        """To the query's vector, or the mean over its three nearest; and the same for any steering, weighted."""
        steered = sum(each.weight * affinity(self.vectors, each.vectors) for each in self._query.steering)
        return affinity(self.vectors, self._query.vectors) + steered

    @cached_property
    def bm25(self) -> Scores:
        """1 for an ordinary paper with each of the query's terms once."""
        return self._bm25.result() if self._bm25 else self._match_terms()

    @cached_property
    def first_scores(self) -> Scores:
        """A rough score, which chooses the best hits for the features that learn from them."""
        return self.cosines / np.float32(self.cosine_range) + np.float32(0.65) * self.bm25

    def best(self, count: int) -> NDArray[np.intp]:
        """The rows with the highest first scores."""
        return np.argsort(-self.first_scores, kind="stable")[:count]

    @cached_property
    def coverage(self) -> Scores:
        """The share of the query's subjects that each paper has. A rarer one counts for more."""
        return self._coverage.result() if self._coverage else self._match_subjects()

    @cached_property
    def in_another_language(self) -> NDArray[np.bool_]:
        """Which papers cannot be expected to have the query's words."""
        return in_another_language(self._view, self.keys, query_is_english=self._query.is_english)

    @cached_property
    def times_cited(self) -> NDArray[np.int64]:
        db = self._view.db
        return db.times_cited(self.keys) if db.has_references() else np.zeros(len(self.keys), np.int64)

    def titles(self, rows: NDArray[np.intp] | slice) -> list[str]:
        texts = self._view.db.texts(self.keys[rows])
        return [texts[key][0] for key in self.keys[rows].tolist()]

    def _match_terms(self) -> Scores:
        scores = np.array([self._known_bm25.get(key, 0) for key in self.keys.tolist()], np.float32)
        if self._query.terms and not scores.all():
            scores[scores == 0] = self._view.keyword.score(self._query.terms, self.keys[scores == 0])
        return scores

    def _match_subjects(self) -> Scores:
        weights = {term: idf**1.5 for term, idf in idf_or_highest(self._view.keyword, self._query.subjects).items()}
        return self._view.keyword.coverage(weights, self.keys) / np.float32(sum(weights.values()) or 1)
