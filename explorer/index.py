"""`PaperIndex`, a thin front. Most layers are imported where they are used, so a search loads only what it needs."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self, Unpack

from explorer.filters import FilterOptions, Filters, parse_date, parse_filters, parse_mark
from explorer.ingest import editing, lookup
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.search import searching
from explorer.search.searching import Request
from explorer.storage import locations
from explorer.storage.info import Info, describe
from explorer.storage.sql.selection import select
from explorer.storage.store import Store
from explorer.vectors.arrays import unit

if TYPE_CHECKING:
    from numpy.typing import ArrayLike
    from pandas import DataFrame

    from explorer.ingest.duplicates import Pair
    from explorer.ingest.inputs import Papers
    from explorer.ingest.report import AddReport
    from explorer.maps.paper_map import PaperMap
    from explorer.search.hits import Hits
    from explorer.search.ranking import Mode
    from explorer.topics.topics import Topics
    from explorer.vectors.arrays import Keys, Vectors

Ids = str | Iterable[str]


class PaperIndex:
    """A named, searchable set of papers. Threads may share one, and it sees other processes' writes at once."""

    def __init__(self, path: Path, *, model: str | None = None, progress: Progress = silent) -> None:
        """Unlike `open`, this leaves the disk alone until the index is first used."""
        self.path, self._model, self._progress = Path(path).resolve(), model, progress

    @classmethod
    def open(
        cls,
        index: str | os.PathLike[str] | None = None,
        *,
        create: bool = False,
        model: str | None = None,
        progress: Progress = silent,
    ) -> Self:
        """Open an index by name or path. With neither, that is `default`, or the sample papers if there is none."""
        name = locations.choose(index, writing=create)
        opened = cls(locations.locate(name), model=model, progress=progress)
        exists = locations.is_index(opened.path)
        if name == locations.SEEDS and not create:
            if not exists or not opened.store.model or opened.store.db.pending_count():
                opened.add(locations.seed_files())
        elif not (exists or create):
            raise locations.unknown_index(name)
        if opened.store.model and model:
            from explorer.ingest.embedding import Embedding

            Embedding(model).model_for(opened.store.model)
        return opened

    @cached_property
    def store(self) -> Store:
        """The storage layer, for this package's own use."""
        return Store(self.path, self._progress)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<PaperIndex {self.path.name!r}: {len(self):,} papers>"

    def __len__(self) -> int:
        return self.store.db.count()

    def __iter__(self) -> Iterator[Paper]:
        return self.papers()

    def __contains__(self, paper_id: str) -> bool:
        return lookup.find_key(self.store.db, paper_id) is not None

    def get(self, paper_id: str) -> Paper:
        """The paper with this id, alias, DOI, arXiv id, PMID or title."""
        return lookup.require_papers(self.store, [paper_id]).popitem()[1]

    def papers(self, **filters: Unpack[FilterOptions]) -> Iterator[Paper]:
        """The papers that pass the filters, in the order of adding."""
        return (paper for _, paper in self.store.db.stream(self._keys(filters)))

    def vectors(self) -> Vectors:
        """The unit vectors of `list(index)`. A paper that still waits for its vector has zeros."""
        with self.store.snapshot():
            return unit(self.store.db.vectors(self.store.db.keys()))

    def to_dataframe(self, **filters: Unpack[FilterOptions]) -> DataFrame:
        """One row a paper, with its topic and its place on the map."""
        from explorer.maps.table import papers_table

        return papers_table(self.store, self._keys(filters))

    def info(self) -> Info:
        """Where the index is, its model, its counts by venue and year, and the other indexes."""
        return describe(self.store)

    def search(
        self,
        text: str,
        k: int = 10,
        *,
        mode: Mode = "hybrid",
        diverse: bool = False,
        min_similarity: float | None = None,
        feedback: bool = False,
        exact: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """The papers nearest to a text of any length. With `feedback`, liked and disliked marks nudge the order."""
        request = Request(k, mode, self._filters(filters), diverse, exact, feedback, min_similarity)
        return searching.search(self.store, text, request)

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
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """Papers like these. An arXiv id, DOI or PMID that is not in the index is looked up, unless `offline`."""
        request = Request(k, mode, self._filters(filters), diverse, exact, feedback, min_similarity)
        like, against = (lookup.examples(self.store, _names(each), offline=offline) for each in (ids, unlike))
        return searching.similar(self.store, like, against, about, request)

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
        from explorer.recommend.recommending import recommend

        request = Request(k, mode, self._filters(filters), exact=exact, min_similarity=min_similarity)
        return recommend(self.store, like.store if isinstance(like, PaperIndex) else like, request)

    def related(
        self,
        draft: str | Path,
        k: int = 10,
        *,
        cited: Papers | None = None,
        mode: Mode = "hybrid",
        min_similarity: float | None = None,
        exact: bool = False,
        **filters: Unpack[FilterOptions],
    ) -> Hits:
        """Close papers that a draft does not cite. A `str` is the draft's text, and a `Path` its file."""
        from explorer.ingest.inputs import papers_of
        from explorer.related.relating import related

        request = Request(k, mode, self._filters(filters), exact=exact, min_similarity=min_similarity)
        return related(self.store, draft, cited=None if cited is None else papers_of(cited), request=request)

    def topics(self, count: int | None = None, **filters: Unpack[FilterOptions]) -> Topics:
        """The index's topics, largest first. Filters choose which papers are counted, and leave the grouping alone."""
        from explorer.topics.topics import find_topics

        within = None if self._filters(filters) == Filters() else self._keys(filters)
        return find_topics(self.store, count=count, within=within, progress=self._progress)

    def map(self) -> PaperMap:
        """The map of all papers. It shows inline in a notebook, and `save` writes it as HTML, PNG or SVG."""
        from explorer.maps.paper_map import PaperMap

        return PaperMap(self.store, progress=self._progress)

    def duplicates(self, *, min_similarity: float | None = None) -> list[Pair]:
        """Likely pairs that the identity rules left apart, most similar first."""
        from explorer.ingest.duplicates import MIN_SIMILARITY, find_duplicates

        least = MIN_SIMILARITY if min_similarity is None else min_similarity
        return find_duplicates(self.store, min_similarity=least, progress=self._progress)

    def export(
        self, path: str | os.PathLike[str], *, format: str | None = None, **filters: Unpack[FilterOptions]
    ) -> int:
        """Write papers to a file in the format that its suffix names, and return their number."""
        from explorer.storage.exporting import export

        return export(self.store, Path(path), format, self._filters(filters))

    def add(
        self,
        papers: Papers,
        *,
        vectors: ArrayLike | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> AddReport:
        """Add or update papers, embedding only what is new. `vectors`, one row a paper, skips embedding."""
        from explorer.ingest.adding import Target, add
        from explorer.ingest.embedding import Embedding

        target = Target(self.path, lambda: self.store, self._progress)
        return add(target, papers, vectors, Embedding(model or self._model, precision, device, cluster))

    def fetch(
        self,
        source: str,
        query: str | int,
        *,
        since: date | str | None = None,
        limit: int | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> AddReport:
        """Download and add what icml, iclr, neurips, pmlr, arxiv, pubmed or openalex lists for a query."""
        from explorer.ingest.adding import Target, fetch
        from explorer.ingest.embedding import Embedding

        target = Target(self.path, lambda: self.store, self._progress)
        how = Embedding(model or self._model, precision, device, cluster)
        return fetch(target, source, str(query), parse_date(since) if since else None, limit, how)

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

    def remove(self, ids: Ids) -> list[Paper]:
        """Remove papers, and return them. If any id is unknown, none is removed."""
        return editing.remove(self.store, _names(ids))

    def mark(self, ids: Ids, mark: str | None) -> list[Paper]:
        """Remember papers as "liked", "disliked" or "seen", and return them. None or "none" forgets."""
        return editing.set_mark(self.store, _names(ids), parse_mark(mark))

    def check(self, *, repair: bool = False) -> list[str]:
        """What is wrong with the index, a sentence each; after `repair`, what still is."""
        from explorer.ingest.checking import check

        return check(self.store, repair=repair)

    def _filters(self, options: FilterOptions) -> Filters:
        if (topic := options.get("topic")) is None:
            return parse_filters(options)
        from explorer.topics.topics import topic_keys

        return parse_filters(options, within=topic_keys(self.store, topic).astype("int64").tobytes())

    def _keys(self, options: FilterOptions) -> Keys:
        return select(self.store.db, self._filters(options)).keys


def _names(ids: Ids) -> list[str]:
    return [ids] if isinstance(ids, str) else [each.id if isinstance(each, Paper) else str(each) for each in ids]
