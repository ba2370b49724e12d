"""`PaperIndex`: opening an index, and all that takes a single one. Its other half, finding papers, is in finder.py."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self, Unpack

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions, parse_date, parse_filters, parse_mark
from explorer.index.arguments import (
    Id,
    Ids,
    Place,
    change_number,
    name_of,
    names_of,
    only_place,
    places_of,
    text_of,
    whole_number,
)
from explorer.index.finder import Finder
from explorer.ingest import lookup
from explorer.notices import with_notices
from explorer.paper import Paper, Record
from explorer.progress import Progress, silent
from explorer.search.searching import Request
from explorer.storage import locations
from explorer.vectors.arrays import Vectors, unit

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from pandas import DataFrame

    from explorer.evaluation.evaluating import Result
    from explorer.ingest.adding import Target
    from explorer.ingest.inputs import Item, Papers
    from explorer.ingest.report import AddReport
    from explorer.maps.paper_map import PaperMap
    from explorer.search.hits import Hits
    from explorer.search.ranking import Mode
    from explorer.storage.info import Info
    from explorer.storage.sql.history import Change
    from explorer.topics.topics import Topics


class PaperIndex(Finder):
    """A named, searchable set of papers. Threads may share one, and it sees other processes' writes at once."""

    _is_stand_in = False
    """Whether these are the sample papers, opened because no index was named."""

    @classmethod
    def open(
        cls,
        index: Place | Sequence[Place] | None = None,
        *,
        create: bool = False,
        model: str | None = None,
        progress: Progress = silent,
        samples: bool = True,
    ) -> Self:
        """Open an index by name or path. With neither, that is `default`, or the sample papers if there is none.

        A list of indexes is ranked and listed as one. With `samples=False`, the sample papers are opened only if named.
        """
        places = places_of(index)
        if len(places) > 1 and not create:
            members = [cls.open(each, model=model, progress=progress) for each in places]
            opened = cls(members[0].path, progress=progress)
            opened._several = dict(zip(cls.labels([each.path for each in members]), members, strict=True))
            _ = opened._searched.model  # refuses indexes that have different models
            return opened
        given = only_place(places)
        name = locations.choose(given, writing=create or not samples)
        opened = cls(locations.locate(name), model=model, progress=progress)
        opened._is_stand_in = name == locations.SEEDS and locations.choose(given, writing=True) != name
        locations.mention_namesakes(name)
        exists = opened.exists
        if name == locations.SEEDS and not create:
            if not exists or not opened.store.model or opened.store.db.pending_count():
                opened._add_samples()
        elif not (exists or create):
            raise locations.unknown_index(name)
        if opened.store.model and model:
            from explorer.ingest.embedding import Embedding

            Embedding(model).model_for(opened.store.model)
        return opened

    @staticmethod
    def locate(index: Place | Sequence[Place] | None = None) -> Path:
        """The folder that a name or path stands for, whether or not an index is there yet."""
        name = locations.choose(only_place(places_of(index)), writing=True)
        locations.mention_namesakes(name)
        return locations.locate(name)

    @staticmethod
    def names() -> list[str]:
        """The indexes that can be opened by name."""
        return locations.names()

    @staticmethod
    def labels(paths: Sequence[Path]) -> list[str]:
        """What hits call each of these indexes: its folder's name, or its path if two have that name."""
        names = [path.name for path in paths]
        return [str(path) if names.count(path.name) > 1 else path.name for path in paths]

    # Adding

    @with_notices
    def add(
        self,
        papers: Papers,
        *,
        vectors: ArrayLike | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
        dry_run: bool = False,
    ) -> AddReport:
        """Add or update papers, embedding only what is new. `vectors`, one row a paper, skips embedding.

        `columns` and `encoding` are for the files that are given by their paths, as in `read_papers`. With
        `dry_run`, the report says what would happen, and nothing changes.
        """
        from explorer.ingest.adding import add
        from explorer.ingest.embedding import Embedding
        from explorer.ingest.inputs import records_of, subject_of

        records = records_of(papers, columns=columns, encoding=encoding)
        how = Embedding(model or self._model, precision, device, cluster)
        return add(self._target(), records, vectors, how, subject=subject_of(papers), dry_run=dry_run)

    @with_notices
    def fetch(
        self,
        source: str,
        query: Ids | None = None,
        *,
        since: date | str | None = None,
        limit: int | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> AddReport:
        """Add papers from a source. What `query` is depends on the source:

        - icml, iclr, neurips, pmlr, arxiv, pubmed, openalex: a year, a volume or a search.
        - zotero: a collection of your library, or nothing for all of it.
        - references: the papers whose reference lists to download, or nothing for all that lack one.
        - around: the papers whose cited and citing works to add.

        The last two return a report that also has `asked`, `got_references`, `papers` and `with_references`.
        """
        from explorer.ingest.embedding import Embedding
        from explorer.ingest.fetching.by_source import fetch

        return fetch(
            self._target(),
            text_of(source, "source").strip().lower(),
            None if query is None else names_of(query),
            since=parse_date(since) if since else None,
            limit=None if limit is None else whole_number(limit, "limit"),
            how=Embedding(model or self._model, precision, device, cluster),
        )

    def reindex(
        self,
        model: str | None = None,
        *,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> int:
        """Embed every paper again, and return their number. The old vectors serve until the new ones are complete."""
        from explorer.ingest.embedding import Embedding, reindex

        self._model = None
        return reindex(self.store, Embedding(model, precision, device, cluster))

    # Marking and correcting

    def mark(self, ids: Ids, mark: str | None) -> list[Paper]:
        """Remember papers as "liked", "disliked" or "seen", and return them. None or "none" forgets."""
        from explorer.ingest.editing import set_mark

        return set_mark(self.store, names_of(ids), parse_mark(None if mark is None else text_of(mark, "A mark")))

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

        collections = parse_filters({"collection": like_collection}).collections
        self._filters.require_collections(collections)
        chosen = self._filters.resolve(filters)
        if remember:
            self.mark([], "seen")  # refuses at once where marks cannot be saved
            chosen = replace(chosen, unseen=chosen.unseen or chosen.marked is None)
        request = Request(k, mode, chosen, exact=exact, min_similarity=min_similarity)
        records = None if like is None else read_libraries(self._items_of(like))
        hits = recommend(self._searched, records, collections, request)
        if remember:
            self.mark([hit for hit in hits if not hit.paper.mark], "seen")
        return hits

    def collect(self, name: str, ids: Ids, *, remove: bool = False) -> list[Paper]:
        """Put papers in the collection with this name, or with `remove` take them out of it. Returns the papers."""
        from explorer.ingest.editing import collect

        return collect(self.store, text_of(name, "A collection's name"), names_of(ids), remove=remove)

    def edit(
        self,
        paper_id: Id,
        *,
        title: str | None = None,
        abstract: str | None = None,
        author: str | Iterable[str] | None = None,
        year: int | str | None = None,
        venue: str | None = None,
        doi: str | None = None,
        url: str | None = None,
        note: str | None = None,
    ) -> Paper:
        """Set fields of a paper, and return it. Empty text empties a field. Edits outlive adding its records again.

        `author` is one name or several, and replaces the whole list.
        """
        from explorer.ingest.editing import edit

        texts = {"title": title, "abstract": abstract, "venue": venue, "doi": doi, "url": url, "note": note}
        fields: dict[str, Any] = {name: text_of(text, name) for name, text in texts.items() if text is not None}
        if author is not None:
            people = author if isinstance(author, Iterable) and not isinstance(author, str) else [author]
            fields["authors"] = [text_of(person, "An author") for person in people]
        if year is not None:
            fields["year"] = str(year)
        return edit(self.store, name_of(paper_id), fields)

    def remove(self, ids: Ids) -> list[Paper]:
        """Remove papers, and return them. If any id is unknown, none is removed."""
        from explorer.ingest.editing import remove

        return remove(self.store, names_of(ids))

    def merge(self, ids: Ids, *more: Id) -> Paper:
        """Make one paper of several, and return it. It keeps the first id, and answers to the others."""
        from explorer.ingest.merging import merge

        return merge(self.store, [*names_of(ids), *names_of(more)])

    def split(self, paper_id: Id) -> list[Paper]:
        """Make a paper of each of a paper's records, with the id that it came with. Returns them."""
        from explorer.ingest.merging import split

        return split(self.store, name_of(paper_id))

    def history(self, *, clear: bool = False, undone: bool = False) -> list[Change]:
        """The changes that can be undone or, with `undone`, redone. The next to be taken comes first.

        `clear` forgets them all, and erases what they removed.
        """
        from explorer.ingest import history
        from explorer.storage.sql.history import changes

        if clear:
            history.clear(self.store)
        return changes(self.store.db, undone=undone)

    def undo(self, change: Change | int | None = None) -> Change:
        """Take back the latest change, whole, and return it. Given a change or its number, refuse to take another."""
        from explorer.ingest.history import step

        return step(self.store, change_number(change), redo=False, samples=self._is_stand_in)

    def redo(self, change: Change | int | None = None) -> Change:
        """Take back the latest undo, and return its change. Given a change or its number, refuse to take another."""
        from explorer.ingest.history import step

        return step(self.store, change_number(change), redo=True)

    def recording(self) -> AbstractContextManager[list[Change]]:
        """A block that gives a list. Afterwards that holds the changes which this thread made in it, latest first."""
        from explorer.storage.sql.history import recording

        return recording(self.path, lambda: self.store.db)

    # The index as a whole

    def info(self) -> Info:
        """Where the index is, its model, its counts by venue and year, and the other indexes."""
        from explorer.storage.info import describe

        return describe(self.store)

    def records(self, paper_id: Id) -> list[Record]:
        """The records that a paper is made from, as they arrived, each with its source and position."""
        from explorer.ingest.history import records_of_paper

        return records_of_paper(self.store, name_of(paper_id))

    def vectors(self, ids: Ids | None = None, **filters: Unpack[FilterOptions]) -> Vectors:
        """A unit vector for each of `ids`, or else for each of `papers(**filters)`. One still to be made is zeros."""
        with self.store.snapshot():
            if ids is None:
                return unit(self.store.db.vectors(self._filters.keys(filters)))
            if self._filters.keys_if_filtered(filters) is not None:
                raise InvalidArgument("Give ids or filters. With both, the rows would not line up with the ids.")
            keys = [key for name in names_of(ids) for key in lookup.require_papers(self.store, [name])]
            return unit(self.store.db.vectors(keys))

    @with_notices
    def topics(
        self, count: int | None = None, *, within: int | str | None = None, **filters: Unpack[FilterOptions]
    ) -> Topics:
        """The index's topics, largest first, or the subtopics `within` one of them, by its number or name.

        Filters choose which papers are counted, and leave the grouping alone.
        """
        from explorer.topics.topics import find_topics

        among = self._filters.keys_if_filtered(filters)
        return find_topics(self.store, count=count, within=within, among=among, progress=self._progress)

    def map(self, *, on_top: PaperIndex | Iterable[PaperIndex] = (), **filters: Unpack[FilterOptions]) -> PaperMap:
        """The map of the papers that pass the filters. A notebook shows it, and `save` writes HTML, PNG or SVG.

        The papers of the indexes `on_top`, such as your library, are drawn among those that they are most like.
        """
        from explorer.maps.paper_map import PaperMap
        from explorer.maps.subject import Subject

        only = self._filters.keys_if_filtered(filters)
        others = [on_top] if isinstance(on_top, PaperIndex) else list(on_top)
        _, *names = self.labels([index.path for index in (self, *others)])
        libraries = {name: index.store for name, index in zip(names, others, strict=True)}
        return PaperMap(Subject(self.store, only, libraries), progress=self._progress)

    def to_dataframe(self, **filters: Unpack[FilterOptions]) -> DataFrame:
        """One row a paper, with its topic and its place on the map."""
        from explorer.maps.table import papers_table

        return papers_table(self.store, self._filters.keys(filters))

    def export(
        self,
        path: str | os.PathLike[str],
        *,
        format: str | None = None,
        private: bool | None = None,
        force: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> int:
        """Write papers to a file in the format that its suffix names, and return their number.

        The path "-" is standard output, where the format is JSON Lines unless it is given. Only with `force` does it
        replace a file that is not an earlier, unchanged export. BibTeX and RIS hold only citations, and the other
        formats also your notes, marks and collections; `private` decides that for any format.
        """
        from explorer.storage.exporting import export

        return export(self.store, Path(path), format, self._filters.resolve(filters), private=private, force=force)

    def check(self, *, repair: bool = False) -> list[str]:
        """What is wrong with the index, a sentence each; after `repair`, what still is."""
        from explorer.ingest.checking import check

        return check(self.store, repair=repair)

    def evaluate(
        self,
        folder: str | os.PathLike[str],
        *,
        split: str = "test",
        modes: Sequence[Mode] = ("hybrid", "dense", "keyword"),
        relevant_from: float = 1,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
    ) -> list[Result]:
        """Add the corpus of a labelled set in BEIR layout to this index, and score each mode on the set's queries."""
        from explorer.evaluation.evaluating import evaluate
        from explorer.evaluation.relevance import read_corpus, read_tasks

        corpus, tasks = read_corpus(Path(folder)), read_tasks(Path(folder), split)
        if self.exists and not {paper.id for paper in self.papers()} <= {paper.id for paper in corpus}:
            raise InvalidArgument(f"The index {self.path.name} holds other papers than this set's. Use a new index.")
        self.add(corpus, model=model, precision=precision, device=device)
        return evaluate(self.store, tasks, modes=modes, relevant_from=relevant_from)

    # The package's own

    def _add_samples(self) -> None:
        from explorer.ingest.adding import add
        from explorer.ingest.embedding import Embedding
        from explorer.ingest.inputs import records_of

        add(self._target(), records_of(locations.seed_files()), None, Embedding(self._model))

    def _target(self) -> Target:
        from explorer.ingest.adding import Target

        if self._several:
            _ = self.store  # refuses before anything is read or downloaded
        return Target(self.path, lambda: self.store, self._progress)

    def _items_of(self, like: Any) -> Iterator[Any]:
        """Nested libraries as one run of papers and paths."""
        from explorer.formats.read_papers import PaperReader

        if isinstance(like, Finder):
            yield from (each.path for each in like._members.values() if len(each))
        elif isinstance(like, str) and like in (locations.SEEDS, *self.names()) and not Path(like).exists():
            with PaperIndex.open(like, progress=self._progress) as other:
                yield from self._items_of(other)
        elif hasattr(like, "columns"):
            yield from like.to_dict("records")
        elif isinstance(like, Iterable) and not isinstance(like, str | bytes | Mapping | PaperReader):
            for each in like:
                yield from self._items_of(each)
        else:
            yield getattr(like, "paper", like)  # a hit stands for its paper
