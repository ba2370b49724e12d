"""What is known about the papers to be scored. Each fact is read from the index when a feature first asks for it."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from explorer.search.background import unrelated_cosine
from explorer.search.language_gap import in_another_language
from explorer.search.query import Query, idf_or_highest
from explorer.storage.searchable import SearchView
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Keys, Scores, Vectors
from explorer.vectors.cosines import affinity


class Candidates:
    """Any papers, set against one query. Every array has a row for each of the `keys`."""

    def __init__(self, view: SearchView, query: Query, keys: Keys, *, known_bm25: Mapping[int, float] = {}) -> None:
        self._view, self._query, self.keys, self._known_bm25 = view, query, keys, known_bm25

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
        scores = np.array([self._known_bm25.get(key, 0) for key in self.keys.tolist()], np.float32)
        if self._query.terms and not scores.all():
            scores[scores == 0] = self._view.keyword.score(self._query.terms, self.keys[scores == 0])
        return scores

    @cached_property
    def coverage(self) -> Scores:
        """The share of the query's subjects that each paper has. A rarer one counts for more."""
        idf = idf_or_highest(self._view.keyword, self._query.subjects)
        total = sum(each**1.5 for each in idf.values())
        return self._view.keyword.coverage({term: each**1.5 / total for term, each in idf.items()}, self.keys)

    @cached_property
    def in_another_language(self) -> NDArray[np.bool_]:
        """Which papers cannot be expected to have the query's words."""
        return in_another_language(self._view, self.keys, query_is_english=self._query.is_english)

    @cached_property
    def title_terms(self) -> Sequence[set[str]]:
        texts = self._view.db.texts(self.keys)
        return [set(terms_of(texts[key][0])) for key in self.keys.tolist()]

    @cached_property
    def times_cited(self) -> NDArray[np.int64]:
        """Within the index. It is counted only for the papers that have votes, and is 0 for the rest."""
        voted = np.isin(self.keys, list(self._query.votes.values))
        counts = np.zeros(len(self.keys), np.int64)
        counts[voted] = self._view.db.times_cited(self.keys[voted])
        return counts
