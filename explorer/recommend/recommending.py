"""An index ranked against a library. Each interest is a query of its own, and gets its share of the list."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import islice

import numpy as np

from explorer.errors import InvalidArgument
from explorer.notices import notice
from explorer.paper import Mark, Paper, Record
from explorer.recommend.interests import find_interests
from explorer.recommend.library import Library, gather_library
from explorer.recommend.places import share_places
from explorer.recommend.queues import Queue, queues_for
from explorer.search.background import background
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.ranking import Ranked, to_hits
from explorer.search.searching import Request, note_pending
from explorer.storage.searchable import Searchable, SearchView
from explorer.storage.store import healing
from explorer.text.group_names import name_groups
from explorer.vectors.kmeans import Labels

_BACKGROUND_FOR_NAMES = 100

_name_groups = lru_cache(maxsize=1)(name_groups)  # a dislike, or asking for more, changes no interest


@dataclass(frozen=True)
class Recommendation(Hit):
    """`closest` are the user's papers that the hit is most like, and `similarity` is to the first."""

    interest: str = ""
    closest: tuple[Paper, ...] = ()

    @property
    def group(self) -> str:
        return self.interest

    @property
    def note(self) -> str:
        like = "Like your " + " and ".join(f"“{paper.label}”" for paper in self.closest)
        return ". ".join(filter(None, [like, super().note]))


@healing
def recommend(
    store: Searchable, records: Sequence[Record] | None, collections: Sequence[str], request: Request
) -> Hits:
    """The library is the `records`, with the papers of the `collections` or, if none is named, the liked papers."""
    if store.model is None:
        return Hits()
    with store.view() as view:
        only_likes = records is None and not collections

        def marked(mark: Mark) -> list[int]:
            """A filter that asks for papers with a mark gets them ranked, so that mark then steers nothing."""
            return [] if request.filters.marked == mark and not only_likes else view.db.marked_keys(mark).tolist()

        liked, disliked = marked("liked"), marked("disliked")
        if only_likes and not liked:
            raise InvalidArgument(
                "No paper in this index is marked as liked.\n"
                "Give a library or a collection to be like, or first run: paper-explorer mark ID... --as liked"
            )
        keys = view.db.keys_in_collections(collections).tolist() if collections else liked
        library = gather_library(view, records or [], keys, disliked, store.progress)
        scope = request.scope(view, library.owned.union(liked, disliked))
        interests = find_interests(library.vectors, background(view).centre)
        queues, names = queues_for(view, scope, library, interests, disliked), _names(view, library, interests)
        far: list[Queue] = []
        chosen = list(islice(share_places(queues, view.copies, far), min(request.k, 2**31)))
        hits = _explained(view, chosen, [names[number] for number in interests])
        note_pending(view)
    all_far = bool(hits) and len(far) == len(queues)
    if hits:
        _note_nothing_close([name for name, queue in zip(names, queues, strict=False) if queue in far], all_far)
    taken = (record.paper.id for record in records or () if record.paper.id)
    return Hits(hits, nothing_close=all_far, taken_keys=taken)


def _names(view: SearchView, library: Library, interests: Labels) -> list[str]:
    rows = (np.flatnonzero(interests == number) for number in range(interests.max() + 1))
    groups = tuple(tuple(library.papers[row] for row in each) for each in rows)
    return _name_groups(groups, background=tuple(view.db.papers(background(view).keys[:_BACKGROUND_FOR_NAMES])))


def _explained(view: SearchView, chosen: list[tuple[Queue, Ranked]], interests: list[str]) -> list[Recommendation]:
    """`interests` names that of each of the library's papers."""
    plain = {
        queue: iter(to_hits(view, queue.query, [ranked for source, ranked in chosen if source is queue]))
        for queue in dict(chosen)
    }
    hits = []
    for rank, (queue, ranked) in enumerate(chosen, 1):
        nearest = queue.rows[np.argsort(-(queue.query.vectors @ ranked.vector), kind="stable")[:2]]
        closest, interest = tuple(queue.library.papers[row] for row in nearest), interests[nearest[0]]
        hits.append(next(plain[queue]).extended(Recommendation, rank=rank, interest=interest, closest=closest))
    return hits


def _note_nothing_close(names: list[str], all_far: bool) -> None:
    if all_far:
        notice("nothing_close", "Nothing here is close to any of your papers. These are the nearest.", interests=names)
    elif names:
        listed = " or ".join(f"“{name}”" for name in names)
        whose = "its" if len(names) == 1 else "their"
        text = f"Nothing here is close to your papers on {listed}, so {whose} places go to your other interests."
        notice("nothing_close", text, interests=names)
