"""What a subject stands on: the works that its papers cite more than other papers do, and the reviews of it."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from explorer.paper import Paper
from explorer.search.citations import Votes, Work, note_missing_works
from explorer.storage.searchable import DatabaseReader

_WEIGHED = 200  # of the most cited works
_FEWEST_CITERS = 2
_LEAST_LIFT = 2
_PRIOR_PAPERS = 50  # so that a work which no other paper cites has a finite lift

_KINDS = "survey|review|overview|tutorial|primer|meta-analysis|systematization"
_REVIEW_TITLE = re.compile(
    rf"(?i)(?:^|[:.?–—] ?|\ban? (?:[\w-]+ ){{0,3}}?)(?<!peer )(?<!peer-)(?:{_KINDS})(?:$|[:.,]| (?:of|on|and|with)\b)"
    r"|\b(?:systematic|literature|scoping) review(?:$|[:.,]| (?:of|on|and)\b)|^SoK\b"
)
_REVIEW_ABSTRACT = re.compile(r"(?i)\bthis (?:review|survey (?:paper|article)|tutorial)\b|\bwe survey the\b")


@dataclass(frozen=True)
class Foundation:
    key: int
    score: float
    citers: int
    """How many of the subject's papers cite it."""


def find_foundations(db: DatabaseReader, lists: Mapping[int, Sequence[Work]], voters: str) -> list[Foundation]:
    """From the reference lists of a subject's papers, best first. A notice names those that the index lacks.

    A work scores p log(p / q), its term in the Kullback-Leibler divergence, where p is the share of these lists that
    have it and q the share of all other lists. So what every paper cites scores nothing.
    """
    counts = Counter(work for works in lists.values() for work in works)
    often = {work: count for work, count in counts.most_common(_WEIGHED) if count >= _FEWEST_CITERS}
    keys = [work for work in often if isinstance(work, int)]
    everywhere: dict[Work, int] = dict(zip(keys, db.times_cited(keys).tolist(), strict=True))
    everywhere |= {work: len(db.keys_citing_name(work)) for work in often if isinstance(work, str)}
    others = max(db.count_with_references() - len(lists), 0)

    scores: dict[Work, float] = {}
    for work, count in often.items():
        share, elsewhere = count / len(lists), max(everywhere[work] - count, 0)
        if share * others >= _LEAST_LIFT * elsewhere:
            scores[work] = share * math.log(share * (others + _PRIOR_PAPERS) / (elsewhere + 1))
    best = sorted(scores, key=lambda work: -scores[work])
    note_missing_works(Votes(scores, Counter({work: often[work] for work in best[:20]}), len(lists), voters))
    return [Foundation(work, scores[work], often[work]) for work in best if isinstance(work, int)]


def is_review(paper: Paper) -> bool:
    """Whether a paper says that it surveys others."""
    return bool(_REVIEW_TITLE.search(paper.title) or _REVIEW_ABSTRACT.search(paper.abstract))
