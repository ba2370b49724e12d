"""The history of changes. Each saves what it replaces, so that undoing.py can put that back."""

from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from pathlib import Path
from typing import Any

import numpy as np

from explorer.paper import Mark
from explorer.storage.entry import Entry
from explorer.storage.sql.database import Database
from explorer.storage.sql.entries import write_entries
from explorer.storage.sql.schema import STORED
from explorer.storage.sql.sqlite import EACH, damaged, listed
from explorer.text.unicode import without_surrogates
from explorer.vectors.arrays import Vectors

MOST_CHANGES = 100
MOST_MARKINGS = 1000
"""Changes of marks are counted apart, so that they never push other changes out of the history."""
MOST_REPLACED = 200_000
"""The oldest changes are forgotten once the history holds this many papers. The latest change is always kept."""

MARK = "mark"
"""The action of a change of marks."""

_FIELDS = "number, time, action, subject, finished, added, updated, removed"
_watchers: ContextVar[tuple[tuple[Path, set[int]], ...]] = ContextVar("watchers", default=())


@dataclass(frozen=True)
class Change:
    """One step of an index's history. `action` is the command, and `subject` its files, query or ids.

    The counts are those that the command reported. No two changes of an index ever have the same `number`.
    """

    number: int
    time: str
    action: str
    subject: str
    finished: bool
    """False if it was interrupted, or is still running."""
    added: int = 0
    updated: int = 0
    removed: int = 0

    def to_dict(self) -> dict[str, Any]:
        return asdict(self)


class Recorder:
    """Writes one change, over any number of transactions. It enters the history once it has changed a paper.

    The caller is the index's one writer from start to finish, unless it only changes marks.
    """

    def __init__(self, db: Database, action: str, subject: str) -> None:
        self.db, self._action, self._subject = db, action, without_surrogates(subject[:300])
        self.readings: dict[str, int] = {}
        self.vectors_are_foreign = False
        """Whether the vectors that `write` is given were made by a model other than the index's."""
        # Running an interrupted command again finishes the same change.
        sql = """SELECT number FROM history WHERE number = (SELECT max(number) FROM history WHERE NOT undone)
            AND NOT finished AND action = ? AND subject = ? AND subject != ''"""
        self._number: int | None = db.value(sql, action, self._subject)

    def write(
        self,
        before: Mapping[int, Entry],
        after: Mapping[int, Entry | None],
        vectors: Mapping[int, Vectors] | None = None,
    ) -> list[int]:
        """Store new and changed papers, and remove those that are None. Returns the keys whose text is new."""
        db = self.db
        gone = [key for key, entry in after.items() if entry is None]
        changed = {key: entry for key, entry in sorted(after.items()) if entry and entry != before.get(key)}
        reworded = [key for key, entry in changed.items() if _reworded(before.get(key), entry)]
        vectors = _differing(db, vectors or {}, before.keys() - reworded)
        if not (gone or changed or vectors):
            return []
        self._enter()
        self._save_papers([*gone, *changed, *vectors])
        self._save_vectors([*gone, *reworded, *vectors])
        if gone:
            db.delete(gone)
        write_entries(db, changed, self.readings)
        if reworded:
            db.text_changed(reworded)
        if vectors:
            db.put_vectors(list(vectors), np.stack(list(vectors.values())), foreign=self.vectors_are_foreign)
        self._follow_marks(before, changed)
        _claim_marks(db, sorted(changed.keys() - before.keys()))
        only_annotated = all(key in before and _only_annotated(before[key], entry) for key, entry in changed.items())
        db.touch("marks" if only_annotated else "state")
        return reworded

    def mark(self, keys: Sequence[int], mark: Mark | None) -> None:
        if keys:
            self._enter()
            sql = f"INSERT INTO saved_marks SELECT ?, key, mark FROM papers WHERE key IN {EACH}"
            self.db.rows(sql, self._number, listed(keys))
        self.db.set_marks(dict.fromkeys(keys, mark))

    def set(self, name: str, value: object) -> None:
        """Change a setting, such as where a download has got to. Undoing the latest change to papers restores it."""
        sql = """INSERT OR IGNORE INTO saved_settings
            SELECT number, ?1, coalesce((SELECT value FROM settings WHERE name = ?1), 'null')
            FROM history WHERE NOT undone AND action != ?2 ORDER BY number DESC LIMIT 1"""
        self.db.rows(sql, name, MARK)
        self.db.set(name, value)

    def count(self, *, added: int = 0, updated: int = 0, removed: int = 0) -> None:
        """Add to the counts that the history shows."""
        sql = "UPDATE history SET added = added + ?, updated = updated + ?, removed = removed + ? WHERE number = ?"
        self.db.rows(sql, added, updated, removed, self._number)

    def finish(self) -> None:
        if self._number:
            with self.db.transaction():
                self.db.rows("UPDATE history SET finished = 1 WHERE number = ?", self._number)
                if self._action == MARK:
                    _forget_oldest_markings(self.db)
                else:
                    _forget_oldest(self.db)
            self._tell_watchers(self._number)

    def _enter(self) -> None:
        """Put the change in the history, if it is not there yet. What was undone can no longer be redone."""
        db = self.db
        forget(db, "undone")
        if self._number is None:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            sql = "INSERT INTO history (time, action, subject, last_key) VALUES (?, ?, ?, ?)"
            db.rows(sql, now, self._action, self._subject, db.last_key())
            self._number = db.value("SELECT last_insert_rowid()")
        self._tell_watchers(self._number)

    def _tell_watchers(self, number: int) -> None:
        for folder, numbers in _watchers.get():
            if folder == self.db.folder:
                numbers.add(number)

    def _save_papers(self, keys: list[int]) -> None:
        sql = f"""INSERT OR IGNORE INTO saved_papers (change, key, mark_after, {STORED})
            SELECT ?1, key, mark, {STORED} FROM papers LEFT JOIN records USING (key)
            WHERE key IN {EACH} AND key <= (SELECT last_key FROM history WHERE number = ?1)"""
        self.db.rows(sql, self._number, listed(keys))

    def _save_vectors(self, keys: list[int]) -> None:
        sql = f"UPDATE saved_papers SET {SAVE_VECTOR} WHERE change = ? AND key IN {EACH} AND vector IS NULL"
        self.db.rows(sql, self._number, listed(keys))

    def _follow_marks(self, before: Mapping[int, Entry], after: Mapping[int, Entry]) -> None:
        """Note the marks that this change gave, to tell them from any that the history does not hold."""
        marks = {key: entry.paper.mark for key, entry in after.items() if key in before}
        rows = ((mark, self._number, key) for key, mark in marks.items() if mark != before[key].paper.mark)
        self.db.many("UPDATE saved_papers SET mark_after = ? WHERE change = ? AND key = ?", rows)


