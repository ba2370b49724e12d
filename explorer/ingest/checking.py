"""Verifying an index, and mending everything that can be worked out again from its papers."""

import logging
from collections.abc import Iterator

import numpy as np

from explorer.identity.rules import clues_of
from explorer.ingest.embedding import Embedding, embed_pending
from explorer.storage.derived import cache
from explorer.storage.sql.database import Database, chunks
from explorer.storage.store import Store
from explorer.text.markup import fold

log = logging.getLogger(__name__)


def check(store: Store, *, repair: bool) -> list[str]:
    """What is wrong, a sentence each. Without `repair`, nothing is changed."""
    faults = _faults(store)
    if repair and faults:
        for fault in faults:
            log.warning("Repairing: %s", fault)
        _repair(store)
        return _faults(store)
    return faults


def _faults(store: Store) -> list[str]:
    db = store.db
    with db.snapshot():
        if damage := [line for (line,) in db.rows("PRAGMA integrity_check(5)") if line != "ok"]:
            return [f"The database is damaged: {' '.join(line.split())}" for line in damage]
        counts = {
            "wait to be embedded": db.pending_count(),
            "have a missing or damaged vector": len(_bad_vectors(db)),
            "cannot be found by one of their ids or authors": len(list(_badly_indexed(store))),
        }
        found = [f"{count:,} of the papers {fault}." for fault, count in counts.items() if count]
        return found + store.faults() + cache.faults(store)


def _repair(store: Store) -> None:
    """Only papers that lack a sound vector are embedded."""
    db = store.db
    with store.writing():
        with db.transaction():
            db.rows("REINDEX")
            db.text_changed(_bad_vectors(db))
            for key in list(_badly_indexed(store)):
                (paper,) = db.papers([key])
                db.set_clues(key, clues_of(paper))
                db.index_authors([(key, paper)])
        store.refresh(rebuild=bool(store.faults()))
        if db.pending_count():
            embed_pending(store, Embedding())
    cache.repair(store)


def _bad_vectors(db: Database) -> list[int]:
    bad = db.select_keys("vectors", "length(vector) != ?", 2 * db.vectors([]).shape[1]).tolist()
    for chunk in chunks(np.setdiff1d(db.embedded_keys(), bad), 20_000):
        bad += chunk[~np.isclose(np.linalg.norm(db.vectors(chunk), axis=1), 1, atol=0.01)].tolist()
    return list(bad)


def _badly_indexed(store: Store) -> Iterator[int]:
    db, total = store.db, store.db.count()
    for done, (key, paper) in enumerate(db.stream(db.keys()), 1):
        store.progress("Checking", done, total)
        clues = {clue for (clue,) in db.rows("SELECT clue FROM clues WHERE key = ?", key)}
        names = db.value("SELECT names FROM authors WHERE rowid = ?", key)
        if not clues >= clues_of(paper) or names != ";".join(map(fold, paper.authors)):
            yield key
