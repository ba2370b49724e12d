"""Searching the tantivy index: BM25 over each paper's whole text, and exact phrases."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Self

import numpy as np
import tantivy
from tantivy import Occur, Query

from explorer.storage.derived.keyword_folder import SCHEMA, in_memory, indexed_text, matching_keys, with_keys
from explorer.storage.sql.database import Database
from explorer.storage.sql.selection import Selection
from explorer.text.matching import phrase_forms
from explorer.text.terms import acronym_terms
from explorer.vectors.arrays import Keys, Scores

__all__ = ["KeywordIndex", "idf_of", "indexed_text"]

_COST_OF_NAMING = 4
"""Looking a paper up by its key takes as long as reading this many hits."""
_MARGIN = 1.5  # times as many hits as should hold enough papers that pass
_NO_KEYS = np.empty(0, np.int64)


@dataclass(frozen=True)
class Segment:
    """One tantivy index, which scores by its own statistics. It takes and gives keys as `own key * step + offset`."""

    searcher: tantivy.Searcher
    current: Selection
    """The entries that hold in this state, by their own keys. A writer may already have added later ones."""
    step: int = 1
    offset: int = 0

    def frequency(self, term: str) -> int:
        return min(self.searcher.doc_freq("terms", term), self.searcher.num_docs)  # it counts removed papers too

    def matching(self, query: Query) -> Keys:
        own = matching_keys(self.searcher, query)
        return own[self.current.holds(own)] * self.step + self.offset

    def best(self, clauses: list[Query], k: int, among: Selection | None) -> tuple[Keys, Scores]:
        """Under a filter, either read on until k papers that pass have come by, or name them all to tantivy."""
        passing = max(len(among.keys) / self.step, 1) if among else math.inf
        limit = math.ceil(_MARGIN * k * max(1, self.searcher.num_docs / passing)) if among else k
        while not among or _COST_OF_NAMING * passing > limit:
            own, scores = _top(self.searcher, _any_of(clauses), limit)
            keys = own * self.step + self.offset
            kept = self.current.holds(own) & (among.holds(keys) if among else True)
            if kept.sum() >= k or len(own) < limit:
                return keys[kept][:k], scores[kept][:k]
            limit = math.ceil(limit * min(8, _MARGIN * k / max(kept.sum(), 1)))
        return self.best_of(clauses, k, among.keys)

    def best_of(self, clauses: list[Query], k: int, chosen: Keys) -> tuple[Keys, Scores]:
        """The k best matches among a few papers."""
        own = chosen[chosen % self.step == self.offset] // self.step
        own, scores = _top(self.searcher, _summed(clauses, own[self.current.holds(own)]), k)
        return own[scores > 0] * self.step + self.offset, scores[scores > 0]


class KeywordIndex:
    """BM25 over segments, nearly as one index would give it: a term's IDF is that of all the segments together.

    A query is terms with weights, so nothing that a user types is ever syntax.
    """

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = segments
        self.paper_count: int = sum(each.searcher.num_docs for each in segments)
        self._frequencies = lru_cache(50_000)(lambda term: [each.frequency(term) for each in segments])

    @classmethod
    def of(cls, db: Database, folder: tantivy.Index | None) -> Self:
        """One state's terms: the folder, less its stale entries, plus the papers that are newer than it."""
        stale, last = db.stale_keys("words") if folder else _NO_KEYS, db.last_key()
        segments = [Segment((folder or in_memory(db, db.keys())).searcher(), Selection.all_but(stale, last))]
        if len(stale):
            segments.append(Segment(in_memory(db, stale).searcher(), Selection.all_but(_NO_KEYS, last)))
        return cls(segments)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many papers have each of those terms that occur. A removed paper may be counted for a while."""
        return {term: count for term in terms if (count := sum(self._frequencies(term)))}

    def idf(self, terms: Iterable[str]) -> dict[str, float]:
        """The IDF of each of those terms that occur."""
        return {term: idf_of(count, self.paper_count) for term, count in self.frequencies(terms).items()}

    def having(self, terms: Iterable[str]) -> Keys:
        """The papers that have all of these terms, in the order of their keys."""
        return self._matching(map(_term, terms))

    def containing(self, text: str) -> Keys:
        """The papers whose title or abstract has a word or phrase. An acronym's term tells WHO from "who"."""
        return self._matching([_any_of(map(_phrase, phrase_forms(text))), *map(_term, acronym_terms(text))])

    def search(
        self, weights: Mapping[str, float], k: int, *, among: Selection | None = None, quick: bool = False
    ) -> tuple[Keys, Scores]:
        """The k best matches, best first; fewer only if there are no more.

        With `quick`, the papers are chosen without the commonest terms, and then scored with all. So the scores are
        true, but the end of the list may lack a paper that belongs there.
        """
        share = len(among.keys) / max(self.paper_count, 1) if among else 1
        are_named = among and _COST_OF_NAMING * len(among.keys) * share <= _MARGIN * k  # then every term is cheap
        if quick and not are_named and len(rare := self._without_common_terms(weights)) < len(weights):
            keys, _ = self.search(rare, k, among=among)
            if len(keys) == k:
                return _merged([(keys, self.score(weights, keys))], k)
        return _merged((segment.best(clauses, k, among) for segment, clauses in self._clauses(weights)), k)

    def score(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        """BM25 for each of the papers: 0 where no term matches."""
        return _scores_of(keys, self._clauses(weights))

    def coverage(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        """For each of the papers, the sum of the weights of the terms that it has."""
        clauses = [Query.const_score_query(_term(term), weight) for term, weight in weights.items()]
        return _scores_of(keys, ((segment, clauses) for segment in self.segments))

    def _matching(self, clauses: Iterable[Query]) -> Keys:
        query = _all_of([Query.all_query(), *clauses])
        return np.sort(np.concatenate([segment.matching(query) for segment in self.segments]))

    def _clauses(self, weights: Mapping[str, float]) -> Iterator[tuple[Segment, list[Query]]]:
        """For each segment, the terms with boosts that replace the IDF which it will apply with the overall one."""
        overall = self.idf(weights)
        for number, segment in enumerate(self.segments):
            size, counts = segment.searcher.num_docs, {term: self._frequencies(term)[number] for term in overall}
            boosts = {term: weights[term] * overall[term] / idf_of(n, size) for term, n in counts.items() if n}
            yield segment, [Query.boost_query(_term(term), boost) for term, boost in boosts.items()]

    def _without_common_terms(self, weights: Mapping[str, float]) -> dict[str, float]:
        """Without the terms that cost the most to read for what they add to a score.

        Together they add a tenth of it for seven terms, and two fifths for a paper's hundred, which overlap more.
        """
        counts = self.frequencies(weights)
        worth = {term: weights[term] * idf for term, idf in self.idf(weights).items()}
        spare, kept = sum(worth.values()) * len(worth) / (2 * len(worth) + 56), dict(weights)
        for term in sorted(worth, key=lambda term: worth[term] / counts[term]):
            if counts[term] > self.paper_count / 50 and worth[term] <= spare:
                spare -= worth[term]
                del kept[term]
        return kept


def idf_of(frequency: int, paper_count: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (paper_count - frequency + 0.5) / (frequency + 0.5))


def _top(searcher: tantivy.Searcher, query: Query, limit: int) -> tuple[Keys, Scores]:
    hits = searcher.search(query, max(1, min(limit, searcher.num_docs)), count=False).hits
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return np.array(keys, dtype=np.int64), np.array([score for score, _ in hits], dtype=np.float32)


def _merged(lists: Iterable[tuple[Keys, Scores]], k: int) -> tuple[Keys, Scores]:
    keys, scores = map(np.concatenate, zip(*lists, strict=True))
    best = np.argsort(-scores, kind="stable")[:k]
    return keys[best], scores[best]


def _scores_of(keys: Keys, queries: Iterable[tuple[Segment, list[Query]]]) -> Scores:
    found, scores = _merged((segment.best_of(clauses, len(keys), keys) for segment, clauses in queries), len(keys))
    by_key = dict(zip(found.tolist(), scores.tolist(), strict=True))
    return np.array([by_key.get(key, 0) for key in keys.tolist()], dtype=np.float32)


def _term(term: str) -> Query:
    return Query.term_query(SCHEMA, "terms", term, "freq")


def _phrase(words: list[str]) -> Query:
    return (
        Query.phrase_query(SCHEMA, "words", [*words])
        if len(words) > 1
        else Query.term_query(SCHEMA, "words", words[0], "basic")
    )


def _any_of(clauses: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Should, clause) for clause in clauses])


def _all_of(clauses: Iterable[Query]) -> Query:
    return Query.boolean_query([(Occur.Must, clause) for clause in clauses])


def _summed(clauses: list[Query], keys: Keys) -> Query:
    """Matches just these papers, each with the sum of its scores for the clauses.

    With the clauses in one union, tantivy would score every paper that has any term. With each in an optional clause
    of its own, it skips from one chosen paper to the next, which is ten times as fast in a large index.
    """
    every = Query.const_score_query(Query.all_query(), 0)
    optional = (Query.boolean_query([(Occur.Must, every), (Occur.Should, clause)]) for clause in clauses)
    return _all_of([Query.const_score_query(with_keys(keys), 0), *optional])
