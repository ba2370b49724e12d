"""Writing papers together with their records."""

from collections.abc import Mapping

from explorer.storage.entry import Entry, Version
from explorer.storage.sql.database import Database
from explorer.storage.sql.rows import encode_records
from explorer.storage.sql.schema import CHECKSUM
from explorer.text.unicode import without_surrogates


def write_entries(
    db: Database, entries: Mapping[int, Entry], readings: dict[str, int], *, added: Mapping[int, str] | None = None
) -> None:
    """Insert or replace papers. `readings` numbers the sources of the change in progress, and is filled as needed."""

    def reading_of(version: Version) -> int:
        if version.reading or not version.source:
            return version.reading
        if version.source not in readings:
            db.rows("INSERT INTO readings (source) VALUES (?)", without_surrogates(version.source))
            readings[version.source] = db.value("SELECT last_insert_rowid()")
        return readings[version.source]

    db.put_papers({key: entry.paper for key, entry in entries.items()}, added=added)
    db.put_blocking_keys({key: entry.blocking_keys() for key, entry in entries.items()})
    db.many(
        f"REPLACE INTO records SELECT key, records, {CHECKSUM} FROM papers, (SELECT ? AS records) WHERE key = ?",
        [(encode_records(entry, reading_of), key) for key, entry in entries.items()],
    )


def forget_unused_sources(db: Database) -> None:
    db.rows(
        """DELETE FROM readings WHERE number NOT IN (
            SELECT json_extract(version.value, '$[0]')
            FROM records, json_each(records) AS part, json_each(part.value) AS version WHERE version.type = 'array'
        )"""
    )
