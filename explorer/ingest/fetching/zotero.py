"""Bringing an index up to date with the user's Zotero library.

Every run reads the whole library. Going by dates of change would miss an item that syncs in late with an old date.
"""

import difflib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from explorer.errors import InvalidArgument, UnreadableFile
from explorer.formats.zotero.library import Collection, Item, Library
from explorer.formats.zotero.locating import find_library
from explorer.formats.zotero.zotero_reader import item_to_row, read_library
from explorer.ingest.adding import BATCH_RECORDS, Batch, Target, add_batches
from explorer.ingest.batch.storing import NO_TEXT
from explorer.ingest.embedding import Embedding
from explorer.ingest.inputs import records_of
from explorer.ingest.report import AddReport
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped
from explorer.sources.page import in_batches, wanted

NAMED_IN_NOTICE = 10


def fetch_zotero(target: Target, collection: str, *, limit: int | None, how: Embedding) -> AddReport:
    """Add the items of the whole library, or of one collection and those inside it. Nothing is ever removed."""
    path = find_library()
    library = _read(path)
    items, moved_out = library.items, []
    if collection:
        chosen = _with_subcollections(library, collection)
        items = [item for item in library.items if not chosen.isdisjoint(item.collections)]
        # An item that was taken out of the collection is read once more, so that the index learns where it is now.
        members = _former_members(target, chosen) - {item.slot for item in items}
        moved_out = [item for item in library.items if item.slot in members]
    items = items[: wanted(f"Zotero's collection {collection!r}" if collection else "Zotero", len(items), limit)]

    batches: Iterator[Batch] = ((part, {}) for part in in_batches(_records([*items, *moved_out], path), BATCH_RECORDS))
    report = add_batches(target, batches, how, action="fetch", subject=f"zotero {collection}".strip())

    if store := target.existing():
        keys = store.db.slots(library.slot_prefix)
        # Two items that were merged in Zotero are one paper here, and that paper has not left.
        gone = set(keys.values()) - {keys.get(item.slot) for item in library.items}
        _tell_of_leavers("your Zotero library", store.db.papers_by_key(gone))
        moved = {keys.get(item.slot) for item in moved_out} - {keys.get(item.slot) for item in items}
        papers = store.db.papers_by_key(key for key in moved if key is not None)
        _tell_of_leavers(f"the collection {collection!r}", papers)
    return report


def _read(path: Path) -> Library:
    try:
        return read_library(path)
    except (UnreadableFile, OSError) as error:
        raise UnreadableFile(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from None


def _with_subcollections(library: Library, typed: str) -> set[Collection]:
    """`typed` is a collection's name, or the end of its path, as in "Thesis/Methods"."""
    wish = " ".join(typed.casefold().split())
    paths = {collection: "/".join(collection.path) for collection in library.collections}
    compared = {collection: " ".join(path.casefold().split()) for collection, path in paths.items()}
    fitting = [each for each in paths if compared[each] == wish]
    fitting = fitting or [each for each in paths if compared[each].endswith(f"/{wish}")]
    if len(fitting) > 1:
        choices = ", ".join(sorted(repr(paths[each]) for each in fitting))
        raise InvalidArgument(f"Zotero has {len(fitting)} collections named {typed!r}. Give one of: {choices}")
    if not fitting:
        names = sorted(collection.name for collection in library.collections)
        shown = ", ".join(map(repr, difflib.get_close_matches(typed, names) or names[:20])) or "none"
        raise InvalidArgument(f"Zotero has no collection {typed!r}.\nAmong its collections: {shown}")
    top = fitting[0].path
    return {collection for collection in library.collections if collection.path[: len(top)] == top}


def _former_members(target: Target, collections: set[Collection]) -> set[str]:
    """The slots of the records that were in any of these collections when they were last read."""
    if not (store := target.existing()):
        return set()
    names = {collection.name for collection in collections}
    entries = store.db.entries(store.db.keys_in_collections(sorted(names)).tolist()).values()
    return {each.slot for entry in entries for each in entry.versions if not names.isdisjoint(each.paper.collections)}


def _records(items: Sequence[Item], path: Path) -> list[Record | Skipped]:
    def placed(item: Item, record: Record | Skipped) -> Record | Skipped:
        if isinstance(record, Record) and record.paper.text:
            return replace(record, source=str(path), slot=item.slot)
        # Zotero shows no record numbers, but its search box finds an item by its key.
        reason = record.reason if isinstance(record, Skipped) else NO_TEXT
        return Skipped(str(path), record.position, f"{reason} (item {item.key})")

    return list(map(placed, items, records_of([item_to_row(item) for item in items])))


def _tell_of_leavers(place: str, by_key: Mapping[int, Paper]) -> None:
    if not (papers := [by_key[key] for key in sorted(by_key)]):
        return
    count = "1 paper has" if len(papers) == 1 else f"{len(papers):,} papers have"
    lines = [f"{count} left {place}. Nothing was removed from the index."]
    lines += [f"  {paper.id}  {paper.label}" for paper in papers[:NAMED_IN_NOTICE]]
    lines += [f"  and {len(papers) - NAMED_IN_NOTICE:,} more"] * (len(papers) > NAMED_IN_NOTICE)
    notice(
        "left_zotero",
        "\n".join(lines),
        remedy="To remove a paper, call remove(id).",
        ids=[paper.id for paper in papers],
    )
