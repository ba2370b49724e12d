"""Verifying what the database holds, and working out again what it derives from its papers."""

from collections.abc import Iterator, Sequence

import numpy as np

from explorer.identity import blocking
from explorer.progress import Progress
from explorer.storage.entry import Entry
from explorer.storage.sql.citations import packed_references
from explorer.storage.sql.database import Database, chunks, folded_authors
from explorer.storage.sql.schema import CHECKSUM

_CHUNK = 5000


def broken_structure(db: Database) -> list[str]:
    """SQLite's own findings."""
    return [" ".join(line.split()) for (line,) in db.rows("PRAGMA integrity_check(5)") if line != "ok"]


def altered_papers(db: Database) -> dict[int, str]:
    """The key and id of each paper whose row is not as it was written."""
    if db.format_version() == 1:  # which has no checksums
        return {}
    sql = f"SELECT key, CAST(id AS BLOB) FROM papers LEFT JOIN records USING (key) WHERE checksum IS NOT {CHECKSUM}"
    return {key: (name or b"").decode(errors="replace") for key, name in db.rows(sql)}


def bad_vectors(db: Database) -> list[int]:
    bad = db.select_keys("vectors", "typeof(vector) != 'blob' OR length(vector) != ?", 2 * db.vectors([]).shape[1])
    found: list[int] = bad.tolist()
    for chunk in chunks(np.setdiff1d(db.embedded_keys(), bad), 20_000):
        with np.errstate(invalid="ignore"):
            found += chunk[~np.isclose(np.linalg.norm(db.vectors(chunk), axis=1), 1, atol=0.01)].tolist()
    return found


def badly_indexed(db: Database, progress: Progress) -> list[int]:
    """The papers that a name, a filter or a reference would fail to find."""
    are_current = db.setting("clues") == blocking.VERSION
    found = []
    for entries in _all_entries(db, progress, "Checking"):
        for key, entry in entries.items():
            paper = entry.paper
            stored = {each for (each,) in db.rows("SELECT clue FROM clues WHERE key = ?", key)}
            needed = (
                entry.blocking_keys()
                if are_current
                else {blocking.id_blocking_key(name) for name in (paper.id, *paper.aliases)}
            )
            if not stored >= needed or _indexed(db, key) != _expected(entry):
                found.append(key)
    return found


def index_again(db: Database, keys: Sequence[int]) -> None:
    """Rebuild SQLite's own indexes, and the rows by which these papers are found."""
    db.rows("REINDEX")
    entries = db.entries(keys)
    db.put_blocking_keys({key: entry.blocking_keys() for key, entry in entries.items()})
    db.index_for_filters({key: entry.paper for key, entry in entries.items()})
    db.touch()


def update_blocking_keys(db: Database, progress: Progress) -> None:
    """Work out every paper's blocking keys again if other rules made them. An interrupted run starts over."""
    if db.setting("clues") == blocking.VERSION:
        return
    for entries in _all_entries(db, progress, "Upgrading the index"):
        with db.transaction():
            db.put_blocking_keys({key: entry.blocking_keys() for key, entry in entries.items()})
            db.index_for_filters({key: entry.paper for key, entry in entries.items() if entry.paper.references})
    with db.transaction():
        db.set("clues", blocking.VERSION)


def _all_entries(db: Database, progress: Progress, task: str) -> Iterator[dict[int, Entry]]:
    """All but the damaged ones."""
    keys, done = np.setdiff1d(db.keys(), np.array(list(altered_papers(db)), np.int64)), 0
    for chunk in chunks(keys, _CHUNK):
        yield db.entries(chunk)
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
