"""Surveying a subject, and finding its people."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Unpack

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions
from explorer.index.arguments import Ids, names_of, text_of
from explorer.index.filtering import Filtering
from explorer.ingest import lookup
from explorer.notices import with_notices
from explorer.paper import Paper
from explorer.search.searching import Request

if TYPE_CHECKING:
    from explorer.survey.people import People
    from explorer.survey.results import Survey
    from explorer.survey.surveying import Question


class Surveying(Filtering):
    @with_notices
    def survey(
        self,
        text: str | None = None,
        *,
        like: Ids = (),
        offline: bool = False,
        as_typed: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Survey:
        """The papers on the subject of a text or of some papers, with its subtopics, growth, foundations and people."""
        from explorer.survey.surveying import survey

        request = Request(filters=self._filters(filters), as_typed=as_typed)
        return survey(self.store, self._question(text, like, offline), request)

    @with_notices
    def people(
        self,
        text: str | None = None,
        k: int = 10,
        *,
        like: Ids = (),
        reviewers: bool = False,
        conflict: str | Iterable[str] | None = (),
        offline: bool = False,
        as_typed: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> People:
        """The authors whose work is nearest to a text or to some papers. `like` may be a `Paper` of another index.

        `reviewers` leaves out those papers' authors and their co-authors, and `conflict` names others to leave out.
        """
        from explorer.survey.surveying import people

        request = Request(k, filters=self._filters(filters), as_typed=as_typed)
        names = [text_of(each, "A conflict") for each in ([conflict] if isinstance(conflict, str) else conflict or ())]
        return people(self.store, self._question(text, like, offline), request, reviewers=reviewers, conflicts=names)

    def _question(self, text: str | None, like: Ids, offline: bool) -> Question:
        """The text, or else each paper's key. A `Paper` that this index lacks stands for itself."""
        like = list(like) if isinstance(like, Iterable) and iter(like) is like else like
        names = names_of(() if like is None else like)
        if (text is None) != bool(names):
            raise InvalidArgument("Give the subject either as a text or as papers to be like.")
        if text is not None:
            return text_of(text, "The subject")
        given = [getattr(each, "paper", each) for each in (like if isinstance(like, list | tuple) else [like])]
        if all(isinstance(each, Paper) and each.text for each in given):
            return [lookup.find_paper(self.store.db, each) or each for each in given]
        return lookup.examples(self.store, names, offline=offline)
