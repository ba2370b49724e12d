"""What a search is for, as vectors and weighted terms. Text, papers and steering all become one kind of query."""

import heapq
import math
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.storage.derived.keyword import KeywordIndex, indexed_text
from explorer.text.markup import clean
from explorer.text.terms import terms_of, words_of
from explorer.text.wordlists import BREAKS
from explorer.vectors.arrays import Scores, Vectors
from explorer.vectors.cosines import affinity

MAX_QUERY_CHARACTERS = 200_000
KEYWORD_WEIGHT = 0.65
"""What an ordinary paper with each of a short text's words once gets for them, beside its cosine."""

_FEW_TERMS = 5  # a query with no more names the things that it wants, and a paper should have them all
_FEW_TERMS_IN_A_SENTENCE = 3  # with more, it describes its subject in words that a paper need not use
_SENTENCE_TERMS = 20  # feedback helps a query up to this long; a paragraph says enough by itself
_SENTENCE_WORDS = 8  # stop words included
_TEXT_TERMS = 100
_PAPER_TERMS = 300
_PAPER_KEYWORD_WEIGHT = 0.6


@dataclass(frozen=True)
class Steering:
    """Closeness to these vectors adds to the score or, with a negative weight, takes from it."""

    vectors: Vectors
    weight: float


@dataclass(frozen=True)
class Bonus:
    """Extra score for certain papers, by key, as a share of a top hit's score. `reason` words it for one of them."""

    shares: Mapping[int, float] = field(default_factory=dict)
    reason: Callable[[int], str] = str


@dataclass(frozen=True)
class Query:
    get_vectors: Callable[[], Vectors]
    """A function, so that a text can be embedded while tantivy is already searching for its terms."""
    terms: Mapping[str, float]
    """Weighted so that BM25 comes out on the scale of a cosine."""
    names: Sequence[str] = ()
    """The examples' ids."""
    steering: Sequence[Steering] = ()
    wanted_together: Sequence[str] = ()
    """Terms that a paper is rewarded for having all of."""
    mentions_titles: bool = False
    """Whether a paper is rewarded for the share of its title that is among the terms."""
    feedback: bool = False
    """Whether, in hybrid mode, the query is steered towards its own best hits."""
    author: Bonus = Bonus()
    citations: Bonus = Bonus()

    @property
    def vectors(self) -> Vectors:
        """The text's vector, or one for each example."""
        return self.get_vectors()

    def closeness(self, vectors: Vectors) -> Scores:
        """The dense part of the score."""
        steered = sum(each.weight * affinity(vectors, each.vectors) for each in self.steering)
        return affinity(vectors, self.vectors) + steered


def query_text(text: str) -> str:
    """A query's words, cleaned as papers' are."""
    if len(text) > MAX_QUERY_CHARACTERS:
        raise InvalidArgument(
            f"The query is longer than {MAX_QUERY_CHARACTERS:,} characters. For a whole draft, use `related`."
        )
    if not (words := clean(text)):
        raise InvalidArgument('The query is empty. Say what you are looking for, as in: search "reward hacking"')
    return words


def text_query(keyword: KeywordIndex, text: str, embed: Callable[[], Vectors]) -> Query:
    """`embed` gives the text's vector as one row. It is called once, when that is first needed."""
    terms, length = weighted_terms(keyword, text), len(set(terms_of(text)))
    # One vector blurs a long text, so its words count for up to twice as much.
    weight = KEYWORD_WEIGHT * min(max(math.sqrt(length / 15), 1), 2)
    is_wordy = len(text.split()) >= _SENTENCE_WORDS
    names_things = 1 < len(terms) == length <= (_FEW_TERMS_IN_A_SENTENCE if is_wordy else _FEW_TERMS)
    is_sentence = length <= _SENTENCE_TERMS and (length > _FEW_TERMS or is_wordy)
    return Query(
        cache(embed),
        {term: weight * value for term, value in terms.items()},
        wanted_together=_things(text, terms) if names_things else (),
        mentions_titles=length > _SENTENCE_TERMS,
        feedback=is_sentence and not names_things,
    )


def _things(text: str, terms: Iterable[str]) -> list[str]:
    """The terms that name a subject, if there are several. Words such as "making" and "used" name none."""
    fillers = terms_of(" ".join(word for word in words_of(text) if word in BREAKS))
    things = [term for term in terms if term not in fillers]
    return things if len(things) > 1 else []


def weighted_terms(keyword: KeywordIndex, text: str) -> dict[str, float]:
    """A text's strongest terms, weighted so that an ordinary paper with each of them once scores 1."""
    counts = Counter(terms_of(text))
    rarity = keyword.rarity(counts)
    weights = {term: (1 + math.log(n)) * math.sqrt(rarity.get(term, keyword.rarest)) for term, n in counts.items()}
    return _scaled(weights, keyword, _TEXT_TERMS, 1)


def paper_query(keyword: KeywordIndex, papers: Sequence[Paper], vectors: Vectors) -> Query:
    # The more examples, the smaller the share of their words that any one paper can have.
    weight = _PAPER_KEYWORD_WEIGHT * math.sqrt(min(len(papers), 10))
    terms = _scaled(_profile(keyword, papers), keyword, _PAPER_TERMS, weight)
    return Query(lambda: vectors, terms, [paper.id for paper in papers])


def steered(query: Query, other: Query, weight: float) -> Query:
    """Move a query towards another or, with a negative weight, away from it."""
    terms = Counter(query.terms)
    terms.update({term: weight * value for term, value in other.terms.items()})
    return replace(query, terms=dict(+terms), steering=[*query.steering, Steering(other.vectors, weight)])


def _profile(keyword: KeywordIndex, papers: Sequence[Paper]) -> dict[str, float]:
    """The papers' TF-IDF centroid. Most of the IDF is divided out again, since BM25 multiplies by it."""
    rarity: dict[str, float] = {}
    total: dict[str, float] = {}
    for paper in papers:
        counts = Counter(terms_of(indexed_text(paper.title, paper.abstract)))
        rarity |= keyword.rarity([term for term in counts if term not in rarity])
        weights = {term: (1 + math.log(n)) * rarity[term] for term, n in counts.items() if term in rarity}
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
