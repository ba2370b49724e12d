"""What a search is for, as vectors and weighted terms. Text, papers and steering all become one kind of query."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.storage.derived.keyword import KeywordIndex, indexed_text
from explorer.text.markup import clean
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Scores, Vectors

MAX_QUERY_CHARACTERS = 200_000

_TEXT_TERMS = 100
_TEXT_KEYWORD_WEIGHT = 0.6
_TEXT_FEEDBACK = 0.5
_PAPER_TERMS = 300
_PAPER_KEYWORD_WEIGHT = 0.55


@dataclass(frozen=True)
class Pull:
    """Steering: closeness to these vectors adds to the score, or with a negative weight takes from it."""

    vectors: Vectors
    weight: float


@dataclass(frozen=True)
class Query:
    vectors: Vectors
    """The text's vector, or one for each example."""
    terms: Mapping[str, float]
    """Weighted so that BM25 comes out on the scale of a cosine."""
    names: Sequence[str] = ()
    """The examples' ids."""
    pulls: Sequence[Pull] = ()
    feedback: float = 0
    """In hybrid mode, the weight of a pull towards the best hits."""

    def closeness(self, vectors: Vectors) -> Scores:
        """The dense side of the score."""
        return affinity(vectors, self.vectors) + sum(
            pull.weight * affinity(vectors, pull.vectors) for pull in self.pulls
        )


def cosines(vectors: Vectors, others: Vectors) -> Scores:
    # Summed in double precision, so that a paper's score does not depend on which others are scored with it.
    return (vectors.astype(np.float64) @ others.astype(np.float64).T).astype(np.float32)


def affinity(vectors: Vectors, examples: Vectors, *, nearest: int = 3) -> Scores:
    """Mean cosine to each paper's nearest examples, so that a minority interest is not averaged away."""
    mean: Scores = np.sort(cosines(vectors, examples), axis=1)[:, -nearest:].mean(axis=1)
    return mean


def query_text(text: str) -> str:
    """A query's words, cleaned as papers' are."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InvalidArgument(
            f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters. For a whole draft, use the related command."
        )
    if not (words := clean(text)):
        raise InvalidArgument('The query is empty. Say what you are looking for, as in: search "reward hacking"')
    return words


def text_query(keyword: KeywordIndex, text: str, vector: Vectors) -> Query:
    counts = Counter(terms_of(text))
    rarity = keyword.rarity(counts)
    weights = {term: (1 + math.log(n)) * math.sqrt(rarity.get(term, keyword.rarest)) for term, n in counts.items()}
    terms = _scaled(weights, keyword, _TEXT_TERMS, _TEXT_KEYWORD_WEIGHT)
    return Query(vector[None], terms, feedback=_TEXT_FEEDBACK)


def paper_query(keyword: KeywordIndex, papers: Sequence[Paper], vectors: Vectors) -> Query:
    # The more examples, the smaller the share of their words that any one paper can have.
    weight = _PAPER_KEYWORD_WEIGHT * math.sqrt(min(len(papers), 10))
    terms = _scaled(_profile(keyword, papers), keyword, _PAPER_TERMS, weight)
    return Query(vectors, terms, [paper.id for paper in papers])


def steered(query: Query, other: Query, weight: float) -> Query:
    """Pull a query towards another, or with a negative weight push it away."""
    terms = Counter(query.terms)
    terms.update({term: weight * value for term, value in other.terms.items()})
    return replace(query, terms=dict(+terms), pulls=[*query.pulls, Pull(other.vectors, weight)])


def _profile(keyword: KeywordIndex, papers: Sequence[Paper]) -> dict[str, float]:
    """The papers' TF-IDF centroid, less most of its IDF, which BM25 will bring again."""
    counts = [Counter(terms_of(indexed_text(paper.title, paper.abstract))) for paper in papers]
    rarity = keyword.rarity({term for each in counts for term in each})
    total: dict[str, float] = {}
    for each in counts:
        weights = {term: (1 + math.log(n)) * rarity[term] for term, n in each.items() if term in rarity}
        length = math.hypot(*weights.values())
        for term, weight in weights.items():
            total[term] = total.get(term, 0) + weight / length
    return {term: weight / rarity[term] ** 0.8 for term, weight in total.items()}


def _scaled(weights: Mapping[str, float], keyword: KeywordIndex, most: int, full_match: float) -> dict[str, float]:
    """The strongest terms, weighted so that an ordinary paper with each of them once scores `full_match`.

    The scale comes from the query alone, so a weak best match stays weak, and no score depends on other candidates.
    """
    mass = {term: weights[term] * rarity for term, rarity in keyword.rarity(weights).items()}
    strongest = heapq.nlargest(most, mass, key=lambda term: (mass[term], term))
    unknown = math.fsum(weights[term] for term in weights.keys() - mass.keys())  # no paper can match these
    total = sum(mass[term] for term in strongest) + unknown * keyword.rarest
    return {term: full_match * weights[term] / total for term in strongest}
