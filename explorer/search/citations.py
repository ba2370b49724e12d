"""Citations as votes. Some papers are chosen to vote, and each votes for the works that it cites."""

import heapq
import shlex
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.identity.identifiers import parse_identifier
from explorer.notices import notice
from explorer.search.query import Evidence, Query
from explorer.search.ranking import Scope, ranking
from explorer.storage.searchable import SearchView

Work = int | str
"""An indexed paper's key, or the id of a work that the index lacks."""

_VOTERS = 100
_POSSIBLE_VOTERS = 200  # not every paper has a reference list
_MOST_VOTED = 150  # papers that become candidates for their votes
_CITERS = 60
_EXAMPLES_USED = 20


@dataclass(frozen=True)
class Votes:
    """For each cited work, the sum of its voters' weights and their number. `voters` describes them all, for people."""

    weights: Mapping[Work, float]
    counts: Counter[Work]
    voter_count: int
    voters: str = ""

    def evidence(self, scope: Scope, reason: Callable[[int], str] | None = None) -> Evidence:
        """The votes of the most cited papers in scope."""
        keys = np.array([work for work in self.weights if isinstance(work, int)], np.int64)
        wanted = set((keys[scope.among.holds(keys)] if scope.among else keys).tolist()).difference(scope.without)
        best = heapq.nlargest(_MOST_VOTED, sorted(wanted), key=self.weights.__getitem__)
        return Evidence({key: self.weights[key] for key in best}, reason or self._reason)

    def _reason(self, key: int) -> str:
        return f"Prior work: cited by {self.counts[key]} of {self.voters}."


def count_votes(lists: Mapping[int, Sequence[Work]], weights: Mapping[int, float]) -> Votes:
    """From each voter's reference list and weight."""
    totals: dict[Work, float] = defaultdict(float)
    counts: Counter[Work] = Counter()
    for voter, works in lists.items():
        counts.update(works)
        for work in works:
            totals[work] += weights[voter]
    return Votes(totals, counts, len(lists))


def votes_of_nearest(view: SearchView, query: Query, scope: Scope, *, abstaining: Collection[int] = ()) -> Votes:
    """The votes of the nearest papers that have reference lists, the nearer the heavier, and 1 in all.

    Filters choose the hits and not the voters, and a paper that is left out of the hits still votes.
    """
    ranked = ranking(view, query, Scope(scope.mode, without=abstaining, exact=scope.exact), 2 * _POSSIBLE_VOTERS)
    nearest = [each.key for each in islice(ranked, _POSSIBLE_VOTERS)]
    lists: dict[int, list[Work]] = {}
    tried = 0
    while len(lists) < _VOTERS and (batch := nearest[tried : tried + _VOTERS - len(lists)]):
        tried += len(batch)
        found = view.db.references_of(batch)
        lists |= {key: found[key] for key in batch if key in found}
    weights = 1 / (np.arange(len(lists)) + 3)
    votes = count_votes(lists, dict(zip(lists, (weights / weights.sum()).tolist(), strict=True)))
    voters = f"the {len(lists)} nearest {'paper' if len(lists) == 1 else 'papers'}"
    return replace(votes, voters=voters if list(lists) == nearest[: len(lists)] else f"{voters} with references")


def for_prior_work(view: SearchView, query: Query, scope: Scope) -> Query:
    """The query for the work that the nearest papers build on; or the same query, and a notice, if none can vote."""
    has_references = view.db.has_references()
    votes = votes_of_nearest(view, query, scope) if has_references else count_votes({}, {})
    if not votes.voter_count:
        which = "None of the nearest papers" if has_references else "No paper in this index"
        text = f"{which} has a reference list, so the order is that of an ordinary search."
        notice("no_reference_lists", text, remedy='To download reference lists, call fetch("references").')
        return query
    note_missing_works(votes)
    return replace(query, task="prior", votes=votes.evidence(scope))


def with_co_citations(view: SearchView, query: Query, examples: Sequence[int], scope: Scope) -> Query:
    """In hybrid mode, reward the papers that are cited together with the examples: their citers are the voters."""
    if scope.mode != "hybrid" or not examples or not view.db.has_references():
        return query
    used = examples[:: -(-len(examples) // _EXAMPLES_USED)]
    citers = Counter(key for keys in view.db.citers_of(used, _CITERS // len(used)).values() for key in keys)
    total = citers.total() + 2  # so that one or two citers are only weak evidence
    votes = count_votes(view.db.references_of(citers), {key: count / total for key, count in citers.items()})
    whom = "your example" if len(examples) == 1 else "your examples"

    def reason(key: int) -> str:
        return f"Cited together with {whom} by {votes.counts[key]} of {len(citers)} citing papers."

    return replace(query, votes=votes.evidence(scope, reason))


def note_missing_works(votes: Votes) -> None:
    """Name the works that at least a tenth of the voters cite, and that could be added to the index."""
    often = [(work, count) for work, count in votes.counts.most_common() if count >= max(3, votes.voter_count / 10)]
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
