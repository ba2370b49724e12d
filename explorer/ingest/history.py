"""Where a paper came from, and undoing and redoing changes."""

from collections.abc import Sequence
from contextlib import suppress

from explorer.errors import InvalidArgument, StorageFailed
from explorer.ingest.lookup import require_papers
from explorer.notices import notice
from explorer.paper import Record
from explorer.storage.sql import undoing
from explorer.storage.sql.database import Database
from explorer.storage.sql.erasing import erase
from explorer.storage.sql.history import MARK, Change, changes
from explorer.storage.store import Store
from explorer.vectors.arrays import Keys


def records_of_paper(store: Store, name: str) -> list[Record]:
    (key,) = require_papers(store, [name])
    versions = [version for entry in store.db.entries([key]).values() for version in entry.versions]
    return [Record(each.paper, each.source, each.position, slot=each.slot) for each in versions]


def step(store: Store, number: int | None, *, redo: bool, samples: bool = False) -> Change:
    """Undo or redo the next change. If `number` is given, it must be that change's.

    `samples` says that these are the sample papers, opened because no index was named. They are not taken out.
    """
    db, exchange = store.db, undoing.redo if redo else undoing.undo
    if _next_change(db, number, redo=redo).action == MARK:  # marks never wait for a writer
        with db.transaction():
            if (change := _next_change(db, number, redo=redo)).action == MARK:
                exchange(db, change)
                return change
    with store.writing():
        with db.transaction():
            change = _next_change(db, number, redo=redo)  # the writer before this one may have made another
            if samples and change.added:
                raise InvalidArgument("There is nothing to undo: you have no index yet, and these are sample papers.")
            marks = {} if redo else undoing.set_marks_aside(db, change)
            restored = exchange(db, change)
        catch_up(store, restored)
    if marks:
        named = ", ".join(list(marks)[:10]) + ("…" if len(marks) > 10 else ".")
        text = f"{len(marks):,} of the papers that were taken out had a mark: {named}"
        notice("marks_dropped", f"{text} The marks come back with them, if you redo or add them again.", marks=marks)
    return change


def clear(store: Store) -> None:
    """The derived files are made again too, since they keep the words and vectors of removed papers for a while."""
    with store.writing():
        if store.model:
            store.refresh(rebuild=True)
        for saved in store.folder.glob("*.npz"):  # topics and map labels quote the papers
            saved.unlink()
        erase(store.db)


def catch_up(store: Store, keys: Keys | Sequence[int]) -> None:
    """After a change, embed those of its papers that lack a vector, and refresh the derived files."""
    if len(store.db.pending_keys(keys)):
        from explorer.ingest.embedding import Embedding, embed_pending  # most changes need no model

        embed_pending(store, Embedding(), among=keys)
    else:
        with suppress(StorageFailed):  # the change stands even on a full disk: stale entries are masked
            store.refresh()


def _next_change(db: Database, number: int | None, *, redo: bool) -> Change:
    verb = "redo" if redo else "undo"
    if not (found := changes(db, undone=redo, most=1)):
        reason = "nothing has been undone since the latest change" if redo else "this index's history is empty"
        raise InvalidArgument(f"There is nothing to {verb}: {reason}.")
    (change,) = found
    if number not in (None, change.number):
        described = f"{change.action} {change.subject[:60]}".strip()
        raise InvalidArgument(f"Cannot {verb} change {number}: the next to {verb} is {change.number}, {described}.")
    return change
