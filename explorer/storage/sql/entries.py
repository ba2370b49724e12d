"""Reading and writing papers together with their records.

The `records` column is a JSON list of parts. A part is its decisions, then its versions. A version is its reading,
position, slot, and the fields in which it differs from the paper, so a paper with one record is stored once.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explorer.paper import Paper
from explorer.storage.entry import Entry, Part, Version
from explorer.storage.sql.database import COLUMNS, Database, as_json, paper_from, with_tuples
from explorer.storage.sql.schema import CHECKSUM
from explorer.storage.sql.sqlite import EACH, damaged, listed

ROW = f"added, records, details, {', '.join(COLUMNS)}"
"""All that `papers` and `records` hold for one paper."""

_DECISIONS = ("name", "edits", "mark", "joined", "parted")


def read_entries(db: Database, keys: Iterable[int]) -> dict[int, Entry]:
    """Those of the papers that exist, in order of adding."""
    sql = f"SELECT key, {ROW} FROM papers LEFT JOIN records USING (key) WHERE key IN {EACH} ORDER BY key"
    return entries_from(db, {key: row for key, *row in db.rows(sql, listed(keys))})


def entries_from(db: Database, rows: Mapping[int, Sequence[Any]]) -> dict[int, Entry]:
    """Decode rows that have the columns of `ROW`."""
    sources = {0: ""}

    def source_of(reading: int) -> str:
        if reading not in sources:
            sources[reading] = db.value("SELECT source FROM readings WHERE number = ?", reading) or ""
        return sources[reading]

    try:
        return {key: _entry(paper_from(row[2], row[3:]), row[1], source_of) for key, row in rows.items()}
    except (ValueError, TypeError, AttributeError, LookupError) as error:
        raise damaged(db.folder, "a paper cannot be read") from error


def write_entries(
    db: Database, entries: Mapping[int, Entry], readings: dict[str, int], *, added: Mapping[int, str] | None = None
) -> None:
    """Insert or replace papers. `readings` numbers the sources of the change in progress, and is filled as needed."""

    def reading_of(version: Version) -> int:
        if version.reading or not version.source:
            return version.reading
        if version.source not in readings:
            db.rows("INSERT INTO readings (source) VALUES (?)", version.source.encode(errors="replace").decode())
            readings[version.source] = db.value("SELECT last_insert_rowid()")
        return readings[version.source]

    db.put_papers({key: entry.paper for key, entry in entries.items()}, added=added)
    db.put_clues({key: entry.clues() for key, entry in entries.items()})
    db.many(
        f"REPLACE INTO records SELECT key, records, {CHECKSUM} FROM papers, (SELECT ? AS records) WHERE key = ?",
        [(_encoded(entry, reading_of), key) for key, entry in entries.items()],
    )


def forget_unused_sources(db: Database) -> None:
    db.rows(
        """DELETE FROM readings WHERE number NOT IN (
            SELECT json_extract(version.value, '$[0]')
            FROM records, json_each(records) AS part, json_each(part.value) AS version WHERE version.type = 'array'
        )"""
    )


def _encoded(entry: Entry, reading_of: Callable[[Version], int]) -> str:
    shown = vars(entry.paper) | {"mark": None}  # a mark changes without this row being written
    parts: list[object] = []
    for part in entry.parts:
        decisions = {name: value for name in _DECISIONS if (value := getattr(part, name))}
        if not parts:
            del decisions["name"]  # it is the paper's id
        versions = [
            [reading_of(version), version.position, version.slot, _differences(version.paper, shown)]
            for version in part.versions
        ]
        parts.append([decisions, *versions])
    return as_json(parts)


def _differences(record: Paper, shown: Mapping[str, Any]) -> dict[str, Any]:
    fields = vars(record)
    return {} if fields == shown else {name: value for name, value in fields.items() if value != shown[name]}


def _entry(paper: Paper, records: str | None, source_of: Callable[[int], str]) -> Entry:
    shown = replace(paper, mark=None) if paper.mark else paper
    parts: list[Part] = []
    for decisions, *stored in json.loads(records or "[]") or [[{}, [0, 0, "", {}]]]:  # from format 1: its own record
        versions = tuple(
            Version(replace(shown, **with_tuples(own)) if own else shown, source_of(reading), position, slot, reading)
            for reading, position, slot, own in stored
        )
        parts.append(Part(versions, **with_tuples(decisions if parts else decisions | {"name": paper.id})))
    return Entry(paper, tuple(parts))
