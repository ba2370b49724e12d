"""From the filter keywords of a call to the papers that pass."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, reduce

import numpy as np

from explorer.errors import InvalidArgument
from explorer.filters import FilterOptions, Filters, parse_filters, parse_topic
from explorer.index.arguments import Ids, names_of
from explorer.index.author_filter import keys_by_any, papers_by
from explorer.ingest import lookup
from explorer.notices import notice
from explorer.storage.searchable import Searchable
from explorer.storage.store import Store
from explorer.vectors.arrays import Keys

_REMEMBERED = 8


class FilterResolver:
    """Looks up the collections, topics, people and papers that filter options name."""

    def __init__(self, store: Searchable) -> None:
        self.store = store
        # A famous paper or author has thousands of rows, and is usually asked about several times in a row. Each answer
        # is remembered for one version of the database.
        self._keys_citing = lru_cache(_REMEMBERED)(lambda key, _version: store.db.keys_citing(key))
        self._papers_by = lru_cache(_REMEMBERED)(lambda name, _version: papers_by(store.db, name))

    def resolve(self, options: FilterOptions) -> Filters:
        """Call this once for each public call: it gives notices, and uses up an option that is a generator."""
        filters = parse_filters(options)
        self.require_collections(filters.collections)
        if (among := options.get("among")) is not None:
            filters = replace(filters, ids=tuple(names_of(among)))
        groups = list(self._named_groups(options))
        if filters.authors:
            version = self.store.db.version()
            groups.append(keys_by_any({name: self._papers_by(name, version) for name in filters.authors}))
        if groups:
            filters = replace(filters, authors=(), within=reduce(np.intersect1d, groups).astype(np.int64).tobytes())
        self._note_vague_dates(filters)
        return filters

    def keys(self, options: FilterOptions) -> Keys:
        return self.store.select(self.resolve(options)).keys

    def keys_if_filtered(self, options: FilterOptions) -> Keys | None:
        filters = self.resolve(options)
        return None if filters == Filters() else self.store.select(filters).keys

    def require_collections(self, names: tuple[str, ...]) -> None:
        known = self.store.db.collections() if names else {}
        for name in names:
            if name.strip().casefold() not in map(str.casefold, known):
                listing = f"Its collections are: {', '.join(known)[:300]}" if known else "It has no collections yet."
                raise InvalidArgument(f"No collection {name[:80]!r} in this index.\n{listing}")

    def _named_groups(self, options: FilterOptions) -> Iterator[Keys]:
        """The papers that pass each option that names a topic or a paper."""
        if (topic := options.get("topic")) is not None:
            from explorer.topics.topics import topic_keys

            if not isinstance(self.store, Store):
                raise InvalidArgument("Each index numbers its own topics, so the topic filter needs a single index.")
            yield topic_keys(self.store, parse_topic(topic))
        if names := _names(options.get("cites")):
            yield np.concatenate([self._citing(name) for name in names])
        if names := _names(options.get("cited_by")):
            yield np.concatenate([self._cited_by(name) for name in names])

    def _citing(self, name: str) -> Keys:
        """The cited work need not be in the index, as long as some paper's references name it."""
        db = self.store.db
        if lookup.find_key(db, name) is None and len(keys := db.keys_citing_name(name)):
            return keys
        (key,) = lookup.require_papers(self.store, [name])
        if not db.has_references():
            _note_no_references("No paper in this index has a reference list, so none is known to cite another.")
        return self._keys_citing(key, db.version())

    def _cited_by(self, name: str) -> Keys:
        ((key, paper),) = lookup.require_papers(self.store, [name]).items()
        if not paper.references:
            _note_no_references(f"{paper.id} has no reference list, so what it cites is not known.")
        return self.store.db.keys_cited_by(key)

    def _note_vague_dates(self, filters: Filters) -> None:
        if filters.published and (count := len(self.store.select(replace(filters, vaguely=True)).keys)):
            first, last = (str(day.year) if 1 < day.year < 9999 else "" for day in filters.published)
            years = first if first == last else f"{first}..{last}"
            papers = "1 paper is" if count == 1 else f"{count:,} papers are"
            notice(
                "vague_dates",
                f"{papers} left out, being dated only by a year or month that lies partly outside the range.",
                remedy=f"To include such papers, pass published={years!r}.",
                count=count,
                years=years,
            )


def _names(ids: Ids | None) -> list[str]:
    return [] if ids is None else [name for name in names_of(ids) if name.strip()]


def _note_no_references(text: str) -> None:
    notice("no_reference_lists", text, remedy='To download reference lists, call fetch("references").')
