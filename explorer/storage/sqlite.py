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
from explorer.storage import schema

DATABASE_FILE = "papers.sqlite"


class _Connection(sqlite3.Connection):
    """Unlike its base, this can be referred to weakly, so that it closes when its thread ends."""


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
        with self._explained():
            return self._connection().execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._explained():
            self._connection().executemany(sql, rows)

    def snapshot(self) -> AbstractContextManager[None]:
        """All reads inside see one state of the database. It never waits for a writer."""
        return self._begin("DEFERRED")

    def in_snapshot(self) -> bool:
        return self._connection().in_transaction

    def transaction(self) -> AbstractContextManager[None]:
        """All writes inside happen, durably, or none does."""
        return self._begin("IMMEDIATE")

    @contextmanager
    def _begin(self, kind: str) -> Iterator[None]:
        with self._explained():
            connection = self._connection()
            if connection.in_transaction:
                yield
                return
            with connection:
                connection.execute(f"BEGIN {kind}")
                yield

    def _connection(self) -> sqlite3.Connection:
        connection: _Connection | None = getattr(self._local, "connection", None)
        if connection is None:
            try:
                connection = self._connect("mode=rwc")
            except sqlite3.OperationalError as error:
                # Even reading in WAL mode makes a side file, which a read-only folder or a full disk refuses.
                # With no log to replay, the database is whole and can be read without one.
                log = self.folder / f"{DATABASE_FILE}-wal"
                if error.sqlite_errorname.startswith("SQLITE_BUSY") or (log.exists() and log.stat().st_size):
                    raise
                connection = self._connect("immutable=1")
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
            connection.execute("PRAGMA page_size = 8192")
            connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA trusted_schema = OFF")
        connection.execute("PRAGMA journal_size_limit = 67108864")
        return connection

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            cause = getattr(error, "sqlite_errorname", "")
            if cause.startswith("SQLITE_BUSY"):
                raise StorageFailed(f"The index at {self.folder} is busy with a long write. Try again soon.") from error
            if cause.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
                raise cannot_write(self.folder, error) from error
            raise StorageFailed(
                f"The database of the index at {self.folder} is damaged ({error}).\n"
                "Restore the folder from a copy, or add your files to a new index."
            ) from error


def cannot_write(folder: Path, cause: Exception) -> StorageFailed:
    """The error for a write that the file system refused."""
    if not all(os.access(path, os.W_OK) for path in (folder, folder / DATABASE_FILE) if path.exists()):
        return StorageFailed(f"The index at {folder} is read-only. Copy it to a folder that you can write to.")
    reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else str(cause)[:200]
    return StorageFailed(
        f"Cannot write to the index at {folder}: {reason}.\n"
        "If the disk is full, free some space and run the command again. What was stored before is safe."
    )
