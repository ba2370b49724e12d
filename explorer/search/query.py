"""What a search is for, as vectors and weighted terms. Text, papers and steering all become one kind of query."""

import heapq
import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.arrays import Scores, Vectors
from explorer.errors import InvalidArgument
from explorer.markup import clean
from explorer.paper import Paper
from explorer.storage.keyword import KeywordIndex, indexed_text
from explorer.storage.terms import terms_of

MAX_QUERY_CHARACTERS = 200_000
MAX_TERMS = 100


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
    keyword_share: float
    names: Sequence[str] = ()
    """The examples' ids."""
    pulls: Sequence[Pull] = ()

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
    return Query(vector[None], _strongest({term: 1 + math.log(n) for term, n in counts.items()}, keyword), 0.4)


def paper_query(keyword: KeywordIndex, papers: Sequence[Paper], vectors: Vectors) -> Query:
    return Query(vectors, _strongest(_profile(keyword, papers), keyword), 0.3, [paper.id for paper in papers])


def about(query: Query, topic: Query, *, weight: float = 1.0) -> Query:
    """Pull a query towards another."""
    scale = weight * math.hypot(*query.terms.values()) / (math.hypot(*topic.terms.values()) or 1) or 1
    terms = Counter(query.terms)
    terms.update({term: scale * value for term, value in topic.terms.items()})
    return replace(query, terms=terms, pulls=[*query.pulls, Pull(topic.vectors, weight)])


def unlike(query: Query, other: Query, *, weight: float = 0.5) -> Query:
    """Push a query away from another."""
    scale = weight * math.hypot(*query.terms.values()) / (math.hypot(*other.terms.values()) or 1)
    terms = {
        term: left for term, value in query.terms.items() if (left := value - scale * other.terms.get(term, 0)) > 0
    }
    return replace(query, terms=terms, pulls=[*query.pulls, Pull(other.vectors, -weight)])


def _profile(keyword: KeywordIndex, papers: Sequence[Paper]) -> dict[str, float]:
    """The papers' TF-IDF centroid."""
    counts = [Counter(terms_of(indexed_text(paper.title, paper.abstract))) for paper in papers]
    rarity = keyword.rarity({term for each in counts for term in each})
    total: dict[str, float] = {}
    for each in counts:
        weights = {term: (1 + math.log(n)) * rarity[term] for term, n in each.items() if term in rarity}
        length = math.hypot(*weights.values())
        for term, weight in weights.items():
            total[term] = total.get(term, 0) + weight / length
    return total


def _strongest(weights: Mapping[str, float], keyword: KeywordIndex) -> dict[str, float]:
    rarity = keyword.rarity(weights)
    return {
        term: weights[term] for term in heapq.nlargest(MAX_TERMS, rarity, key=lambda t: (weights[t] * rarity[t], t))
    }
