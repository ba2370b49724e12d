"""Searching the tantivy index: BM25 over each paper's whole text, and exact phrases."""

import math
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Occur, Query

from explorer.storage.derived.keyword_folder import SCHEMA, in_memory, indexed_text, matching_keys, with_keys
from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.selection import Selection
from explorer.text.matching import Phrase
from explorer.vectors.arrays import Keys, Scores

__all__ = ["KeywordIndex", "idf_of", "indexed_text"]

_COST_OF_NAMING = 4
"""Looking a paper up by its key takes as long as reading this many hits."""


class KeywordIndex:
    """One state's terms: the folder, less its stale entries, plus the papers that are newer than it.

    A query is terms with weights, so nothing that a user types is ever syntax.
    """

    def __init__(self, db: Database, folder: tantivy.Index | None) -> None:
        self._db = db
        stale = db.stale_keys("words") if folder else np.empty(0, np.int64)
        self._current = Selection.all_but(stale, db.last_key())
        """The folder's entries that hold in this state. A writer may already have added later ones."""
        self._searcher = (folder or in_memory(db, db.keys())).searcher()
        self._newer = in_memory(db, stale).searcher() if len(stale) else None
        self._parts = [self._searcher, self._newer] if self._newer else [self._searcher]

    @property
    def paper_count(self) -> int:
        return sum(part.num_docs for part in self._parts)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many papers have each of those terms that occur. A removed paper may be counted for a while."""
        return _frequencies(terms, self._parts)

    def idf(self, terms: Iterable[str]) -> dict[str, float]:
        """The IDF of each of those terms that occur."""
        return _idf(terms, self._parts)

    def containing(self, text: str) -> Keys:
        """The papers whose title or abstract has a word or phrase.

        The index narrows them down, and their text decides. Indexing every word and its place would double the time
        and space that the keyword index takes.
        """
        phrase = Phrase(text)
        query = _all_of([Query.all_query(), *(_any_of(map(_term, group)) for group in phrase.required_terms())])
        keys = matching_keys(self._searcher, query)
        keys = np.concatenate(
            [keys[self._current.holds(keys)], *(matching_keys(part, query) for part in self._parts[1:])]
        )
        texts = (each for chunk in chunks(np.sort(keys), 5_000) for each in self._db.texts(chunk).items())
        return np.array([key for key, parts in texts if any(map(phrase.occurs_in, parts))], dtype=np.int64)

    def search(
        self, weights: Mapping[str, float], k: int, *, among: Selection | None = None, quick: bool = False
    ) -> tuple[Keys, Scores]:
        """The k best matches, best first; fewer only if there are no more.

        With `quick`, the papers are chosen without the commonest terms, and then scored with all. So the scores are
        true, but the end of the list may lack a paper that belongs there.
        """
        if quick and len(telling := self._telling(weights)) < len(weights):
            keys, _ = self._search(telling, k, among)
            if len(keys) == k:
                return self._best_of(weights, keys, k)
        return self._search(weights, k, among)

    def score(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        """BM25 for each of the papers: 0 where no term matches."""
        return _in_order_of(keys, *self._best_of(weights, keys, len(keys)))

    def holds(self, terms: Sequence[str], keys: Keys) -> NDArray[np.bool_]:
        """Which of up to 24 terms each of the papers has: a row for each paper, and a column for each term."""
        bits = 2 ** np.arange(len(terms))  # a paper's score is then the sum of its terms' bits
        clauses = [Query.const_score_query(_term(term), bit) for term, bit in zip(terms, bits.tolist(), strict=True)]
        found, sums = _top(self._searcher, _summed(clauses, keys[self._current.holds(keys)]), len(keys))
        total = _in_order_of(keys, found, sums)
        if self._newer:
            total += _in_order_of(keys, *_top(self._newer, _summed(clauses, keys), len(keys)))
        return (total.astype(np.int64)[:, None] & bits) > 0

    def _telling(self, weights: Mapping[str, float]) -> dict[str, float]:
        """Without the terms that cost the most to read for what they add to a score: a seventh of it, all together."""
        papers, counts = self.paper_count, self.frequencies(weights)
        worth = {term: weights[term] * idf_of(count, papers) for term, count in counts.items()}
        spare, kept = sum(worth.values()) / 7, dict(weights)
        for term in sorted(worth, key=lambda term: worth[term] / counts[term]):
            if counts[term] > papers / 50 and worth[term] <= spare:
                spare -= worth[term]
                del kept[term]
        return kept

    def _search(self, weights: Mapping[str, float], k: int, among: Selection | None) -> tuple[Keys, Scores]:
        """Under a filter, either read on until k papers that pass have come by, or name them all to tantivy."""
        limit = math.ceil(1.5 * k * max(1, self._searcher.num_docs / max(len(among.keys), 1))) if among else k
        while True:
            if among and _COST_OF_NAMING * len(among.keys) <= limit:
                return self._best_of(weights, among.keys, k)
            keys, scores, complete = self._best(weights, limit)
            if among:
                passing = among.holds(keys)
                keys, scores = keys[passing], scores[passing]
            if len(keys) >= k or complete:
                return keys[:k], scores[:k]
            limit = math.ceil(limit * min(8, 1.5 * k / max(len(keys), 1)))

    def _best(self, weights: Mapping[str, float], limit: int) -> tuple[Keys, Scores, bool]:
        """The folder's best, with the newer papers that match as well as those; and whether there are no more."""
        keys, scores = _top(self._searcher, _any_of(_weighted(weights)), limit)
        complete = len(keys) < limit
        floor = -np.inf if complete or not len(keys) else scores[-1]
        current = self._current.holds(keys)
        keys, scores = keys[current], scores[current]
        if self._newer:
            more, theirs = _top(self._newer, _any_of(self._for_newer(weights)), self._newer.num_docs)
            keys, scores = _merged(keys, scores, more[theirs >= floor], theirs[theirs >= floor])
        return keys, scores, complete

    def _best_of(self, weights: Mapping[str, float], chosen: Keys, k: int) -> tuple[Keys, Scores]:
        """The k best matches among a few papers."""
        keys, scores = _top(self._searcher, _summed(_weighted(weights), chosen[self._current.holds(chosen)]), k)
        if self._newer:
            keys, scores = _merged(keys, scores, *_top(self._newer, _summed(self._for_newer(weights), chosen), k))
        return keys[scores > 0][:k], scores[scores > 0][:k]

    def _for_newer(self, weights: Mapping[str, float]) -> list[Query]:
        """The newer papers are too few to tell how rare a term is, so the weights make up the difference."""
        overall, own = self.idf(weights), _idf(weights, self._parts[1:])
        return _weighted({term: weights[term] * overall[term] / own[term] for term in own})


