"""The stored format. A released step never changes: a new format version is one more step."""

import sqlite3
from pathlib import Path

from explorer.errors import StorageFailed

MIGRATIONS: tuple[tuple[str, ...], ...] = (
    (
        "CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID",
        # Without AUTOINCREMENT a new paper would inherit a removed one's entries in the derived files.
        """CREATE TABLE papers (
            key INTEGER PRIMARY KEY AUTOINCREMENT,
            id TEXT NOT NULL UNIQUE,
            year INTEGER,
            venue TEXT NOT NULL,
            mark TEXT,
            added TEXT NOT NULL,
            title TEXT NOT NULL,
            abstract TEXT NOT NULL,
            details TEXT NOT NULL
        )""",
        "CREATE INDEX papers_by_year ON papers (year)",
        "CREATE INDEX papers_by_venue ON papers (venue)",
        "CREATE INDEX papers_by_added ON papers (added)",
        "CREATE INDEX papers_by_mark ON papers (mark) WHERE mark IS NOT NULL",
        "CREATE VIRTUAL TABLE authors USING fts5 (names, tokenize = ascii, detail = none, columnsize = 0)",
        # Hashes of the ids, titles and abstracts by which a paper is recognised.
        "CREATE TABLE clues (clue INTEGER, key INTEGER, PRIMARY KEY (clue, key)) WITHOUT ROWID",
        "CREATE INDEX clues_by_key ON clues (key)",
        # Little-endian float16. `next_vectors` fills during a reindex, and then takes the place of `vectors`.
        "CREATE TABLE vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL)",
        "CREATE TABLE next_vectors (key INTEGER PRIMARY KEY, vector BLOB NOT NULL)",
        "CREATE TABLE pending (key INTEGER PRIMARY KEY)",
        # The papers, removed ones included, on which the FAISS file and the tantivy index are out of date.
        "CREATE TABLE stale_vectors (key INTEGER PRIMARY KEY)",
        "CREATE TABLE stale_words (key INTEGER PRIMARY KEY)",
    ),
)
FORMAT_VERSION = len(MIGRATIONS)


def stored_version(connection: sqlite3.Connection, folder: Path) -> int:
    """The format version of an open database; 0 for a new one. A newer format is refused."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise StorageFailed(
            f"The index at {folder} has format version {version}, and this release reads up to {FORMAT_VERSION}.\n"
            "Upgrade paper-explorer to open it."
        )
    return version


def migrate(connection: sqlite3.Connection, folder: Path) -> None:
    """Bring a database to the current format, inside the caller's transaction."""
    for step in MIGRATIONS[stored_version(connection, folder) :]:
        for statement in step:
            connection.execute(statement)
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
