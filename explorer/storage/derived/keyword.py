"""Searching the tantivy index: BM25 over each paper's whole text, and exact phrases."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Occur, Query

from explorer.storage.derived.keyword_folder import SCHEMA, in_memory, indexed_text, matching_keys
from explorer.storage.sql.database import Database
from explorer.storage.sql.selection import Selection
from explorer.text.terms import acronym_terms, number_forms, words_of
from explorer.vectors.arrays import Keys, Scores

__all__ = ["KeywordIndex", "indexed_text"]


class KeywordIndex:
    """One state's terms: the folder, less its stale entries, plus the papers that are newer than it.

    A query is terms with weights, so nothing that a user types is ever syntax.
    """

    def __init__(self, db: Database, folder: tantivy.Index | None) -> None:
        self._stale = db.stale_keys("words") if folder else np.empty(0, np.int64)
        self._last_key = db.last_key()
        self._searcher = (folder or in_memory(db, db.keys())).searcher()
        self._newer = in_memory(db, self._stale).searcher() if len(self._stale) else None
        self._parts = [self._searcher, self._newer] if self._newer else [self._searcher]

    @property
    def paper_count(self) -> int:
        return sum(part.num_docs for part in self._parts)

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        """How many papers have each of those terms that occur. A removed paper may be counted for a while."""
        return _frequencies(terms, self._parts)

    @property
    def rarest(self) -> float:
        """The rarity of a term that one paper has."""
        return max(rarity_of(1, self.paper_count), 0.1)

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """The rarity of each of those terms that occur."""
        return _rarity(terms, self._parts)

    def containing(self, phrase: str) -> Keys:
        """The papers whose title or abstract has a word or phrase, in no particular order."""
        query = _phrase(phrase)
        keys = matching_keys(self._searcher, query)
        keys = keys[self._is_current(keys)]
        return np.append(keys, matching_keys(self._newer, query)) if self._newer else keys

    def search(self, weights: Mapping[str, float], k: int, *, among: Selection | None = None) -> tuple[Keys, Scores]:
        """The k best matches, best first; fewer only if there are no more."""
        limit = math.ceil(1.3 * k * max(1, self._searcher.num_docs / max(len(among.keys), 1))) if among else k
        while True:
            # Either read on until k papers that pass have come by, or name them all, at three times the cost each.
            if among and 3 * len(among.keys) <= limit:
                query = _restricted(_any_of(weights), among.keys)
                keys, scores, complete = self._best(query, len(among.keys) + 1, weights)
            else:
                keys, scores, complete = self._best(_any_of(weights), limit, weights)
            if among:
                keys, scores = keys[among.holds(keys)], scores[among.holds(keys)]
            if len(keys) >= k or complete:
                return keys[:k], scores[:k]
            limit = math.ceil(limit * min(8, 1.3 * k / max(len(keys), 1)))

    def score(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        """BM25 for each of the papers: 0 where no term matches."""
        found, scores, _ = self._best(_restricted(_any_of(weights), keys), len(keys) + 1, weights)
        by_key = dict(zip(found.tolist(), scores.tolist(), strict=True))
        return np.array([by_key.get(key, 0) for key in keys.tolist()], dtype=np.float32)

    def _best(self, query: Query, limit: int, weights: Mapping[str, float]) -> tuple[Keys, Scores, bool]:
        """The folder's current best, with the newer papers that match as well; and whether there are no more."""
        keys, scores = _top(self._searcher, query, limit)
        complete = len(keys) < limit
        floor = -np.inf if complete or not len(keys) else scores[-1]
        current = self._is_current(keys)
        keys, scores = keys[current], scores[current]
        if self._newer:
            overall, own = self.rarity(weights), _rarity(weights, [self._newer])
            rescaled = {term: weights[term] * overall[term] / own[term] for term in own}
            more, theirs = _top(self._newer, _any_of(rescaled), self._newer.num_docs)
            keys, scores = np.append(keys, more[theirs >= floor]), np.append(scores, theirs[theirs >= floor])
        order = np.argsort(-scores, kind="stable")
        return keys[order], scores[order], complete

    def _is_current(self, keys: Keys) -> NDArray[np.bool_]:
        """Which of the folder's entries hold in this state. A writer may already have added later ones."""
        return ~np.isin(keys, self._stale) & (keys <= self._last_key)


def rarity_of(frequency: int, paper_count: int) -> float:
    """BM25's inverse document frequency."""
    return math.log(1 + (paper_count - frequency + 0.5) / (frequency + 0.5))


def _frequencies(terms: Iterable[str], parts: list[tantivy.Searcher]) -> dict[str, int]:
    total = sum(part.num_docs for part in parts)
    counts = ((term, min(sum(part.doc_freq("terms", term) for part in parts), total)) for term in terms)
    return {term: count for term, count in counts if count}


def _rarity(terms: Iterable[str], parts: list[tantivy.Searcher]) -> dict[str, float]:
    total = sum(part.num_docs for part in parts)
    return {term: rarity_of(count, total) for term, count in _frequencies(terms, parts).items()}


def _phrase(text: str) -> Query:
    """The words in a row, with the last in the singular or plural. "WHO" must be in capitals, as it was typed."""
    *first, last = words_of(text) or [""]
    forms = [
        Query.phrase_query(SCHEMA, "words", [*first, form]) if first else Query.term_query(SCHEMA, "words", form)
        for form in number_forms(last)
    ]
    acronyms = [Query.term_query(SCHEMA, "terms", term, "basic") for term in acronym_terms(text)]
    any_form = Query.boolean_query([(Occur.Should, form) for form in forms])
    return Query.boolean_query([(Occur.Must, each) for each in (any_form, *acronyms)])


def _top(searcher: tantivy.Searcher, query: Query, limit: int) -> tuple[Keys, Scores]:
    hits = searcher.search(query, max(1, min(limit, searcher.num_docs)), count=False).hits
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return np.array(keys, dtype=np.int64), np.array([score for score, _ in hits], dtype=np.float32)


def _any_of(weights: Mapping[str, float]) -> Query:
    terms = (
        Query.boost_query(Query.term_query(SCHEMA, "terms", term, "freq"), weight) for term, weight in weights.items()
    )
    return Query.boolean_query([(Occur.Should, term) for term in terms])


def _restricted(query: Query, keys: Keys) -> Query:
    # For scattered keys, term_set_query takes four times as long.
    each = [(Occur.Should, Query.term_query(SCHEMA, "key", key, "basic")) for key in keys.tolist()]
    chosen = Query.const_score_query(Query.boolean_query(each), 0)
    return Query.boolean_query([(Occur.Must, chosen), (Occur.Must, query)])