def idf_of(frequency: int, paper_count: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (paper_count - frequency + 0.5) / (frequency + 0.5))


def _frequencies(terms: Iterable[str], parts: list[tantivy.Searcher]) -> dict[str, int]:
    total = sum(part.num_docs for part in parts)
    counts = ((term, min(sum(part.doc_freq("terms", term) for part in parts), total)) for term in terms)
    return {term: count for term, count in counts if count}


def _idf(terms: Iterable[str], parts: list[tantivy.Searcher]) -> dict[str, float]:
    total = sum(part.num_docs for part in parts)
    return {term: idf_of(count, total) for term, count in _frequencies(terms, parts).items()}


def _top(searcher: tantivy.Searcher, query: Query, limit: int) -> tuple[Keys, Scores]:
    hits = searcher.search(query, max(1, min(limit, searcher.num_docs)), count=False).hits
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return np.array(keys, dtype=np.int64), np.array([score for score, _ in hits], dtype=np.float32)


def _merged(keys: Keys, scores: Scores, more: Keys, theirs: Scores) -> tuple[Keys, Scores]:
    keys, scores = np.append(keys, more), np.append(scores, theirs)
    order = np.argsort(-scores, kind="stable")
    return keys[order], scores[order]


def _in_order_of(keys: Keys, found: Keys, scores: Scores) -> Scores:
    by_key = dict(zip(found.tolist(), scores.tolist(), strict=True))
    return np.array([by_key.get(key, 0) for key in keys.tolist()], dtype=np.float32)


def _term(term: str) -> Query:
    return Query.term_query(SCHEMA, "terms", term, "freq")


def _weighted(weights: Mapping[str, float]) -> list[Query]:
    return [Query.boost_query(_term(term), weight) for term, weight in weights.items()]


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
