"""Citations as votes. Some papers are chosen to vote, and each votes for the works that it cites."""

import heapq
import math
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.identity.identifiers import parse_identifier
from explorer.notices import notice
from explorer.search.candidates import Candidates, Scope
from explorer.search.query import Bonus, Query
from explorer.storage.store import View

Work = int | str
"""An indexed paper's key, or the id of a work that the index lacks."""

_VOTERS = 30
_POSSIBLE_VOTERS = 200  # of the nearest papers; not all have a reference list
_VOTER_TEMPERATURE = 0.15
_MOST_REWARDED = 150
_CITERS = 60
_EXAMPLES_USED = 20
_CO_CITATION_WEIGHT = 0.4


@dataclass(frozen=True)
class Votes:
    """For each cited work, the sum of its voters' weights and their number. `voters` describes them all, for people."""

    weights: Mapping[Work, float]
    counts: Counter[Work]
    voter_count: int
    voters: str = ""

    def bonus(self, weight: float, scope: Scope, reason: Callable[[int], str] | None = None) -> Bonus:
        """A reward for the most cited papers in scope. The root keeps a famous paper from winning on votes alone."""
        keys = np.array([work for work in self.weights if isinstance(work, int)], np.int64)
        wanted = set((keys[scope.among.holds(keys)] if scope.among else keys).tolist()).difference(scope.without)
        best = heapq.nlargest(_MOST_REWARDED, sorted(wanted), key=self.weights.__getitem__)
        return Bonus({key: weight * math.sqrt(self.weights[key]) for key in best}, reason or self._reason)

    def _reason(self, key: int) -> str:
        return f"Prior work: cited by {self.counts[key]} of {self.voters}."


def votes_of_nearest(candidates: Candidates) -> Votes:
    """The votes of the nearest papers that have reference lists. The nearer a paper is, the more its vote weighs."""
    scores = candidates.dense + candidates.keyword
    nearness = np.minimum((scores - candidates.unrelated_score) / candidates.top_scores()[1], 1)
    order = np.lexsort((candidates.keys, -scores))[:_POSSIBLE_VOTERS]
    order = order[nearness[order] > 0]
    keys = candidates.keys[order].tolist()
    weights = dict(zip(keys, np.exp((nearness[order] - 1) / _VOTER_TEMPERATURE).tolist(), strict=True))
    lists: dict[int, list[Work]] = {}
    tried = 0
    while len(lists) < _VOTERS and (batch := keys[tried : tried + _VOTERS - len(lists)]):
        tried += len(batch)
        found = candidates.view.db.references_of(batch)
        for key in batch:
            if key in found and lists.keys().isdisjoint(candidates.view.copies(key)):
                lists[key] = found[key]
    voters = f"the {len(lists)} nearest {'paper' if len(lists) == 1 else 'papers'}"
    return replace(_counted(lists, weights), voters=voters if tried == len(lists) else f"{voters} with references")


def with_co_citations(view: View, query: Query, examples: Sequence[int], scope: Scope) -> Query:
    """In hybrid mode, reward the papers that are cited together with the examples: their citers are the voters."""
    if scope.mode != "hybrid" or not examples or not view.db.has_references():
        return query
    used = examples[:: -(-len(examples) // _EXAMPLES_USED)]
    citers = Counter(key for keys in view.db.citers_of(used, _CITERS // len(used)).values() for key in keys)
    total = citers.total() + 2  # so that one or two citers are only weak evidence
    votes = _counted(view.db.references_of(citers), {key: count / total for key, count in citers.items()})
    whom = "your example" if len(examples) == 1 else "your examples"

    def reason(key: int) -> str:
        return f"Cited together with {whom} by {votes.counts[key]} of {len(citers)} citing papers."

    return replace(query, citations=votes.bonus(_CO_CITATION_WEIGHT, scope, reason))


def note_missing_works(votes: Votes) -> None:
    """Name the works that at least a fifth of the voters cite, and that could be added to the index."""
    often = [(work, count) for work, count in votes.counts.most_common() if count >= max(3, votes.voter_count / 5)]
    missing = {work: count for work, count in often if isinstance(work, str) and parse_identifier(work)}
    if ids := list(missing)[:5]:
        listed = ", ".join(f"{work} (by {missing[work]})" for work in ids)
        notice(
            "missing_works",
            f"Often cited by {votes.voters}, but not in this index: {listed}.",
            remedy=f"To add {'it' if len(ids) == 1 else 'them'}, call add({ids!r}).",
            ids=ids,
            counts=[missing[work] for work in ids],
            arguments=shlex.join(ids),
        )


def note_no_references(which: str) -> None:
    notice(
        "no_reference_lists",
        f"{which} has a reference list, so the order is that of an ordinary search.",
        remedy='To download reference lists, call fetch("references").',
    )


def _counted(lists: Mapping[int, Sequence[Work]], weights: Mapping[int, float]) -> Votes:
    totals: dict[Work, float] = defaultdict(float)
    counts: Counter[Work] = Counter()
    for voter, works in lists.items():
        counts.update(works)
        for work in works:
            totals[work] += weights[voter]
    return Votes(totals, counts, len(lists))
