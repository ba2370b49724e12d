"""The stored format. A released step never changes: a new format version is one more step."""

import sqlite3
from pathlib import Path

from explorer.errors import StorageFailed

CHECKSUM = "crc32(CAST(id || quote(year) || venue || added || title || ' ' || abstract || details || records AS BLOB))"
"""Of a paper's row and its records. The mark is left out, as it changes on its own."""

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
    # No table of format 1 changes, so `stand_in` can serve an index that cannot be written.
    (
        # A row for each time that a file or service was read.
        "CREATE TABLE {db}.readings (number INTEGER PRIMARY KEY AUTOINCREMENT, source TEXT NOT NULL)",
        # What a paper is made from (see entries.py), and a CRC-32 of that and of the paper's row.
        "CREATE TABLE {db}.records (key INTEGER PRIMARY KEY, records TEXT NOT NULL, checksum INTEGER NOT NULL)",
        f"INSERT INTO records SELECT key, records, {CHECKSUM} FROM papers, (SELECT '[]' AS records)",
        # Measured for the default model, so that a query by id need not load it.
        """INSERT OR IGNORE INTO settings SELECT 'unrelated_cosine', '0.08' FROM settings
            WHERE name = 'model' AND instr(value, '"sentence-transformers/all-MiniLM-L6-v2"')""",
        # The next four are worked out from `papers`, for the filters. `dates` has those with at least a month.
        "CREATE TABLE {db}.dates (key INTEGER PRIMARY KEY, date TEXT NOT NULL)",
        "CREATE INDEX {db}.dates_by_date ON dates (date)",
        "CREATE TABLE {db}.collections (name TEXT, key INTEGER, PRIMARY KEY (name, key)) WITHOUT ROWID",
        "CREATE INDEX {db}.collections_by_key ON collections (key)",
        # The clue of each of a paper's references, as little-endian int64; and for each clue, the papers that have it.
        "CREATE TABLE {db}.reference_lists (key INTEGER PRIMARY KEY, clues BLOB NOT NULL)",
        """CREATE VIRTUAL TABLE {db}.citing
            USING fts5 (clues, content = '', tokenize = ascii, detail = none, columnsize = 0)""",
        # The history. A change made the papers with keys above its `last_key`, and replaced those in `replaced`.
        """CREATE TABLE {db}.changes (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            time TEXT NOT NULL,
            action TEXT NOT NULL,
            subject TEXT NOT NULL,
            finished INTEGER NOT NULL,
            last_key INTEGER NOT NULL,
            counts TEXT NOT NULL,
            settings TEXT NOT NULL
        )""",
        # `vector` is NULL if the change left it alone, and empty if the paper had none.
        """CREATE TABLE {db}.replaced (
            change INTEGER NOT NULL,
            key INTEGER NOT NULL,
            mark_after TEXT,
            row TEXT NOT NULL,
            vector BLOB,
            UNIQUE (change, key)
        )""",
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
            connection.execute(statement.format(db="main"))
    connection.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def stand_in(connection: sqlite3.Connection) -> None:
    """Let a format 1 database be read as it is, with the tables that it lacks empty and in memory.

    SQLite looks for a table in the file first, so the real ones take over as soon as anybody migrates it.
    """
    connection.execute("ATTACH ':memory:' AS stand_in")
    for statement in MIGRATIONS[1]:
        if statement.startswith("CREATE"):
            connection.execute(statement.format(db="stand_in"))
