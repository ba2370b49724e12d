"""An index ranked against a library. Each interest is a query of its own, and gets its share of the list."""

import heapq
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.errors import InvalidArgument
from explorer.ingest.inputs import Papers
from explorer.paper import Paper
from explorer.recommend.interests import find_interests
from explorer.recommend.library import Library, read_library
from explorer.search.background import background
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.query import paper_query
from explorer.search.ranking import Ranked, ranking, to_hits
from explorer.search.searching import Request, away_from_dislikes, note_pending
from explorer.storage.store import Store, View
from explorer.text.group_names import name_groups

_CONTRAST = 100  # of the index's papers, which an interest's name has to set it apart from
_HEAD_START = 0.3  # Sainte-Laguë's divisor is 0.5; this gives a small interest its first hit sooner


@dataclass(frozen=True)
class Recommendation(Hit):
    """`closest` are the user's papers of that interest that the hit is most like, and `similarity` is to the first."""

    interest: str = ""
    closest: tuple[Paper, ...] = ()

    @property
    def group(self) -> str:
        return self.interest

    @property
    def note(self) -> str:
        return "Like your " + " and ".join(f"“{paper.label}”" for paper in self.closest)


def recommend(store: Store, like: Papers | Store | None, request: Request) -> Hits:
    """With no library, the liked papers are one, and the disliked ones push the hits away."""
    if store.model is None:
        return Hits()
    with store.view() as view:
        library = _liked(view) if like is None else read_library(view, like, store.progress)
        labels = find_interests(library.vectors, background(view).centre)
        members = [np.flatnonzero(labels == label) for label in range(labels.max() + 1)]
        groups = [[library.papers[row] for row in rows] for rows in members]
        names = name_groups(groups, background=view.db.papers(background(view).keys[:_CONTRAST]))
        queries = [
            paper_query(view.keyword, group, library.vectors[rows]) for group, rows in zip(groups, members, strict=True)
        ]
        if like is None:
            queries = [away_from_dislikes(view, query) for query in queries]
        scope = request.scope(view, library.owned)
        turns = _apportioned([ranking(view, query, scope) for query in queries], [len(rows) for rows in members])
        chosen = list(islice(turns, min(request.k, 2**31)))
        plain = [iter(to_hits(view, query, (each for n, each in chosen if n == m))) for m, query in enumerate(queries)]
        hits = []
        for rank, (number, ranked) in enumerate(chosen, 1):
            hit = next(plain[number])
            nearest = np.argsort(-(queries[number].vectors @ ranked.vector), kind="stable")[:2]
            closest = tuple(groups[number][row] for row in nearest)
            hits.append(Recommendation(hit.paper, rank, hit.score, hit.similarity, hit.why, names[number], closest))
        note_pending(view)
    return Hits(hits, taken_keys=() if like is None else (paper.id for paper in library.papers if paper.id))


def _liked(view: View) -> Library:
    if not len(liked := view.db.marked_keys("liked")):
        raise InvalidArgument(
            "No paper in this index is marked as liked.\n"
            "Give your library with --like FILE, or first run: paper-explorer mark ID... --as liked"
        )
    library = read_library(view, view.db.papers(liked))
    library.owned.update(view.db.marked_keys("disliked").tolist())
    return library


def _apportioned(lists: Sequence[Iterator[Ranked]], sizes: Sequence[int]) -> Iterator[tuple[int, Ranked]]:
    """Each paper once, with its list's number. Places go by highest averages, as seats do; that is the score.

    So the shares are right at every length, and a paper's place does not depend on how many are asked for.
    """
    claims = [(-size / _HEAD_START, number, 0) for number, size in enumerate(sizes)]
    heapq.heapify(claims)
    given: set[int] = set()
    while claims:
        claim, number, places = heapq.heappop(claims)
        if best := next((each for each in lists[number] if each.key not in given), None):
            given.add(best.key)
            yield number, best._replace(score=-claim * _HEAD_START / max(sizes))
            heapq.heappush(claims, (-sizes[number] / (places + 1 + _HEAD_START), number, places + 1))
