"""The history of changes. Each keeps the papers that it replaced, and so can be taken back, the latest first."""

import json
from collections import Counter
from collections.abc import Container, Mapping
from dataclasses import asdict, dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from explorer.paper import Paper
from explorer.storage.entry import Entry
from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.entries import ROW, entries_from, forget_unused_sources, write_entries
from explorer.storage.sql.sqlite import EACH, damaged, listed
from explorer.vectors.arrays import Keys, Vectors

MOST_CHANGES = 100
MOST_REPLACED = 200_000
"""The oldest changes are forgotten once the history holds this many papers. The latest change is always kept."""

_MADE_BY = "key > (SELECT last_key FROM changes WHERE number = ?)"


@dataclass(frozen=True)
class Change:
    """One step of an index's history. `action` is the command, and `subject` its files, query or ids."""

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

    The caller is the index's one writer from start to finish.
    """

    def __init__(self, db: Database, action: str, subject: str) -> None:
        self.db, self._action, self._subject = db, action, subject[:300].encode(errors="replace").decode()
        self.readings: dict[str, int] = {}
        # Running an interrupted command again finishes the same change.
        sql = """SELECT number FROM changes WHERE number = (SELECT max(number) FROM changes)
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
        self._keep_replaced([key for key in {*gone, *changed, *vectors} if key in before])
        self._keep_vectors([key for key in {*gone, *reworded, *vectors} if key in before])
        if gone:
            db.delete(gone)
        write_entries(db, changed, self.readings)
        if reworded:
            db.text_changed(reworded)
        if vectors:
            db.put_vectors(list(vectors), np.stack(list(vectors.values())))
        self._follow_marks({key: entry.paper for key, entry in changed.items() if key in before}, before)
        only_annotated = all(key in before and _only_annotated(before[key], entry) for key, entry in changed.items())
        db.touch("marks" if only_annotated else "state")
        self._count(added=len(changed.keys() - before.keys()), removed=len(gone))
        return reworded

    def set(self, name: str, value: object) -> None:
        """Change a setting, such as where a download has got to. Undoing the latest change restores it."""
        for number, kept in self.db.rows("SELECT number, settings FROM changes ORDER BY number DESC LIMIT 1"):
            settings = {name: self.db.setting(name)} | json.loads(kept)
            self.db.rows("UPDATE changes SET settings = ? WHERE number = ?", json.dumps(settings), number)
        self.db.set(name, value)

    def finish(self) -> None:
        if self._number:
            with self.db.transaction():
                self.db.rows("UPDATE changes SET finished = 1 WHERE number = ?", self._number)
                _forget_oldest(self.db)

    def _keep_replaced(self, keys: list[int]) -> None:
        if self._number is None:
            now = datetime.now().astimezone().isoformat(timespec="seconds")
            sql = "INSERT INTO changes VALUES (NULL, ?, ?, ?, 0, ?, '{}', '{}')"
            self.db.rows(sql, now, self._action, self._subject, self.db.last_key())
            self._number = self.db.value("SELECT last_insert_rowid()")
        sql = f"""INSERT OR IGNORE INTO replaced
            SELECT number, key, mark, json_array({ROW}), NULL FROM changes, papers LEFT JOIN records USING (key)
            WHERE number = ? AND key IN {EACH} AND key <= last_key"""
        self.db.rows(sql, self._number, listed(keys))

    def _keep_vectors(self, keys: list[int]) -> None:
        sql = f"""UPDATE replaced SET vector = coalesce((SELECT vector FROM vectors WHERE key = replaced.key), x'')
            WHERE change = ? AND key IN {EACH} AND vector IS NULL"""
        self.db.rows(sql, self._number, listed(keys))

    def _follow_marks(self, papers: Mapping[int, Paper], before: Mapping[int, Entry]) -> None:
        """Note the marks that this change gave, to tell them from those that the user gives afterwards."""
        rows = (
            (paper.mark, self._number, key) for key, paper in papers.items() if paper.mark != before[key].paper.mark
        )
        self.db.many("UPDATE replaced SET mark_after = ? WHERE change = ? AND key = ?", rows)

    def _count(self, **counts: int) -> None:
        total = Counter(json.loads(self.db.value("SELECT counts FROM changes WHERE number = ?", self._number)))
        total.update(counts)
        self.db.rows("UPDATE changes SET counts = ? WHERE number = ?", json.dumps(total), self._number)


