"""One ranking from a draft's many passages. Each is searched for separately, so that the last section counts too."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.drafts.draft import Passage
from explorer.search.background import unrelated_cosine
from explorer.search.candidates import Candidates, Scope
from explorer.search.query import Bonus, Query
from explorer.search.ranking import Ranked, ranking
from explorer.storage.store import View
from explorer.vectors.arrays import Scores, Vectors

_ROUTINE = re.compile(r"(?i)\b(?:proofs?|set-?up|settings?|hyper-?parameters?|notation|details)\b")
_SUPPORTED = 20  # a passage adds to the scores of this many of its hits
_TEMPERATURE = 0.13  # the higher, the more a paper gains from matching many passages rather than one
_SUMMARY_SHARE = 0.3
_SECTION_DISCOUNT = 0.03
_ASIDE_EVERY = 10
_ASIDE_SCORE = 0.5  # a weaker hit does not show that the index covers an aside's subject
_ASIDE_COSINE = 0.35  # a passage with no hit this close is about another subject


@dataclass
class _Match:
    """A paper, the passage that it matches best, and the support that it has from all passages."""

    row: int
    strength: float
    keyword_share: float
    support: float = 0


def draft_ranking(
    view: View, passages: Sequence[Passage], queries: Sequence[Query], votes: Bonus, scope: Scope, k: int
) -> Iterator[tuple[int, Ranked]]:
    """At least `k` papers if there are as many, each with the row of its passage. Row 0 is the title and abstract."""
    summary = Candidates(view, queries[0], scope)
    vectors = np.vstack([query.vectors for query in queries])
    matches = _matches(view, queries, vectors, _importance(passages, vectors), scope, k, summary.unrelated)
    summary.add(matches)
    if not matches:
        return
    keys, room = summary.keys.tolist(), 1 - summary.unrelated
    in_passages = _TEMPERATURE * np.log([matches[key].support for key in keys])
    in_summary = (summary.dense + summary.keyword - summary.unrelated) / room
    text = np.maximum((1 - _SUMMARY_SHARE) * in_passages + _SUMMARY_SHARE * in_summary, 1e-6)
    text *= _for_variety(text, [passages[matches[key].row].section for key in keys])
    citations = text.max() * np.array([votes.shares.get(key, 0) for key in keys])
    order = np.lexsort((summary.keys, -(text + citations)))
    ranked = []
    for row in order.tolist():
        key, share = keys[row], matches[keys[row]].keyword_share
        score, reasons = float(text[row]), (votes.reason(key),) if key in votes.shares else ()
        parts = (1 - share) * score, share * score, summary.vectors[row], 0, float(citations[row])
        ranked.append((matches[key], Ranked(key, score + float(citations[row]), *parts, reasons)))
    yield from _with_asides(view, ranked, vectors)


def _matches(
    view: View, queries: Sequence[Query], vectors: Vectors, importance: Scores, scope: Scope, k: int, unrelated: float
) -> dict[int, _Match]:
    # Ten passages that say the same count as about one.
    repeats = (_likeness(view, vectors @ vectors.T) ** 4).sum(axis=1)
    supported: dict[int, _Match] = {}
    further: dict[int, _Match] = {}
    for row, query in enumerate(queries):
        for place, hit in enumerate(islice(ranking(view, query, scope), max(k, _SUPPORTED))):
            strength = float(importance[row] * (hit.score - unrelated) / (1 - unrelated))
            support = float(np.exp(strength / _TEMPERATURE) / repeats[row])
            share = min(hit.keyword / max(hit.score, 1e-6), 1)
            found = supported if place < _SUPPORTED else further
            match = found.setdefault(hit.key, _Match(row, strength, share))
            if strength > match.strength:
                match.row, match.strength, match.keyword_share = row, strength, share
            # How far each list is read depends on k, so the later places must not add up.
            match.support = match.support + support if place < _SUPPORTED else max(match.support, support)
    return further | supported


def _importance(passages: Sequence[Passage], vectors: Vectors) -> Scores:
    """How much each passage counts: a little more near the abstract's subject, and less in routine sections.

    Every paper has a learning rate and a union bound, and papers about those are seldom the ones that it should cite.
    """
    routine = np.array([bool(_ROUTINE.search(passage.section)) for passage in passages])
    importance: Scores = (0.85 + 0.15 * (vectors @ vectors[0])) * np.where(routine, 0.7, 1)
    return importance


def _for_variety(scores: Scores, sections: Sequence[str]) -> Scores:
    """A factor for each paper, a little lower for each of up to three better ones that match the same section."""
    better: Counter[str] = Counter()
    factors = np.ones(len(scores), np.float32)
    for row in np.argsort(-scores, kind="stable").tolist():
        factors[row] -= _SECTION_DISCOUNT * min(better[sections[row]], 3)
        better[sections[row]] += 1
    return factors


def _with_asides(view: View, ranked: list[tuple[_Match, Ranked]], vectors: Vectors) -> Iterator[tuple[int, Ranked]]:
    """Every tenth place may go to a passage on another subject, which no hit so far is about.

    Its hit takes the score of the paper whose place it takes.
    """
    waiting = {hit.key: (match, hit) for match, hit in ranked}
    strong = [each for each in ranked if each[0].strength >= _ASIDE_SCORE]
    served = np.zeros(len(vectors))
    place = 0
    while waiting:
        place += 1
        match, hit = next(iter(waiting.values()))
        if place % _ASIDE_EVERY == 0:
            asides = (each for each in strong if served[each[0].row] < _ASIDE_COSINE and each[1].key in waiting)
            if aside := max(asides, key=lambda each: each[0].strength, default=None):
                match, hit = aside[0], _rescored(aside[1], hit.score)
        for key in (hit.key, *view.copies(hit.key)):
            waiting.pop(key, None)
        yield match.row, hit
        served = np.maximum(served, _likeness(view, vectors @ hit.vector))
        served[match.row] = 1


def _rescored(hit: Ranked, score: float) -> Ranked:
    factor = score / hit.score
    return hit._replace(
        score=score, dense=factor * hit.dense, keyword=factor * hit.keyword, citations=factor * hit.citations
    )


def _likeness(view: View, cosines: Scores) -> Scores:
    """Cosines on one scale for every model: 0 for unrelated texts, and 1 for the same."""
    unrelated = unrelated_cosine(view)
    likeness: Scores = np.maximum(cosines - unrelated, 0) / (1 - unrelated)
    return likeness
