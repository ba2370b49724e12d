"""SQLite connections and transactions, and what their failures mean to a user."""

import os
import sqlite3
import threading
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from explorer.errors import StorageFailed
from explorer.storage.sql import schema

DATABASE_FILE = "papers.sqlite"


class _Connection(sqlite3.Connection):
    """Unlike its base, this can be referred to weakly, so that it closes when its thread ends."""

    frozen = False
    """Opened as a file that nobody changes, which holds only for the moment."""


class Sqlite:
    """One database, with a connection for each thread that uses it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._local = threading.local()
        self._connections: weakref.WeakSet[_Connection] = weakref.WeakSet()
        with self.snapshot():
            outdated = schema.stored_version(self._connection(), folder) < schema.FORMAT_VERSION
        if outdated:
            with self.transaction():
                schema.migrate(self._connection(), folder)

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        self._local = threading.local()

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Only inside a transaction, which explains a failure."""
        self._connection().executemany(sql, rows)

    def snapshot(self) -> AbstractContextManager[None]:
        """All reads inside see one state of the database. It never waits for a writer."""
        return self._begin("BEGIN DEFERRED")

    def in_snapshot(self) -> bool:
        return self._connection().in_transaction

    def transaction(self) -> AbstractContextManager[None]:
        """All writes inside happen, durably, or none does."""
        # A batch touches pages all over the clues, and each that falls out of the cache is written again and again.
        return self._begin("PRAGMA cache_size = -131072", "BEGIN IMMEDIATE")

    @contextmanager
    def _begin(self, *statements: str) -> Iterator[None]:
        try:
            connection = self._connection()
            if connection.in_transaction:
                yield
                return
            with connection:
                for statement in statements:
                    connection.execute(statement)
                yield
        except sqlite3.DatabaseError as error:
            raise self._explained(error) from error

    def _connection(self) -> sqlite3.Connection:
        connection: _Connection | None = getattr(self._local, "connection", None)
        if connection is None or (connection.frozen and not connection.in_transaction):
            try:
                connection = self._connect("mode=rwc")
            except sqlite3.OperationalError as error:
                # Even reading in WAL mode makes a side file, which a read-only folder or a full disk refuses.
                # With no log to replay, the database is whole and can be read without one.
                log = self.folder / f"{DATABASE_FILE}-wal"
                if error.sqlite_errorname.startswith("SQLITE_BUSY") or (log.exists() and log.stat().st_size):
                    raise
                connection = self._connect("immutable=1")
                connection.frozen = True
            self._local.connection = connection
            self._connections.add(connection)
        return connection

    def _connect(self, options: str) -> _Connection:
        path = self.folder / DATABASE_FILE
        connection = sqlite3.connect(
            f"{path.as_uri()}?{options}",
            uri=True,
            timeout=60,
            isolation_level=None,
            check_same_thread=False,
            factory=_Connection,
        )
        if not connection.execute("PRAGMA page_count").fetchone()[0]:
            if any(self.folder.glob("words-*/meta.json")):
                raise damaged(self.folder, "it is empty or missing")
            _start(connection)
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA secure_delete = FAST")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        return connection

    def _explained(self, error: sqlite3.DatabaseError) -> StorageFailed:
        cause = getattr(error, "sqlite_errorname", None) or ""
        if cause.startswith("SQLITE_BUSY"):
            return StorageFailed(f"The index at {self.folder} is busy with a long write. Try again soon.")
        if cause.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return cannot_write(self.folder, error)
        return damaged(self.folder, error)


def _start(connection: sqlite3.Connection) -> None:
    connection.execute("PRAGMA page_size = 8192")
    try:
        connection.execute("PRAGMA journal_mode = WAL")
    except sqlite3.OperationalError as error:
        # This statement alone fails at once, without waiting, if another process is making the same database.
        if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
            raise


def damaged(folder: Path, cause: object) -> StorageFailed:
    return StorageFailed(
        f"The database of the index at {folder} is damaged ({str(cause)[:200]}).\n"
        "Restore the folder from a copy, or add your files to a new index."
    )


def cannot_write(folder: Path, cause: Exception) -> StorageFailed:
    """The error for a write that the file system refused."""
    if not all(os.access(path, os.W_OK) for path in (folder, folder / DATABASE_FILE) if path.exists()):
        return StorageFailed(f"The index at {folder} is read-only. Copy it to a folder that you can write to.")
    reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else str(cause)[:200]
    return StorageFailed(
        f"Cannot write to the index at {folder}: {reason}.\n"
        "If the disk is full, free some space and run the command again. What was stored before is safe."
    )
