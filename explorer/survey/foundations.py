"""What a subject stands on: the works that its papers cite more than other papers do, and the reviews of it."""

import heapq
import math
import re
from collections import Counter
from dataclasses import replace

import numpy as np

from explorer.paper import Paper
from explorer.search.background import background
from explorer.search.citations import Votes, Work, note_missing_works
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Scores, Vectors

_WEIGHED = 200  # of the most cited works
_CHECKED_FOR_MISSING = 20
_FEWEST_CITERS = 2
_LEAST_CLOSENESS = 0.3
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


def find_foundations(view: SearchView, votes: Votes, total_weight: float, subject: Vectors) -> dict[int, float]:
    """The scores of the papers that a subject builds on, best first. A notice names works that the index lacks.

    A work scores p log(p / q), its term in the Kullback-Leibler divergence, where p is the share of the voters that
    cite it and q the share of all other papers. So what every paper cites scores nothing. The score is then reduced
    if the work is far from the `subject`.
    """
    often = {work: count for work, count in votes.counts.most_common(_WEIGHED) if count >= _FEWEST_CITERS}
    keys = [work for work in often if isinstance(work, int)]
    everywhere: dict[Work, int] = dict(zip(keys, view.db.times_cited(keys).tolist(), strict=True))
    everywhere |= {work: len(view.db.keys_citing_name(work)) for work in often if isinstance(work, str)}
    others = max(view.db.count_with_references() - votes.voter_count, 0)

    scores: dict[Work, float] = {}
    for work, count in often.items():
        share, elsewhere = votes.weights[work] / total_weight, max(everywhere[work] - count, 0)
        score = share * math.log(share * (others + _PRIOR_PAPERS) / (elsewhere + 1))
        if share * others >= _LEAST_LIFT * elsewhere and score * votes.voter_count >= _BEYOND_CHANCE:
            scores[work] = score
    best = heapq.nlargest(_CHECKED_FOR_MISSING, scores, key=scores.__getitem__)
    note_missing_works(replace(votes, counts=Counter({work: often[work] for work in best})))

    closeness = _closeness(view, view.db.vectors(keys), subject).tolist()
    held = {key: scores[key] * near for key, near in zip(keys, closeness, strict=True) if key in scores}
    return dict(sorted(held.items(), key=lambda item: -item[1]))


def _closeness(view: SearchView, works: Vectors, subject: Vectors) -> Scores:
    """1 for a work that is as near to the subject's centre as its own papers are, and less for one that is further."""
    centre = subject.mean(axis=0)
    usual, unrelated = float(centre @ centre), float(centre @ background(view).centre)
    closeness: Scores = np.clip((works @ centre - unrelated) / max(usual - unrelated, 1e-6), _LEAST_CLOSENESS, 1)
    return closeness


def is_review(paper: Paper) -> bool:
    """Whether a paper says that it surveys others."""
    return bool(_REVIEW_TITLE.search(paper.title) or _REVIEW_ABSTRACT.search(paper.abstract))
