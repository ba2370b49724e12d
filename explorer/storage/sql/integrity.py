"""Verifying what the database holds, and working out again what it derives from its papers."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.identity import clues
from explorer.progress import Progress
from explorer.storage.entry import Entry
from explorer.storage.sql.citations import packed_references
from explorer.storage.sql.database import Database, chunks, folded_authors
from explorer.storage.sql.entries import read_entries
from explorer.storage.sql.schema import CHECKSUM

_CHUNK = 5000


def broken_structure(db: Database) -> list[str]:
    """SQLite's own findings."""
    return [" ".join(line.split()) for (line,) in db.rows("PRAGMA integrity_check(5)") if line != "ok"]


def altered_papers(db: Database) -> list[str]:
    """The ids of the papers whose rows are not as they were written."""
    sql = f"SELECT CAST(id AS BLOB) FROM papers JOIN records USING (key) WHERE checksum IS NOT {CHECKSUM}"
    return [(name or b"").decode(errors="replace") for (name,) in db.rows(sql)]


def bad_vectors(db: Database) -> list[int]:
    bad = db.select_keys("vectors", "typeof(vector) != 'blob' OR length(vector) != ?", 2 * db.vectors([]).shape[1])
    found: list[int] = bad.tolist()
    for chunk in chunks(np.setdiff1d(db.embedded_keys(), bad), 20_000):
        with np.errstate(invalid="ignore"):
            found += chunk[~np.isclose(np.linalg.norm(db.vectors(chunk), axis=1), 1, atol=0.01)].tolist()
    return found


def badly_indexed(db: Database, progress: Progress) -> list[int]:
    """The papers that a name, a filter or a reference would fail to find."""
    are_current = db.setting("clues") == clues.VERSION
    found = []
    for entries in _all_entries(db, progress, "Checking"):
        for key, entry in entries.items():
            paper = entry.paper
            stored = {clue for (clue,) in db.rows("SELECT clue FROM clues WHERE key = ?", key)}
            needed = entry.clues() if are_current else {clues.id_clue(name) for name in (paper.id, *paper.aliases)}
            if not stored >= needed or _indexed(db, key) != _expected(entry):
                found.append(key)
    return found


def index_again(db: Database, keys: Sequence[int]) -> None:
    """Rebuild SQLite's own indexes, and the rows by which these papers are found."""
    db.rows("REINDEX")
    entries = read_entries(db, keys)
    db.put_clues({key: entry.clues() for key, entry in entries.items()})
    db.index_for_filters({key: entry.paper for key, entry in entries.items()})
    db.touch()


def update_clues(db: Database, progress: Progress) -> None:
    """Work out every paper's clues again if an earlier release stored them. An interrupted run starts over."""
    if db.setting("clues") == clues.VERSION:
        return
    for entries in _all_entries(db, progress, "Upgrading the index"):
        with db.transaction():
            db.put_clues({key: entry.clues() for key, entry in entries.items()})
            db.index_for_filters({key: entry.paper for key, entry in entries.items() if entry.paper.references})
    with db.transaction():
        db.set("clues", clues.VERSION)


def _all_entries(db: Database, progress: Progress, task: str) -> Iterator[dict[int, Entry]]:
    keys, done = db.keys(), 0
    for chunk in chunks(keys, _CHUNK):
        yield read_entries(db, chunk)
        done += len(chunk)
        progress(task, done, len(keys))


def _indexed(db: Database, key: int) -> tuple[object, ...]:
    sql = """SELECT (SELECT names FROM authors WHERE rowid = ?1), (SELECT date FROM dates WHERE key = ?1),
        (SELECT clues FROM reference_lists WHERE key = ?1)"""
    return *db.rows(sql, key)[0], {name for (name,) in db.rows("SELECT name FROM collections WHERE key = ?", key)}


def _expected(entry: Entry) -> tuple[object, ...]:
    paper = entry.paper
    date = paper.date if len(paper.date) > 4 else None
    return folded_authors(paper), date, packed_references(paper) or None, set(paper.collections)
