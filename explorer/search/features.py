"""The features that a score is made of. Each is a pure function that gives every candidate one number."""

from collections.abc import Callable, Mapping
from typing import Literal, NamedTuple

import numpy as np

from explorer.search.candidates import Candidates
from explorer.search.query import Evidence, Query
from explorer.vectors.arrays import Scores, unit

Part = Literal["dense", "keyword", "author", "citations"]
"""The parts of a score that a hit's `why` names."""

_ROCCHIO_HITS = 10
_ROCCHIO_TEMPERATURE = 0.1
_SHORT_QUERY = 5  # terms


def cosine(query: Query, papers: Candidates) -> Scores:
    """Closeness in meaning."""
    return papers.cosines


def summary_cosine(query: Query, papers: Candidates) -> Scores:
    """The cosine to a draft's title and abstract."""
    return _dot(papers, query.vectors[0])


def rocchio(query: Query, papers: Candidates) -> Scores:
    """The cosine to the best hits' mean vector (Rocchio, 1971). If one hit is far ahead, that is nearly its vector."""
    first_scores = papers.cosines / papers.cosine_range + 0.65 * papers.bm25
    best = np.argsort(-first_scores, kind="stable")[:_ROCCHIO_HITS]
    mean = unit(np.exp((first_scores[best] - first_scores.max()) / _ROCCHIO_TEMPERATURE) @ papers.vectors[best])
    return (1 - _brevity(query)) * _dot(papers, mean)


def bm25(query: Query, papers: Candidates) -> Scores:
    """Shared words (Robertson and Zaragoza, 2009): 1 for an ordinary paper with each of the query's once."""
    return papers.bm25


def relative_bm25(query: Query, papers: Candidates) -> Scores:
    """BM25 over the third-best paper's. The best may be far ahead, as when the query is that paper's abstract."""
    top = np.sort(papers.bm25)[-3:]
    return papers.bm25 / max(top[0], top[-1] / 3, 1e-6)


def all_terms(query: Query, papers: Candidates) -> Scores:
    """Having every term of a short query: "diffusion models for protein design" asks for both things."""
    if len(query.subjects) < 2:
        return np.zeros_like(papers.bm25)
    # So steep that a paper which lacks one rare word gets almost nothing.
    return _brevity(query) * papers.coverage**6


def title(query: Query, papers: Candidates) -> Scores:
    """The share of a paper's title that the query has. A text often names the works that it draws on."""
    return np.array([len(terms & query.terms.keys()) / (len(terms) or 1) for terms in papers.title_terms], np.float32)


def author(query: Query, papers: Candidates) -> Scores:
    """Being by someone whom the query names: up to 1 for each name, and less where it may be meant as a word."""
    return _values(query.authors, papers)


def votes(query: Query, papers: Candidates) -> Scores:
    """Being cited by the papers that vote. The root keeps a famous paper from winning on votes alone."""
    return np.sqrt(_values(query.votes, papers))


def times_cited(query: Query, papers: Candidates) -> Scores:
    """The logarithm of how many papers of the index cite a paper that has votes."""
    return np.log1p(papers.times_cited, dtype=np.float32)


class Feature(NamedTuple):
    compute: Callable[[Query, Candidates], Scores]
    part: Part


FEATURES = {
    "cosine": Feature(cosine, "dense"),
    "summary_cosine": Feature(summary_cosine, "dense"),
    "rocchio": Feature(rocchio, "dense"),
    "bm25": Feature(bm25, "keyword"),
    "relative_bm25": Feature(relative_bm25, "keyword"),
    "all_terms": Feature(all_terms, "keyword"),
    "title": Feature(title, "keyword"),
    "author": Feature(author, "author"),
    "votes": Feature(votes, "citations"),
    "times_cited": Feature(times_cited, "citations"),
}


def feature_values(name: str, query: Query, papers: Candidates) -> Scores:
    """The weights suit cosines that range from 0 to 1, so the other features shrink to the model's range."""
    compute, part = FEATURES[name]
    return compute(query, papers) * np.float32(1 if part == "dense" else papers.cosine_range)


def part_of(weighted: Mapping[str, float], part: Part) -> float:
    """The sum of those of a paper's weighted features that belong to one part of its score."""
    return sum(value for name, value in weighted.items() if FEATURES[name].part == part)


def _brevity(query: Query) -> float:
    """From 1 for a few words, which name the things wanted, down to 0 for a sentence, which describes them."""
    return 1 / (1 + (len(query.subjects) / _SHORT_QUERY) ** 4)


def _dot(papers: Candidates, vector: Scores) -> Scores:
    return (papers.vectors @ vector.astype(np.float64)).astype(np.float32)


def _values(evidence: Evidence, papers: Candidates) -> Scores:
    return np.array([evidence.values.get(key, 0) for key in papers.keys.tolist()], np.float32)
