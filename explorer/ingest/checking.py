"""Verifying an index, and mending everything that can be worked out again from its papers."""

from explorer.errors import StorageFailed
from explorer.ingest.embedding import Embedding, embed_pending
from explorer.notices import notice
from explorer.storage.derived import cache
from explorer.storage.sql import history, integrity
from explorer.storage.sql.sqlite import CannotWrite
from explorer.storage.store import Store


def check(store: Store, *, repair: bool) -> list[str]:
    """What is wrong, a sentence each. Without `repair`, nothing is changed."""
    faults = _faults(store)
    if repair and faults:
        for fault in faults:
            notice("repairing", f"Repairing: {fault}")
        _repair(store)
        return _faults(store)
    return faults


def _faults(store: Store) -> list[str]:
    db = store.db
    with db.snapshot():
        if damage := integrity.broken_structure(db):
            return [f"The database is damaged: {line}" for line in damage]
        if altered := list(integrity.altered_papers(db).values()):
            named = ", ".join(altered[:10]) + (" and more" if altered[10:] else "")
            return [
                f"The database is damaged: {len(altered):,} of the papers no longer match what was stored: {named}. "
                "Remove them, and add their files again."
            ]
        history.changes(db)  # raises if it cannot be read
        counts = {
            "have a missing or damaged vector": len(integrity.bad_vectors(db)),
            "cannot be found by one of their ids, authors, collections or references": len(
                integrity.badly_indexed(db, store.progress)
            ),
        }
    found = [f"{count:,} of the papers {fault}." for fault, count in counts.items() if count]
    return found + _unfinished_work(store) + cache.faults(store)


def _unfinished_work(store: Store) -> list[str]:
    """Papers that wait and derived files that lag are faults only if no writer is about to see to them."""
    if not (found := _lagging(store)):
        return []
    try:
        with store.writing(wait=False):
            pass
    except CannotWrite:
        return found
    except StorageFailed:
        text = "Another process is writing to this index, so its vector and keyword files were not checked."
        notice("being_written", text)
        return []
    return _lagging(store)  # the writer may have finished a moment ago


def _lagging(store: Store) -> list[str]:
    with store.snapshot():
        waiting = store.db.pending_count()
        return ([f"{waiting:,} of the papers wait to be embedded."] if waiting else []) + store.faults()


def _repair(store: Store) -> None:
    """Only papers that lack a sound vector are embedded."""
    db = store.db
    with store.writing():
        with db.transaction():
            db.text_changed(integrity.bad_vectors(db))
            integrity.index_again(db, integrity.badly_indexed(db, store.progress))
        store.refresh(rebuild=bool(store.faults()))
        if db.pending_count():
            embed_pending(store, Embedding())
    cache.repair(store)
