"""The half of `PaperIndex` that works on one index or on several: finding papers, and reading them.

Methods import late, so that a search loads only what it needs.
"""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions
from explorer.index.arguments import Id, Ids, name_of, names_of, text_of
from explorer.index.filtering import FilterResolver
from explorer.ingest import lookup
from explorer.notices import about, notice, with_notices
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.search import searching
from explorer.search.hits import Hits
from explorer.search.query import as_vector, query_text
from explorer.search.searching import Request
from explorer.storage import locations
from explorer.storage.sorting import Order, papers_in_order
from explorer.storage.store import Store

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from explorer.drafts.manuscript import DraftSource
    from explorer.ingest.duplicates import Pair
    from explorer.ingest.inputs import Papers
    from explorer.search.ranking import Mode
    from explorer.storage.citing import Cited
    from explorer.storage.searchable import Searchable
    from explorer.survey.people import People
    from explorer.survey.results import Survey
    from explorer.survey.surveying import Question


class Finder:
    def __init__(self, path: Path, *, model: str | None = None, progress: Progress = silent) -> None:
        """Unlike `open`, this leaves the disk alone until the index is first used."""
        self.path, self._model, self._progress = Path(path).resolve(), model, progress
        self._several: Mapping[str, Finder] = {}
        """The indexes that were opened together, by the names that hits give them. `path` is then the first one's."""

    def __repr__(self) -> str:
        return f"<PaperIndex {' + '.join(map(repr, self._members))}: {len(self) if self.exists else 0:,} papers>"

    # Finding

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
        chosen = self._filters.resolve(filters)
        request = Request(k, mode, chosen, diverse, exact, feedback, min_similarity, prior=prior, as_typed=as_typed)
        if (vector := as_vector(text)) is not None:
            return searching.search_by_vector(self._searched, vector, request)
        return searching.search(self._searched, text_of(text, "The query"), request)

    def search_each(self, texts: Iterable[str], k: int = 10, **options: Any) -> Iterator[Hits]:
        """`search` for each text in turn, with any of its options. Every hit and notice names its `query`.

        A text that is no query, such as an empty cell, gets no hits and a notice, and the rest are still answered.
        """
        options = {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}
        for text in [texts] if isinstance(texts, str) else texts:
            with about(query=str(text)):
                hits = self._search_one(text, k, options)
            yield hits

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
        chosen = self._filters.resolve(filters)
        request = Request(k, mode, chosen, diverse, exact, feedback, min_similarity, prior=prior, as_typed=as_typed)
        like, against = (lookup.examples(self._searched, names_of(each), offline=offline) for each in (ids, unlike))
        topic = None if about is None else text_of(about, "about")
        return searching.similar(self._searched, like, against, topic, request)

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

        request = Request(k, mode, self._filters.resolve(filters), exact=exact, min_similarity=min_similarity)
        return related(self._searched, draft, cited=None if cited is None else list(papers_of(cited)), request=request)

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

        request = Request(filters=self._filters.resolve(filters), as_typed=as_typed)
        return survey(self._searched, self._question(text, like, offline), request)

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

        request = Request(k, filters=self._filters.resolve(filters), as_typed=as_typed)
        names = [text_of(each, "A conflict") for each in ([conflict] if isinstance(conflict, str) else conflict or ())]
        return people(
            self._searched, self._question(text, like, offline), request, reviewers=reviewers, conflicts=names
        )

    def duplicates(self, *, min_similarity: float | None = None) -> list[Pair]:
        """Pairs that may be one paper, most similar first: those that the rules doubt, and those with like texts.

        With `min_similarity`, they are the pairs with at least that cosine. With several indexes, the two papers of a
        pair are in different ones.
        """
        from explorer.ingest.duplicates import find_duplicates, find_duplicates_across

        if len(self._members) == 1:
            return find_duplicates(self.store, min_similarity=min_similarity, progress=self._progress)
        stores = {name: each.store for name, each in self._members.items()}
        return find_duplicates_across(stores, min_similarity=min_similarity, progress=self._progress)

    # Reading

    def __len__(self) -> int:
        return self._searched.paper_count()

    def __iter__(self) -> Iterator[Paper]:
        return self.papers()

    def __contains__(self, paper_id: Id) -> bool:
        name = name_of(paper_id)
        try:
            return lookup.find_key(self._searched.db, name) is not None
        except InvalidArgument:  # several papers have this title
            return True

    def get(self, paper_id: Id) -> Paper:
        """The paper with this id, alias, DOI, arXiv id, PMID or title."""
        return lookup.require_papers(self._searched, [name_of(paper_id)]).popitem()[1]

    def papers(self, *, sort: Order | None = None, **filters: Unpack[FilterOptions]) -> Iterator[Paper]:
        """The papers that pass the filters, in the order of adding.

        `sort` puts first the latest "year", the most "citations" or the last "added", or goes by "title" from A to Z.
        """
        return papers_in_order(self._searched.db, self._filters.keys(filters), sort)

    def cite(self, ids: Ids, *, to: str | os.PathLike[str] | None = None, format: str | None = None) -> Cited:
        """The papers' citations, in "bibtex" or "ris", and their keys. They hold nothing private.

        Those that the bibliography `to` lacks are added to it. What it had stays as it was, and keeps its keys.
        """
        from explorer.storage.citing import cite

        papers = lookup.require_papers(self._searched, names_of(ids)).values()
        return cite(list(papers), None if to is None else Path(to), format)

    @property
    def exists(self) -> bool:
        """Whether the index is on disk."""
        return locations.is_index(self.path)

    def snapshot(self) -> AbstractContextManager[None]:
        """A block in which this thread's reads all see one state of the index, whatever other processes write."""
        return self._searched.snapshot()

    def close(self) -> None:
        if self._several:
            self._searched.close()
        elif "store" in vars(self):
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    # The package's own

    @cached_property
    def store(self) -> Store:
        """The one index's storage. With several this refuses, so that nothing can act on the first of them alone."""
        if self._several:
            raise InvalidArgument(
                f"That works on one index at a time, and {len(self._several)} were given: {', '.join(self._several)}.\n"
                "Several indexes can only be searched and listed together."
            )
        return Store(self.path, self._progress)

    @cached_property
    def _searched(self) -> Searchable:
        if not self._several:
            return self.store
        from explorer.storage.several.store import SeveralStores

        return SeveralStores({name: each.store for name, each in self._several.items()}, self._progress)

    @property
    def _members(self) -> Mapping[str, Finder]:
        return self._several or {self.path.name: self}

    @cached_property
    def _filters(self) -> FilterResolver:
        return FilterResolver(self._searched)

    @with_notices
    def _search_one(self, text: str, k: int, options: dict[str, Any]) -> Hits:
        try:
            query_text(text_of(text, "A query"))
        except InvalidArgument as error:
            notice("query_skipped", f"Skipped. {error}")
            return Hits()
        hits = self.search(text, k, **options)
        if not hits:
            notice("no_hits", "No papers match.")
        hits[:] = [replace(hit, query=text) for hit in hits]
        return hits

    def _question(self, text: str | None, like: Ids, offline: bool) -> Question:
        """The text, or else each paper's key. A `Paper` that this index lacks stands for itself."""
        like = list(like) if isinstance(like, Iterable) and iter(like) is like else like
        names = names_of(() if like is None else like)
        if (text is None) != bool(names):
            raise InvalidArgument("Give the subject either as a text or as papers to be like.")
        if text is not None:
            return text_of(text, "The subject")
        given: list[Any] = [
            getattr(each, "paper", each) for each in (like if isinstance(like, list | tuple) else [like])
        ]
        if all(isinstance(each, Paper) and each.text for each in given):
            return [lookup.find_paper(self._searched.db, each) or each for each in given]
        return lookup.examples(self._searched, names, offline=offline)
