"""The features that a score is made of. Each is a pure function that gives every candidate one number."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from explorer.search.candidates import Candidates
from explorer.search.query import Evidence, Query
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Scores, Vectors, unit

Part = Literal["dense", "keyword", "author", "citations"]
"""The parts of a score that a hit's `why` names."""

_SHORT_QUERY = 5  # terms
_STEEPNESS = 6  # a power so high that a paper which lacks one of the terms gets almost nothing
_OPENING = 8  # passages
_ROCCHIO_HITS, _ROCCHIO_TEMPERATURE = 10, 0.1
_NEIGHBOURS, _NEIGHBOUR_TEMPERATURE = 30, 0.05
_TITLES_READ = 100


def cosine(query: Query, papers: Candidates) -> Scores:
    """Closeness in meaning."""
    return papers.cosines


def opening(query: Query, papers: Candidates) -> Scores:
    """The cosine to a draft's first passages, which say what it is about. Each counts for less than the one before."""
    return _cosines(papers, unit(np.exp(-np.arange(len(query.vectors)) / _OPENING) @ query.vectors))


def rocchio(query: Query, papers: Candidates) -> Scores:
    """The cosine to the best hits' mean vector (Rocchio, 1971). If one hit is far ahead, that is nearly its vector."""
    best = papers.best(_ROCCHIO_HITS)
    weights = _softmax(papers.first_scores[best] / _ROCCHIO_TEMPERATURE)
    return (1 - _brevity(query)) * _cosines(papers, unit(weights @ papers.vectors[best]))


def neighbours(query: Query, papers: Candidates) -> Scores:
    """The BM25 of those best hits that a paper is closest to, since close papers are relevant together (Diaz, 2005)."""
    best = papers.best(_NEIGHBOURS)
    # One at a time, since a larger product would wake NumPy's threads, which then spin on the core that tantivy needs.
    vectors = papers.vectors.astype(np.float64)
    closeness = (np.array([vectors @ vectors[row] for row in best]).T / papers.cosine_range).astype(np.float32)
    closeness[best, np.arange(len(best))] = -1  # a paper is not its own neighbour
    mean = _softmax(closeness / _NEIGHBOUR_TEMPERATURE) @ bm25(query, papers)[best]
    return (1 - _brevity(query)) * papers.cosine_range * mean


def bm25(query: Query, papers: Candidates) -> Scores:
    """BM25 over the third-best paper's. The best may be far ahead, as when the query is that paper's abstract.

    Above 1 it flattens, or in a small library one rare word would outweigh any difference in meaning.
    """
    top = np.sort(papers.bm25)[-3:]
    relative: Scores = papers.bm25 / max(top[0], top[-1] / 3, 0.05)
    flattened: Scores = np.minimum(relative, 2 - 1 / relative.clip(min=1))
    return flattened


def coverage(query: Query, papers: Candidates) -> Scores:
    """The share of the query's terms that a paper has, however often."""
    return papers.coverage


def all_terms(query: Query, papers: Candidates) -> Scores:
    """Having every term of a short query: "diffusion models for protein design" asks for both things."""
    return _brevity(query) * papers.coverage**_STEEPNESS


def all_in_title(query: Query, papers: Candidates) -> Scores:
    """Having every term of a short query in the title, since people remember a few words of a title."""
    shares, best = np.zeros(len(papers.keys), np.float32), papers.best(_TITLES_READ)
    shares[best] = [len(set(terms_of(title)).intersection(query.subjects)) for title in papers.titles(best)]
    shares /= max(len(query.subjects), 1)
    return np.float32(_brevity(query)) * shares**_STEEPNESS


def title(query: Query, papers: Candidates) -> Scores:
    """The share of a paper's title that the query has. A text often names the works that it draws on."""
    titles = (set(terms_of(title)) for title in papers.titles(slice(None)))
    return np.array([len(terms & query.terms.keys()) / (len(terms) or 1) for terms in titles], np.float32)


def author(query: Query, papers: Candidates) -> Scores:
    """Being by someone whom the query names: up to 1 for each name, and less where it may be meant as a word."""
    return _values(query.authors, papers)


def votes(query: Query, papers: Candidates) -> Scores:
    """Being cited by the papers that vote. The root keeps a famous paper from winning on votes alone."""
    return np.sqrt(_values(query.votes, papers))


def times_cited(query: Query, papers: Candidates) -> Scores:
    """The logarithm of how many papers of the index cite a paper. The more a query says, the less fame counts."""
    fame: Scores = np.log1p(papers.times_cited, dtype=np.float32) / _length(query) ** 0.25
    return fame


class Feature(NamedTuple):
    compute: Callable[[Query, Candidates], Scores]
    part: Part
    modes: tuple[str, ...] = ("hybrid", "dense", "keyword")


FEATURES = {
    "cosine": Feature(cosine, "dense", ("hybrid", "dense")),
    "opening": Feature(opening, "dense", ("hybrid", "dense")),
    "rocchio": Feature(rocchio, "dense", ("hybrid",)),
    "neighbours": Feature(neighbours, "dense", ("hybrid",)),
    "bm25": Feature(bm25, "keyword", ("hybrid", "keyword")),
    "coverage": Feature(coverage, "keyword", ("hybrid", "keyword")),
    "all_terms": Feature(all_terms, "keyword", ("hybrid", "keyword")),
    "all_in_title": Feature(all_in_title, "keyword", ("hybrid", "keyword")),
    "title": Feature(title, "keyword", ("hybrid", "keyword")),
    "author": Feature(author, "author"),
    "votes": Feature(votes, "citations"),
    "times_cited": Feature(times_cited, "citations"),
}


def feature_values(name: str, query: Query, papers: Candidates) -> Scores:
    """The weights suit cosines that range from 0 to 1, so the other features shrink to the model's range."""
    feature = FEATURES[name]
    return feature.compute(query, papers) * np.float32(1 if feature.part == "dense" else papers.cosine_range)


def part_of(weighted: Mapping[str, float], part: Part) -> float:
    """The sum of those of a paper's weighted features that belong to one part of its score."""
    return sum(value for name, value in weighted.items() if FEATURES[name].part == part)


def _brevity(query: Query) -> float:
    """From 1 for a few words, which name the things wanted, down to 0 for a sentence, which describes them."""
    return 1 / (1 + (_length(query) / _SHORT_QUERY) ** 4)


def _length(query: Query) -> int:
    return len(query.subjects or query.terms) or 1


def _cosines(papers: Candidates, columns: Vectors) -> Scores:
    # Summed in double precision, so that a paper's score does not depend on which others are scored with it.
    return (papers.vectors @ columns.astype(np.float64)).astype(np.float32)


def _softmax(values: Scores) -> Scores:
    powers = np.exp(values - values.max(axis=-1, keepdims=True))
    shares: Scores = powers / powers.sum(axis=-1, keepdims=True)
    return shares


def _values(evidence: Evidence, papers: Candidates) -> Scores:
    return np.array([evidence.values.get(key, 0) for key in papers.keys.tolist()], np.float32)