def changes(db: Database) -> list[Change]:
    """The latest first."""
    sql = """SELECT number, time, action, subject, finished, counts,
        (SELECT count(*) FROM replaced WHERE change = number) FROM changes ORDER BY number DESC"""
    try:
        return [_change(*row) for row in db.rows(sql)]
    except (ValueError, TypeError, LookupError) as error:
        raise damaged(db.folder, "its history cannot be read") from error


def marks_at_stake(db: Database, change: Change) -> dict[str, str]:
    """The marks of the papers that the latest change made, by id."""
    return dict(db.rows(f"SELECT id, mark FROM papers WHERE mark IS NOT NULL AND {_MADE_BY}", change.number))


def take_back(db: Database, change: Change) -> Keys:
    """Undo the latest change, inside the caller's transaction. Returns the keys of the papers that it restored."""
    for keys in chunks(db.select_keys("papers", _MADE_BY, change.number), 20_000):
        db.delete(keys.tolist())
    restored = db.select_keys("replaced", "change = ?", change.number)
    try:
        for keys in chunks(restored, 5000):
            _restore(db, change, keys)
        settings = json.loads(db.value("SELECT settings FROM changes WHERE number = ?", change.number)).items()
    except (ValueError, TypeError, AttributeError) as error:
        raise damaged(db.folder, "its history cannot be read") from error
    for name, value in settings:
        db.set(name, value)
    db.rows("DELETE FROM replaced WHERE change = ?", change.number)
    db.rows("DELETE FROM changes WHERE number = ?", change.number)
    db.touch()
    return restored


def erase(db: Database) -> None:
    """Forget every change, and leave no trace in the database of the papers that only the history held."""
    with db.transaction():
        db.rows("DELETE FROM replaced")
        db.rows("DELETE FROM changes")
        forget_unused_sources(db)
        for table in ("authors", "citing"):  # a full-text index keeps deleted words until its runs are merged
            db.rows(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    db.compact()


def _restore(db: Database, change: Change, keys: Keys) -> None:
    sql = f"""SELECT key, row, vector, mark, id IS NOT NULL AND mark IS NOT mark_after
        FROM replaced LEFT JOIN papers USING (key) WHERE change = ? AND key IN {EACH}"""
    kept = db.rows(sql, change.number, listed(keys))
    rows = {key: json.loads(row) for key, row, *_ in kept}
    entries = entries_from(db, rows)
    for key, _, _, mark, marked_since in kept:
        if marked_since:
            entries[key] = replace(entries[key], paper=replace(entries[key].paper, mark=mark))
    write_entries(db, entries, {}, added={key: row[0] for key, row in rows.items()})
    vectors = {key: vector for key, _, vector, *_ in kept if vector is not None}
    db.text_changed(list(vectors))
    if vectors := {key: np.frombuffer(vector, dtype="<f2") for key, vector in vectors.items() if vector}:
        db.put_vectors(list(vectors), np.stack(list(vectors.values())))


def _change(number: int, time: str, action: str, subject: str, finished: int, counts: str, replaced: int) -> Change:
    added, removed = (json.loads(counts)[name] for name in ("added", "removed"))
    return Change(number, time, action, subject, bool(finished), added, max(replaced - removed, 0), removed)


def _forget_oldest(db: Database) -> None:
    held = 0
    for age, change in enumerate(changes(db)):
        held += change.updated + change.removed
        if age and (age >= MOST_CHANGES or held > MOST_REPLACED):
            db.rows("DELETE FROM replaced WHERE change <= ?", change.number)
            db.rows("DELETE FROM changes WHERE number <= ?", change.number)
            return


def _differing(db: Database, vectors: Mapping[int, Vectors], same_text: Container[int]) -> dict[int, Vectors]:
    """The given vectors, less those that their papers have already."""
    known = [key for key in vectors if key in same_text]
    stored = dict(zip(known, db.vectors(known), strict=True))
    return {key: row for key, row in vectors.items() if key not in stored or (row.astype("<f2") != stored[key]).any()}


def _reworded(before: Entry | None, after: Entry) -> bool:
    return before is None or (before.paper.title, before.paper.abstract) != (after.paper.title, after.paper.abstract)


def _only_annotated(before: Entry, after: Entry) -> bool:
    return before.paper == replace(after.paper, note=before.paper.note, collections=before.paper.collections)
