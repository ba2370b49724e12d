"""An index ranked against a library. Each interest is a query of its own, and gets its share of the list."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.errors import InvalidArgument
from explorer.notices import notice
from explorer.paper import Mark, Paper, Record
from explorer.recommend.library import gather_library
from explorer.recommend.places import share_places
from explorer.recommend.queues import Queue, queues_for
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.ranking import Ranked, to_hits
from explorer.search.searching import Request, note_pending
from explorer.storage.searchable import Searchable, SearchView
from explorer.storage.store import healing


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
        queues = queues_for(view, library, disliked, request.scope(view, library.owned.union(liked, disliked)))
        served = [queue for queue in queues if queue.close] or queues
        hits = _explained(view, list(islice(share_places(served, view.copies), min(request.k, 2**31))))
        note_pending(view)
    if hits:
        _note_nothing_close(queues)
    far = bool(hits) and not served[0].close
    return Hits(hits, nothing_close=far, taken_keys=(record.paper.id for record in records or () if record.paper.id))


def _explained(view: SearchView, chosen: list[tuple[Queue, Ranked]]) -> list[Recommendation]:
    plain = {
        queue: iter(to_hits(view, queue.query, [ranked for source, ranked in chosen if source is queue]))
        for queue in dict(chosen)
    }
    hits = []
    for rank, (queue, ranked) in enumerate(chosen, 1):
        nearest = np.argsort(-(queue.query.vectors @ ranked.vector), kind="stable")[:2]
        closest = tuple(queue.examples[row] for row in nearest)
        hits.append(next(plain[queue]).extended(Recommendation, rank=rank, interest=queue.name, closest=closest))
    return hits


def _note_nothing_close(queues: list[Queue]) -> None:
    names = [queue.name for queue in queues if not queue.close]
    if len(names) == len(queues):
        notice("nothing_close", "Nothing here is close to any of your papers. These are the nearest.", interests=names)
    elif names:
        listed = " or ".join(f"“{name}”" for name in names)
        whose = "its" if len(names) == 1 else "their"
        text = f"Nothing here is close to your papers on {listed}, so {whose} places go to your other interests."
        notice("nothing_close", text, interests=names)