SAVE_VECTOR = """vector = coalesce((SELECT vector FROM vectors WHERE key = saved_papers.key), x''),
    is_foreign = key IN foreign_vectors"""
"""In an UPDATE of `saved_papers`: copy each paper's present vector."""


def changes(db: Database, *, undone: bool = False, most: int = -1) -> list[Change]:
    """Those that can be undone or, with `undone`, those that can be redone. The next to be taken comes first."""
    sql = f"SELECT {_FIELDS} FROM history WHERE undone = ? ORDER BY number {'ASC' if undone else 'DESC'} LIMIT ?"
    return [_change(db, row) for row in db.rows(sql, undone, most)]


@contextmanager
def recording(folder: Path, database: Callable[[], Database]) -> Iterator[list[Change]]:
    """A list that, after the block, holds the changes that this thread made in it, the latest first.

    `database` is called only if there are any, since the index may not exist.
    """
    made: list[Change] = []
    numbers: set[int] = set()
    token = _watchers.set((*_watchers.get(), (folder, numbers)))
    try:
        yield made
    finally:
        _watchers.reset(token)
        if numbers:
            db, sql = database(), f"SELECT {_FIELDS} FROM history WHERE number IN {EACH} ORDER BY number DESC"
            made += [_change(db, row) for row in db.rows(sql, listed(numbers))]


def forget(db: Database, condition: str, *values: object) -> None:
    """Delete the changes that meet a condition, with all that they saved."""
    if numbers := [number for (number,) in db.rows(f"SELECT number FROM history WHERE {condition}", *values)]:
        for table in ("saved_papers", "saved_marks", "saved_settings"):
            db.rows(f"DELETE FROM {table} WHERE change IN {EACH}", listed(numbers))
        db.rows(f"DELETE FROM history WHERE number IN {EACH}", listed(numbers))


def _change(db: Database, row: Sequence[Any]) -> Change:
    if list(map(type, row)) != [int, str, str, str, int, int, int, int]:
        raise damaged(db.folder, "its history cannot be read")
    change = Change(*row)
    return replace(change, finished=bool(change.finished))


def _forget_oldest(db: Database) -> None:
    sql = """SELECT number, (SELECT count(*) FROM saved_papers WHERE change = number AND key <= last_key)
        FROM history WHERE action != ? ORDER BY number DESC"""
    held = 0
    for age, (number, papers) in enumerate(db.rows(sql, MARK)):
        held += papers
        if age and (age >= MOST_CHANGES or held > MOST_REPLACED):
            forget(db, "number <= ?", number)
            return


def _forget_oldest_markings(db: Database) -> None:
    newest_to_go = "SELECT number FROM history WHERE action = ?1 ORDER BY number DESC LIMIT 1 OFFSET ?2"
    forget(db, f"action = ?1 AND number <= ({newest_to_go})", MARK, MOST_MARKINGS)


def _claim_marks(db: Database, keys: list[int]) -> None:
    """Give new papers the marks that they had when an undo took them out."""
    if keys and db.value("SELECT 1 FROM unclaimed_marks"):
        sql = f"SELECT key, unclaimed_marks.mark FROM papers JOIN unclaimed_marks USING (id, title) WHERE key IN {EACH}"
        db.set_marks(dict(db.rows(sql, listed(keys))))
        drop_claimed_marks(db)


def drop_claimed_marks(db: Database) -> None:
    db.rows(
        """DELETE FROM unclaimed_marks
        WHERE EXISTS (SELECT 1 FROM papers WHERE id = unclaimed_marks.id AND title = unclaimed_marks.title)"""
    )


def _differing(db: Database, vectors: Mapping[int, Vectors], same_text: Container[int]) -> dict[int, Vectors]:
    """The given vectors, less those that their papers have already."""
    known = [key for key in vectors if key in same_text]
    stored = dict(zip(known, db.vectors(known), strict=True))
    return {key: row for key, row in vectors.items() if key not in stored or (row.astype("<f2") != stored[key]).any()}


def _reworded(before: Entry | None, after: Entry) -> bool:
    return before is None or (before.paper.title, before.paper.abstract) != (after.paper.title, after.paper.abstract)


def _only_annotated(before: Entry, after: Entry) -> bool:
    return before.paper == replace(after.paper, note=before.paper.note, collections=before.paper.collections)
