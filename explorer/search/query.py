"""What a search is for. A text, some papers, a draft and a vector all become one kind of `Query`."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Literal

import numpy as np

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.storage.derived.keyword import KeywordIndex, idf_of, indexed_text
from explorer.text.markup import clean
from explorer.text.terms import terms_of, words_of
from explorer.text.wordlists import BREAKS
from explorer.vectors.arrays import Vectors, unit

MAX_QUERY_CHARACTERS = 200_000

_TEXT_TERMS = 100
_PAPER_TERMS = 300

Task = Literal["text", "examples", "prior", "draft", "people"]


@dataclass(frozen=True)
class Steering:
    """Closeness to these vectors adds to the score or, with a negative weight, takes from it."""

    vectors: Vectors
    weight: float


@dataclass(frozen=True)
class Evidence:
    """A number for certain papers, by key. They are always candidates, and `reason` explains the number for one."""

    values: Mapping[int, float] = field(default_factory=dict)
    reason: Callable[[int], str] = str


@dataclass(frozen=True)
class Query:
    task: Task
    """The row of weights that scores it."""
    get_vectors: Callable[[], Vectors]
    """A function, so that a text can be embedded while tantivy is already searching for its terms."""
    terms: Mapping[str, float] = field(default_factory=dict)
    """Weighted so that BM25 comes out near the scale of a cosine."""
    subjects: Sequence[str] = ()
    """A typed text's terms, less those of words such as "making" and "used", which name no subject."""
    examples: Sequence[str] = ()
    """The examples' ids."""
    steering: Sequence[Steering] = ()
    authors: Evidence = Evidence()
    votes: Evidence = Evidence()
    is_english: bool = True
    words_only: bool = False
    """Whether the index's vectors cannot be compared with a text's. The query's vectors are then zeros."""

    @property
    def vectors(self) -> Vectors:
        """The text's vector, or one for each example or passage."""
        return self.get_vectors()


def query_text(text: str) -> str:
    """A query's words, cleaned as papers' are."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InvalidArgument(
            f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters. For a whole draft, use `related`."
        )
    if not (words := clean(text)):
        raise InvalidArgument('The query is empty. Say what you are looking for, as in: search "reward hacking"')
    return words


def as_vector(query: object) -> Vectors | None:
    """The unit vector of a list or array of numbers; None for anything else."""
    if isinstance(query, str | bytes) or not (isinstance(query, Sequence) or hasattr(query, "__array__")):
        return None
    try:
        numbers = np.asarray(query).squeeze()
    except ValueError:  # rows of unequal length
        return None
    if numbers.dtype.kind not in "iuf" or not numbers.ndim:
        return None
    if numbers.ndim > 1 or not np.isfinite(numbers).all() or not numbers.any():
        raise InvalidArgument("A vector to search for must be one row of finite numbers, not all of them zero.")
    return unit(numbers / np.abs(numbers).max())


def text_query(keyword: KeywordIndex, text: str, embed: Callable[[], Vectors]) -> Query:
    """`embed` gives the text's vector as one row. It is called once, when that is first needed."""
    fillers = set(terms_of(" ".join(word for word in words_of(text) if word in BREAKS)))
    subjects = [term for term in dict.fromkeys(terms_of(text)) if term not in fillers][:_TEXT_TERMS]
    return Query("text", cache(embed), text_terms(keyword, text), subjects)


def text_terms(keyword: KeywordIndex, text: str, most: int = _TEXT_TERMS) -> dict[str, float]:
    """A text's strongest terms, weighted so that an ordinary paper with each of them once scores 1."""
    return weighted_terms(keyword, {term: 1 + math.log(n) for term, n in Counter(terms_of(text)).items()}, most)


def weighted_terms(keyword: KeywordIndex, weights: Mapping[str, float], most: int = _TEXT_TERMS) -> dict[str, float]:
    """The same, for terms that come with weights of their own."""
    idf = idf_or_highest(keyword, list(weights))
    return _scaled({term: weight * math.sqrt(idf[term]) for term, weight in weights.items()}, keyword, most)


def paper_query(keyword: KeywordIndex, papers: Sequence[Paper], vectors: Vectors) -> Query:
    # The more examples, the smaller the share of their words that any one paper can have.
    scale = math.sqrt(min(len(papers), 10))
    terms = _scaled(_centroid(keyword, papers), keyword, _PAPER_TERMS)
    ids = [paper.id for paper in papers]
    return Query("examples", lambda: vectors, {term: scale * weight for term, weight in terms.items()}, examples=ids)


def steered(query: Query, other: Query, weight: float) -> Query:
    """Move a query towards another or, with a negative weight, away from it."""
    terms = Counter(query.terms)
    terms.update({term: weight * value for term, value in other.terms.items()})
    return replace(query, terms=dict(+terms), steering=[*query.steering, Steering(other.vectors, weight)])


def _centroid(keyword: KeywordIndex, papers: Sequence[Paper]) -> dict[str, float]:
    """The papers' TF-IDF centroid. Most of the IDF is divided out again, since BM25 multiplies by it."""
    idf: dict[str, float] = {}
    total: dict[str, float] = {}
    for paper in papers:
        counts = Counter(terms_of(indexed_text(paper.title, paper.abstract)))
        idf |= keyword.idf([term for term in counts if term not in idf])
        weights = {term: (1 + math.log(n)) * idf[term] for term, n in counts.items() if term in idf}
        length = math.hypot(*weights.values())
        for term, weight in weights.items():
            total[term] = total.get(term, 0) + weight / length
    return {term: weight / idf[term] ** 0.8 for term, weight in total.items()}


def _scaled(weights: Mapping[str, float], keyword: KeywordIndex, most: int) -> dict[str, float]:
    """The strongest terms that papers have, weighted so that an ordinary paper with each of them once scores 1.

    The scale comes from the query alone, so a weak best match stays weak. A term that no paper has still counts in it.
    """
    known = keyword.frequencies(weights)
    mass = {term: weights[term] * idf for term, idf in idf_or_highest(keyword, list(weights)).items()}
    strongest = heapq.nlargest(most, known, key=lambda term: (mass[term], term))
    total = math.fsum(mass[term] for term in (*strongest, *(mass.keys() - known.keys())))
    return {term: weights[term] / total for term in strongest}


def idf_or_highest(keyword: KeywordIndex, terms: Sequence[str]) -> dict[str, float]:
    """Each term's IDF. A term that no paper has counts as if one had it."""
    return dict.fromkeys(terms, idf_of(1, max(keyword.paper_count, 1))) | keyword.idf(terms)
