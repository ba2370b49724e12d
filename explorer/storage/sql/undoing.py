"""Undo and redo. They are one operation: what a change has saved trades places with what the index holds now.

All of it runs inside the caller's transaction.
"""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.entries import write_entries
from explorer.storage.sql.history import MARK, SAVE_VECTOR, Change, drop_claimed_marks
from explorer.storage.sql.papers import VERIFIED_ROW
from explorer.storage.sql.schema import STORED
from explorer.storage.sql.sqlite import EACH, DamagedPaper, damaged, listed
from explorer.vectors.arrays import Keys

_MADE_BY = "key > (SELECT last_key FROM history WHERE number = ?1)"
_CHUNK = 5000


def undo(db: Database, change: Change) -> Keys:
    """Take back the latest change. Returns the keys of the papers that it restored."""
    if change.action != MARK:
        sql = (
            f"INSERT OR IGNORE INTO saved_papers (change, key, vector) SELECT ?1, key, x'' FROM papers WHERE {_MADE_BY}"
        )
        db.rows(sql, change.number)
    return _exchange(db, change)


def redo(db: Database, change: Change) -> Keys:
    """Make again the change that was undone last. Returns the keys of the papers that it restored."""
    restored = _exchange(db, change)
    drop_claimed_marks(db)
    return restored


def set_marks_aside(db: Database, change: Change) -> dict[str, str]:
    """Before an undo, keep the marks that the user gave to the papers which it will take out. Returns them by id.

    The history does not hold these marks: they are older than its oldest change of marks.
    """
    if change.action not in ("add", "fetch"):
        return {}
    entries = db.entries(db.select_keys("papers", f"mark IS NOT NULL AND {_MADE_BY}", change.number)).values()
    papers = [each.paper for each in entries if all(one.paper.mark != each.paper.mark for one in each.versions)]
    db.many("REPLACE INTO unclaimed_marks VALUES (?, ?, ?)", ((paper.id, paper.title, paper.mark) for paper in papers))
    return {paper.id: paper.mark for paper in papers if paper.mark}


def _exchange(db: Database, change: Change) -> Keys:
    number = change.number
    leaving = db.select_keys("saved_papers", "change = ? AND id IS NULL", number)
    returning = db.select_keys("saved_papers", "change = ? AND id IS NOT NULL", number)
    for keys in chunks(leaving, _CHUNK):  # first, since a returning paper may need the id of one that leaves
        _save(db, number, keys)
        db.delete(keys.tolist())
    try:
        for keys in chunks(returning, _CHUNK):
            _exchange_papers(db, number, keys)
    except DamagedPaper as error:
        raise damaged(db.folder, f"the history's copy of {error.paper_id} no longer matches what was stored") from error
    except (ValueError, TypeError) as error:
        raise damaged(db.folder, "its history cannot be read") from error
    _exchange_marks(db, number)
    _exchange_settings(db, number)
    db.rows("UPDATE history SET undone = NOT undone WHERE number = ?", number)
    if change.action != MARK:
        db.touch()
    return returning


def _exchange_papers(db: Database, number: int, keys: Keys) -> None:
    def saved(columns: str, condition: str = "1") -> list[Any]:
        sql = f"SELECT {columns} FROM saved_papers WHERE change = ? AND key IN {EACH} AND {condition}"
        return db.rows(sql, number, listed(keys))

    entries, added = db.entries_from(saved(VERIFIED_ROW)), dict(saved("key, added"))
    vectors = saved("key, vector, is_foreign", "vector IS NOT NULL")
    # A mark that was given after the change, and that the history does not hold, stays.
    sql = f"""SELECT key, papers.mark FROM saved_papers JOIN papers USING (key)
        WHERE change = ? AND key IN {EACH} AND papers.mark IS NOT mark_after"""
    for key, mark in db.rows(sql, number, listed(keys)):
        entries[key] = replace(entries[key], paper=replace(entries[key].paper, mark=mark))

    _save(db, number, keys)
    marks = ((entry.paper.mark, number, key) for key, entry in entries.items())
    db.many("UPDATE saved_papers SET mark_after = ? WHERE change = ? AND key = ?", marks)
    write_entries(db, entries, {}, added=added)
    db.text_changed([key for key, _, _ in vectors])
    for foreign in (False, True):
        if rows := {key: np.frombuffer(row, "<f2") for key, row, kind in vectors if row and bool(kind) is foreign}:
            db.put_vectors(list(rows), np.stack(list(rows.values())), foreign=foreign)


def _save(db: Database, number: int, keys: Keys) -> None:
    """Replace a change's copies by the papers as they are now. One that does not exist becomes a row of NULLs."""
    these = f"change = ? AND key IN {EACH}"
    present = f"SELECT {STORED} FROM papers LEFT JOIN records USING (key) WHERE key = saved_papers.key"
    db.rows(f"UPDATE saved_papers SET ({STORED}) = ({present}) WHERE {these}", number, listed(keys))
    db.rows(f"UPDATE saved_papers SET {SAVE_VECTOR} WHERE {these} AND vector IS NOT NULL", number, listed(keys))


def _exchange_marks(db: Database, number: int) -> None:
    saved = dict(db.rows("SELECT key, mark FROM saved_marks WHERE change = ?", number))
    db.rows(
        "UPDATE saved_marks SET mark = (SELECT mark FROM papers WHERE key = saved_marks.key) WHERE change = ?", number
    )
    db.set_marks(saved)


def _exchange_settings(db: Database, number: int) -> None:
    saved = db.rows("SELECT name, value FROM saved_settings WHERE change = ?", number)
    present = "coalesce((SELECT value FROM settings WHERE name = saved_settings.name), 'null')"
    db.rows(f"UPDATE saved_settings SET value = {present} WHERE change = ?", number)
    db.many("REPLACE INTO settings VALUES (?, ?)", saved)
