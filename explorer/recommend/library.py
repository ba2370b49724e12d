"""A researcher's own papers, with vectors that compare with an index's."""

import logging
from dataclasses import dataclass, replace

import numpy as np

from explorer.errors import InvalidArgument
from explorer.formats.reading import Reading
from explorer.ingest.inputs import Papers, as_source, papers_of, without_skipped
from explorer.ingest.lookup import versions
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.storage.remembered import remembered_records, remembered_vectors
from explorer.storage.store import Store, View
from explorer.text.markup import fold
from explorer.vectors.arrays import Vectors

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Library:
    papers: list[Paper]
    vectors: Vectors
    owned: set[int]
    """The index's keys for these papers, in any version."""


def read_library(view: View, source: Papers | Store, progress: Progress = silent) -> Library:
    """Only what neither index has a vector for is embedded, and only once."""
    given, ready = _contents(view, source)
    owned: set[int] = set()
    entries: dict[str, tuple[Paper, Vectors | None]] = {}
    for row, paper in enumerate(given):
        keys = versions(view.db, paper)
        owned |= keys
        vector = None if ready is None else ready[row]
        for key, known in view.db.papers_by_key(sorted(keys)[:1]).items():
            if known.abstract or not paper.abstract:  # so a bare reference borrows the index's abstract
                paper = replace(known, id=paper.id or known.id)
                vector = view.db.vectors([key])[0]
        name = fold(paper.title) or paper.text
        if name and (name not in entries or paper.abstract):
            entries[name] = paper, vector if vector is not None and vector.any() else None
    if not entries:
        raise InvalidArgument("The library has no papers. Give a file or an index that has some.")
    papers = [paper for paper, _ in entries.values()]
    if bare := sum(not paper.abstract for paper in papers):
        log.warning("%s of your %s papers have no abstract, so their titles stand in.", f"{bare:,}", f"{len(papers):,}")
    unembedded = [paper.text for paper, vector in entries.values() if vector is None]
    fresh = iter(remembered_vectors(view.model, unembedded, progress))
    return Library(papers, np.stack([next(fresh) if each is None else each for _, each in entries.values()]), owned)


def _contents(view: View, source: Papers | Store) -> tuple[list[Paper], Vectors | None]:
    if not isinstance(source, Store):
        given = as_source(source)
        from_files = isinstance(given, Reading) and given.files
        return without_skipped(remembered_records(given)) if from_files else papers_of(given), None
    with source.snapshot():
        papers = source.db.papers(keys := source.db.keys())
        usable = source.model is not None and source.model.identity == view.model.identity
        return papers, source.db.vectors(keys) if usable else None
