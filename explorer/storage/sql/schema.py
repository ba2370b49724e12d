"""The stored format. A released step never changes: a new format version is one more step."""

import sqlite3
from pathlib import Path

from explorer.errors import StorageFailed

_CHECKED = "id || quote(year) || venue || added || title || ' ' || abstract || details || records"
CHECKSUM = f"crc32(coalesce(CAST({_CHECKED} AS BLOB), x''))"
"""Of a paper's row and its records. The mark is left out, as it changes on its own."""
STORED = "id, year, venue, mark, added, title, abstract, details, records, checksum"
"""All that `papers` and `records` hold for one paper."""

# Format 2 kept the history's copy of a paper as a JSON list of these.
_LISTED = ("added", "records", "details", "id", "year", "venue", "mark", "title", "abstract")
_FROM_LIST = ", ".join(f"json_extract(list, '$[{place}]') AS {name}" for place, name in enumerate(_LISTED))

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
        # Blocking keys: hashes of the ids, titles and abstracts by which a paper is recognised.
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
    # No later step alters a table, so `stand_in` can serve an older index that cannot be written.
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
        # The blocking key of each of a paper's references, as little-endian int64; and the papers that have each.
        "CREATE TABLE {db}.reference_lists (key INTEGER PRIMARY KEY, clues BLOB NOT NULL)",
        """CREATE VIRTUAL TABLE {db}.citing
            USING fts5 (clues, content = '', tokenize = ascii, detail = none, columnsize = 0)""",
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
        """CREATE TABLE {db}.replaced (
            change INTEGER NOT NULL,
            key INTEGER NOT NULL,
            mark_after TEXT,
            row TEXT NOT NULL,
            vector BLOB,
            UNIQUE (change, key)
        )""",
    ),
    (
        # A change made the papers with keys above its `last_key`.
        """CREATE TABLE {db}.history (
            number INTEGER PRIMARY KEY AUTOINCREMENT,
            time TEXT NOT NULL,
            action TEXT NOT NULL,
            subject TEXT NOT NULL,
            last_key INTEGER NOT NULL,
            finished INTEGER NOT NULL DEFAULT 0,
            undone INTEGER NOT NULL DEFAULT 0,
            added INTEGER NOT NULL DEFAULT 0,
            updated INTEGER NOT NULL DEFAULT 0,
            removed INTEGER NOT NULL DEFAULT 0
        )""",
        # The next three hold what a change replaced or, while it is undone, what it had made.
        # `id` is NULL if the paper did not exist. `mark_after` is the mark that the change left it with.
        # `vector` is NULL if the change left it alone, and empty if the paper had none.
        """CREATE TABLE {db}.saved_papers (
            change INTEGER NOT NULL,
            key INTEGER NOT NULL,
            id TEXT, year INTEGER, venue TEXT, mark TEXT, added TEXT, title TEXT, abstract TEXT, details TEXT,
            records TEXT, checksum INTEGER,
            mark_after TEXT,
            is_foreign INTEGER,
            vector BLOB,
            UNIQUE (change, key)
        )""",
        "CREATE TABLE {db}.saved_marks (change INTEGER, key INTEGER, mark TEXT, PRIMARY KEY (change, key))",
        "CREATE TABLE {db}.saved_settings (change INTEGER, name TEXT, value TEXT, PRIMARY KEY (change, name))",
        # The marks of papers that an undo took out, until those papers come back.
        "CREATE TABLE {db}.unclaimed_marks (id TEXT, title TEXT, mark TEXT NOT NULL, PRIMARY KEY (id, title))",
        # The papers whose vectors were given by the user, and made by another model.
        "CREATE TABLE {db}.foreign_vectors (key INTEGER PRIMARY KEY)",
        # JSON that is damaged must not stop the upgrade. A copy of a paper that is not JSON stays unreadable.
        """INSERT INTO history
            SELECT number, time, action, subject, last_key, finished, 0, added,
                max((SELECT count(*) FROM replaced WHERE change = number) - removed, 0), removed
            FROM (
                SELECT *,
                    coalesce(iif(json_valid(counts), json_extract(counts, '$.added'), 0), 0) AS added,
                    coalesce(iif(json_valid(counts), json_extract(counts, '$.removed'), 0), 0) AS removed
                FROM changes
            )""",
        f"""INSERT INTO saved_papers (change, key, mark_after, vector, {", ".join(_LISTED)}, checksum)
            SELECT *, {CHECKSUM} FROM (
                SELECT change, key, mark_after, vector, {_FROM_LIST}
                FROM (SELECT *, iif(json_valid(row), row, '[0, 0, 0, "a paper"]') AS list FROM replaced)
            )""",
        """INSERT INTO saved_settings
            SELECT number, setting.key, iif(type IN ('object', 'array'), value, json_quote(value))
            FROM changes, json_each(iif(json_valid(settings), settings, '[]')) AS setting""",
        # Blocking keys are made from the records, which papers.py upgrades. The next `add` works them out again.
        "DELETE FROM settings WHERE name = 'clues'",
        "DROP TABLE replaced",
        "DROP TABLE changes",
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


def stand_in(connection: sqlite3.Connection, version: int) -> None:
    """Let an older database be read as it is. The tables that it lacks are in memory, and empty but for `history`.

    SQLite looks for a table in the file first, so the real ones take over as soon as anybody migrates it.
    """
    connection.execute("ATTACH ':memory:' AS stand_in")
    for step in MIGRATIONS[version:]:
        for statement in step:
            if statement.startswith(("CREATE", "INSERT INTO history")):
                connection.execute(statement.format(db="stand_in"))
