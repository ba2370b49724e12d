"""Ranking an index against a library."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack

from explorer.filters import FilterOptions, parse_filters
from explorer.index.editing import Editing
from explorer.index.filtering import Filtering
from explorer.index.opening import Opening
from explorer.notices import with_notices
from explorer.storage.locations import SEEDS

if TYPE_CHECKING:
    from explorer.index import PaperIndex
    from explorer.ingest.inputs import Item
    from explorer.search.hits import Hits
    from explorer.search.ranking import Mode


class Recommending(Filtering, Editing):
    @with_notices
    def recommend(
        self,
        like: Item | PaperIndex | Iterable[Item | PaperIndex | Iterable[Item]] | None = None,
        k: int = 20,
        *,
        like_collection: str | Iterable[str] | None = None,
        remember: bool = False,
        mode: Mode = "hybrid",
        min_similarity: float | None = None,
        exact: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """This index ranked against a library and the liked papers, each interest with its share.

        `like` is anything that `add` takes, another index or its name, or a list of these. `like_collection` takes the
        place of the liked papers. With `remember`, only unmarked papers are returned, and they are then marked as seen.
        """
        from explorer.recommend.library import read_libraries
        from explorer.recommend.recommending import recommend
        from explorer.search.searching import Request

        collections = parse_filters({"collection": like_collection}).collections
        self._require_collections(collections)
        chosen = self._filters(filters)
        if remember:
            self.mark([], "seen")  # refuses at once where marks cannot be saved
            chosen = replace(chosen, unseen=chosen.unseen or chosen.marked is None)
        request = Request(k, mode, chosen, exact=exact, min_similarity=min_similarity)
        records = None if like is None else read_libraries(self._items_of(like))
        hits = recommend(self.store, records, collections, request)
        if remember:
            self.mark([hit for hit in hits if not hit.paper.mark], "seen")
        return hits

    def _items_of(self, like: Any) -> Iterator[Any]:
        """Nested libraries as one run of papers, files and records."""
        from explorer.formats.read_papers import PaperReader
        from explorer.recommend.library import stored_records

        if isinstance(like, Opening):
            yield from stored_records(like.store)
        elif isinstance(like, str) and like in (SEEDS, *self.names()) and not Path(like).exists():
            with Opening.open(like, progress=self._progress) as other:
                yield from stored_records(other.store)
        elif hasattr(like, "columns"):
            yield from like.to_dict("records")
        elif isinstance(like, Iterable) and not isinstance(like, str | bytes | Mapping | PaperReader):
            for each in like:
                yield from self._items_of(each)
        else:
            yield getattr(like, "paper", like)  # a hit stands for its paper
