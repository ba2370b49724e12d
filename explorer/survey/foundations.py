"""What a subject stands on: the works that its papers cite more than other papers do, and the reviews of it."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.paper import Paper
from explorer.search.background import background
from explorer.search.citations import Votes, Work, count_votes, note_missing_works
from explorer.storage.searchable import SearchView
from explorer.survey.subject import Subject, without_copies
from explorer.vectors.arrays import Scores, Vectors

Lists = Mapping[int, Sequence[Work]]
"""Some papers' references, by key."""

_FEWEST_LISTS = 20
_MOST_NEIGHBOURS = 50
_NEIGHBOUR_WEIGHT = 0.3
_WEIGHED = 200  # of the most cited works
_CHECKED_FOR_MISSING = 20
_FEWEST_CITERS = 2
_LEAST_CLOSENESS = 0.45
_LEAST_LIFT = 2
_BEYOND_CHANCE = 5  # a log-likelihood ratio; two of six lists may share a famous paper by accident
_PRIOR_PAPERS = 50  # so that a work which no other paper cites has a finite lift

_KINDS = "survey|review|overview|tutorial|primer|meta-analysis|systematization"
_ADJECTIVES = r"(?:(?!(?:for|of|in|on|to|with|peer|code) )[\w-]+ ){0,3}"
_REVIEW_TITLE = re.compile(
    rf"(?i)(?:^|[:.?–—] ?|\ban? {_ADJECTIVES})(?:{_KINDS})(?:$|[:.,]| (?:of|on|and|with)\b)"
    r"|\b(?:systematic|literature|scoping) review(?:$|[:.,]| (?:of|on|and)\b)|^SoK\b"
)
_REVIEW_ABSTRACT = re.compile(r"(?i)\bthis (?:review|survey (?:paper|article)|tutorial)\b|\bwe survey the\b")


def find_foundations(
    view: SearchView, subject: Subject, lists: Lists, vectors: Vectors
) -> tuple[Votes, dict[int, float]]:
    """From a subject's lists and vectors: the votes, and the scores of the papers that it builds on, best first.

    A work scores p log(p / q), its term in the Kullback-Leibler divergence, where p is the share of the voters that
    cite it and q the share of all other papers. So what every paper cites scores nothing. The score is then reduced
    if the work is far from the subject, or has few votes. A notice names works that the index lacks.
    """
    votes = _votes(view, subject, lists)
    often = {work: count for work, count in votes.counts.most_common(_WEIGHED) if count >= _FEWEST_CITERS}
    keys = [work for work in often if isinstance(work, int)]
    everywhere: dict[Work, int] = dict(zip(keys, view.db.times_cited(keys).tolist(), strict=True))
    everywhere |= {work: len(view.db.keys_citing_name(work)) for work in often if isinstance(work, str)}
    others = max(view.db.count_with_references() - votes.voter_count, 0)

    scores: dict[Work, float] = {}
    for work, count in often.items():
        share, elsewhere = votes.weights[work], max(everywhere[work] - count, 0)
        score = share * math.log(share * (others + _PRIOR_PAPERS) / (elsewhere + 1))
        if share * others >= _LEAST_LIFT * elsewhere and score * votes.voter_count >= _BEYOND_CHANCE:
            scores[work] = score
    best = heapq.nlargest(_CHECKED_FOR_MISSING, scores, key=scores.__getitem__)
    note_missing_works(replace(votes, counts=Counter({work: often[work] for work in best})))

    closeness = _closeness(view, view.db.vectors(keys), vectors).tolist()
    held = {
        key: scores[key] * near * (1 - 1 / often[key])
        for key, near in zip(keys, closeness, strict=True)
        if key in scores
    }
    return votes, dict(sorted(held.items(), key=lambda item: -item[1]))


def _votes(view: SearchView, subject: Subject, lists: Lists) -> Votes:
    """The voters' weights add up to 1. Where few of a subject's papers have reference lists, its neighbours vote too.

    They have foundations of their own, so they may vote only for a work that is near the subject, or that it cites.
    """
    own = count_votes(lists, dict.fromkeys(lists, 1 / max(len(lists), 1)))
    theirs = view.db.references_of(subject.neighbours) if len(lists) < _FEWEST_LISTS else {}
    if not (nearest := [key for key in without_copies(view, [*lists, *subject.neighbours]) if key in theirs]):
        return replace(own, voters=f"the subject's {len(lists):,} papers with references")
    allowed = {*subject.weights, *subject.neighbours, *(work for work, n in own.counts.items() if n >= _FEWEST_CITERS)}
    borrowed = {key: [work for work in theirs[key] if work in allowed] for key in nearest[:_MOST_NEIGHBOURS]}
    weights = dict.fromkeys(borrowed, _NEIGHBOUR_WEIGHT) | dict.fromkeys(lists, 1)
    total = sum(weights.values())
    votes = count_votes({**borrowed, **lists}, {key: weight / total for key, weight in weights.items()})
    return replace(votes, voters=f"the {votes.voter_count} nearest papers with references")


def _closeness(view: SearchView, works: Vectors, subject: Vectors) -> Scores:
    """1 for a work that is as near to the subject's centre as its own papers are, and less for one that is further."""
    centre = subject.mean(axis=0)
    usual, unrelated = float(centre @ centre), float(centre @ background(view).centre)
    closeness: Scores = np.clip((works @ centre - unrelated) / max(usual - unrelated, 1e-6), _LEAST_CLOSENESS, 1)
    return closeness**2


def is_review(paper: Paper) -> bool:
    """Whether a paper says that it surveys others."""
    return bool(_REVIEW_TITLE.search(paper.title) or _REVIEW_ABSTRACT.search(paper.abstract))
