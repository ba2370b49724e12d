"""Ranking an index against a library."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions
from explorer.index.filtering import Filtering
from explorer.notices import with_notices
from explorer.search.searching import Request

if TYPE_CHECKING:
    from explorer.index import PaperIndex
    from explorer.ingest.inputs import Papers
    from explorer.search.hits import Hits
    from explorer.search.ranking import Mode


class Recommending(Filtering):
    @with_notices
    def recommend(
        self,
        like: Papers | PaperIndex | None = None,
        k: int = 20,
        *,
        mode: Mode = "hybrid",
        min_similarity: float | None = None,
        exact: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """This index ranked against a library, each interest with its share. With none, against the liked papers."""
        from explorer.index import PaperIndex
        from explorer.recommend.recommending import recommend

        request = Request(k, mode, self._filters(filters), exact=exact, min_similarity=min_similarity)
        return recommend(self.store, like.store if isinstance(like, PaperIndex) else like, request)
