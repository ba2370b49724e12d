"""Ranking an index against a text, some papers or a draft."""

from __future__ import annotations

from typing import TYPE_CHECKING, Unpack

from explorer.filters import FilterOptions
from explorer.index.arguments import Ids, names_of, text_of
from explorer.index.filtering import Filtering
from explorer.ingest import lookup
from explorer.notices import with_notices
from explorer.search import searching
from explorer.search.query import as_vector
from explorer.search.searching import Request

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from explorer.drafts.manuscript import DraftSource
    from explorer.ingest.inputs import Papers
    from explorer.search.hits import Hits
    from explorer.search.ranking import Mode


class Finding(Filtering):
    @with_notices
    def search(
        self,
        text: str | ArrayLike,
        k: int = 10,
        *,
        mode: Mode = "hybrid",
        diverse: bool = False,
        min_similarity: float | None = None,
        feedback: bool = False,
        exact: bool = False,
        prior: bool = False,
        as_typed: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """The papers nearest to a text of any length, which may name an author, or to a vector.

        With `feedback`, liked and disliked marks nudge the order. With `prior`, the work that the nearest papers cite
        comes first. With `as_typed`, typos are not corrected.
        """
        chosen = self._filters(filters)
        request = Request(k, mode, chosen, diverse, exact, feedback, min_similarity, prior=prior, as_typed=as_typed)
        if (vector := as_vector(text)) is not None:
            return searching.search_by_vector(self.store, vector, request)
        return searching.search(self.store, text_of(text, "The query"), request)

    @with_notices
    def similar(
        self,
        ids: Ids,
        k: int = 10,
        *,
        unlike: Ids = (),
        about: str | None = None,
        mode: Mode = "hybrid",
        diverse: bool = False,
        min_similarity: float | None = None,
        feedback: bool = False,
        exact: bool = False,
        offline: bool = False,
        prior: bool = False,
        as_typed: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """Papers like these. An arXiv id, DOI or PMID that is not in the index is looked up, unless `offline`."""
        chosen = self._filters(filters)
        request = Request(k, mode, chosen, diverse, exact, feedback, min_similarity, prior=prior, as_typed=as_typed)
        like, against = (lookup.examples(self.store, names_of(each), offline=offline) for each in (ids, unlike))
        topic = None if about is None else text_of(about, "about")
        return searching.similar(self.store, like, against, topic, request)

    @with_notices
    def related(
        self,
        draft: DraftSource,
        k: int = 10,
        *,
        cited: Papers | None = None,
        mode: Mode = "hybrid",
        min_similarity: float | None = None,
        exact: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """Close papers that a draft does not cite.

        A `str` is the draft's text, a `Path` is its file, and a mapping holds its files' contents by name.
        """
        from explorer.ingest.inputs import papers_of
        from explorer.related.relating import related

        request = Request(k, mode, self._filters(filters), exact=exact, min_similarity=min_similarity)
        return related(self.store, draft, cited=None if cited is None else list(papers_of(cited)), request=request)
