"""A researcher's own papers, with vectors that compare with an index's."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from explorer.errors import InvalidArgument
from explorer.formats.read_papers import PaperReader
from explorer.identity.grouping import group
from explorer.ingest.inputs import as_source, records_of, without_skipped
from explorer.ingest.lookup import versions
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped
from explorer.progress import Progress
from explorer.storage.remembered import remembered_records, remembered_vectors
from explorer.storage.searchable import SearchView
from explorer.storage.store import vectors_made_by
from explorer.vectors.arrays import Vectors


@dataclass(frozen=True)
class Library:
    """`papers`, `vectors` and `keys` have an entry for each work. The key is None for one that the index lacks."""

    papers: list[Paper]
    vectors: Vectors
    keys: list[int | None]
    owned: set[int]
    """The index's keys for every version of the user's papers."""


def read_libraries(items: Iterable[Any]) -> list[Record]:
    """The records of whatever `add` takes. Files are read through a cache."""
    found: list[Record | Skipped] = []
    others: list[Any] = []
    for item in items:
        source = as_source(item)
        if isinstance(source, PaperReader) and source.files:
            found += remembered_records(source)
        else:
            others.append(item)
    found += records_of(others)
    without_skipped(found)  # for its notice
    return [record for record in found if isinstance(record, Record)]


def gather_library(
    view: SearchView, records: Sequence[Record], keys: Sequence[int], disliked: Collection[int], progress: Progress
) -> Library:
    """One library from outside `records` and the index's own `keys`. A disliked paper is owned, but is no example."""
    owned, unwanted = set(keys), {each for key in disliked for each in (key, *view.copies(key))}
    indexed: dict[int, Paper] = {}
    outside: list[Record] = []
    for record in records:
        paper, known = record.paper, view.db.papers_by_key(versions(view.db, record.paper))
        owned.update(known)
        if paper.mark == "disliked" or not unwanted.isdisjoint(known):
            continue
        # The index's version has a vector already, and gives a bare reference its abstract.
        if usable := [key for key in sorted(known) if known[key].abstract or not paper.abstract]:
            indexed[usable[0]] = replace(known[usable[0]], id=paper.id or known[usable[0]].id)
        elif paper.text:
            outside.append(record)
    for key, paper in sorted(view.db.papers_by_key(keys).items()):
        if key not in unwanted and indexed.keys().isdisjoint([key, *view.copies(key)]):
            indexed[key] = paper

    outside = _each_work_once(outside)
    papers = [*indexed.values(), *(record.paper for record in outside)]
    if not papers:
        raise InvalidArgument(
            "The library has no papers, or only disliked ones. Give a file or an index that has some."
        )
    if bare := sum(not paper.abstract for paper in papers):
        text = f"{bare:,} of your {len(papers):,} papers have no abstract, so only their titles are compared."
        notice("no_abstracts", text, count=bare)

    model, made_by = view.model, vectors_made_by(view.db)
    vectors = np.zeros((len(papers), model.dimension), np.float32)
    vectors[: len(indexed)] = view.db.vectors(list(indexed))
    for row, record in enumerate(outside, len(indexed)):
        if record.vector is not None and record.model == made_by and len(record.vector) == model.dimension:
            vectors[row] = record.vector
    missing = np.flatnonzero(~vectors.any(axis=1))
    vectors[missing] = remembered_vectors(model, [papers[row].text for row in missing], progress)
    return Library(papers, vectors, [*indexed, *[None] * len(outside)], owned)


def _each_work_once(records: list[Record]) -> list[Record]:
    """Of several records of one work, the first that has an abstract."""
    copies = ([records[position] for position in each.members] for each in group([each.paper for each in records]))
    return [max(each, key=lambda record: bool(record.paper.abstract)) for each in copies]
