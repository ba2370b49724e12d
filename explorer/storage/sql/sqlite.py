"""SQLite connections and transactions, and what their failures mean to a user."""

import json
import os
import sqlite3
import threading
import weakref
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePath
from typing import Any, NamedTuple

import numpy as np

from explorer.errors import StorageFailed
from explorer.storage.sql import schema
from explorer.vectors.arrays import Keys

DATABASE_FILE = "papers.sqlite"
EACH = "(SELECT value FROM json_each(?))"
"""After IN, with `listed(keys)` for its value: any number of keys in one parameter."""

# Python fails to decode SQLite's own message when that quotes damaged text.
_FAILURES = (sqlite3.DatabaseError, UnicodeDecodeError)


class CannotWrite(StorageFailed):
    """The folder is read-only, or the disk is full."""


class DamagedPaper(StorageFailed):
    """A paper's row does not match its checksum."""

    def __init__(self, folder: Path, paper_id: str) -> None:
        super().__init__(
            f"The database of the index at {folder} is damaged: {paper_id[:200]} no longer matches what was stored.\n"
            "Restore the folder from a copy, or remove that paper and add its file again."
        )
        self.paper_id = paper_id


class _FileState(NamedTuple):
    modified: int
    log_size: int


class _Connection(sqlite3.Connection):
    """Unlike its base, this can be referred to weakly, so that it closes when its thread ends."""

    frozen_at: _FileState | None = None
    """Set if the file was opened as one that never changes: what it looked like then."""


class Sqlite:
    """One database, with a connection for each thread that uses it."""

    def __init__(self, folder: Path, *, upgrade: bool = True) -> None:
        """Without `upgrade`, an older format stays as it is until something is written."""
        self.folder = folder
        self._local = threading.local()
        self._connections: weakref.WeakSet[_Connection] = weakref.WeakSet()
        with self.snapshot():
            version = self.format_version()
        self._outdated = version < schema.FORMAT_VERSION
        if self._outdated and (upgrade or not version):
            try:
                with self.transaction():
                    pass
            except CannotWrite:
                if not version:  # an older format is read as it is
                    raise

    def format_version(self) -> int:
        return schema.stored_version(self._connection(), self.folder)

    def is_outdated(self) -> bool:
        """Whether the database is being read as it is, in an older format."""
        return self._outdated and self.format_version() < schema.FORMAT_VERSION

    def close(self) -> None:
        for connection in list(self._connections):
            connection.close()
        self._local = threading.local()

    def rows(self, sql: str, *values: object) -> list[Any]:
        try:
            return self._connection().execute(sql, values).fetchall()
        except _FAILURES as error:
            raise self._explained(error) from error

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.rows(sql, *values)
        return rows[0][0] if rows else None

    def select_keys(self, table: str, where: str = "1", *values: object) -> Keys:
        """The keys of the rows that meet a condition, in ascending order."""
        # One string is ten times quicker than a million rows.
        joined = self.value(f"SELECT group_concat(key) FROM {table} WHERE {where}", *values)
        try:
            return np.sort(np.fromstring(joined or "", dtype=np.int64, sep=","))
        except ValueError as error:
            raise damaged(self.folder, "a key is not a number") from error

    def many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        """Only inside a transaction, which explains a failure."""
        self._connection().executemany(sql, rows)

    def snapshot(self) -> AbstractContextManager[None]:
        """All reads inside see one state of the database. It never waits for a writer."""
        return self._begin("BEGIN DEFERRED")

    def in_snapshot(self) -> bool:
        return self._connection().in_transaction

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All writes inside happen, durably, or none does."""
        self._thaw()
        if self._outdated:
            with self._begin("BEGIN IMMEDIATE"):
                self._migrate()
            self._outdated = False
        # A batch touches pages all over the blocking keys, and each that leaves the cache is written many times.
        with self._begin("PRAGMA cache_size = -131072", "BEGIN IMMEDIATE"):
            yield

    @contextmanager
    def rehearsal(self) -> Iterator[None]:
        """Writes inside are seen only inside, and are then taken back."""
        with self.transaction():
            yield
            self._connection().rollback()

    def merge_runs(self, table: str) -> None:
        """Every write adds a run to a full-text index, and every look-up reads them all. This leaves one run."""
        self.rows(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def compact(self) -> None:
        """Rewrite the file, so that nothing deleted is left in it or in its log."""
        self.rows("VACUUM")
        if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
            raise StorageFailed(
                f"Another process is reading the index at {self.folder}, so what was deleted is still in its file.\n"
                "Run the command again when that has finished."
            )

    def _migrate(self) -> None:
        schema.migrate(self._connection(), self.folder)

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
        if connection and connection.frozen_at and not connection.in_transaction:
            if connection.frozen_at == self._file_state():
                return connection
            connection.close()
            connection = self._local.connection = None
        if connection is None:
            try:
                connection = self._connect("mode=rwc")
            except sqlite3.OperationalError as error:
                # Even reading in WAL mode makes a side file, which a read-only folder or a full disk refuses.
                # With no log to replay, the database is whole and can be read without one.
                state = self._file_state()
                if error.sqlite_errorname.startswith("SQLITE_BUSY") or state.log_size:
                    raise
                connection = self._connect("immutable=1")
                connection.frozen_at = state
            self._local.connection = connection
            self._connections.add(connection)
        return connection

    def _thaw(self) -> None:
        """Before a write, try the ordinary way of opening again: the disk may have room by now."""
        connection: _Connection | None = getattr(self._local, "connection", None)
        if connection and connection.frozen_at and not connection.in_transaction:
            connection.close()
            self._local.connection = None

    def _file_state(self) -> _FileState:
        file, log = self.folder / DATABASE_FILE, self.folder / f"{DATABASE_FILE}-wal"
        return _FileState(file.stat().st_mtime_ns if file.exists() else 0, log.stat().st_size if log.exists() else 0)

    def _connect(self, options: str) -> _Connection:
        connection = sqlite3.connect(
            f"{file_uri(self.folder / DATABASE_FILE)}?{options}",
            uri=True,
            timeout=60,
            isolation_level=None,
            check_same_thread=False,
            factory=_Connection,
        )
        try:
            # Not a Python function: Ctrl-C inside one would reach us as an SQLite error, and look like damage.
            connection.create_function("crc32", 1, zlib.crc32, deterministic=True)
            if not connection.execute("PRAGMA page_count").fetchone()[0]:
                if any(self.folder.glob("words-*/meta.json")):
                    raise damaged(self.folder, "it is empty or missing")
                _start(connection)
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA trusted_schema = OFF")
            connection.execute("PRAGMA secure_delete = FAST")
            connection.execute("PRAGMA journal_size_limit = 67108864")
            if 0 < (version := schema.stored_version(connection, self.folder)) < schema.FORMAT_VERSION:
                schema.stand_in(connection, version)
        except BaseException as error:
            connection.close()
            if isinstance(error, UnicodeDecodeError):
                raise self._explained(error) from error
            raise
        return connection

    def _explained(self, error: Exception) -> StorageFailed:
        cause = getattr(error, "sqlite_errorname", None) or ""
        if cause.startswith("SQLITE_BUSY"):
            return StorageFailed(f"The index at {self.folder} is busy with a long write. Try again soon.")
        if cause.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN")):
            return cannot_write(self.folder, error)
        return damaged(self.folder, error)


def listed(keys: Iterable[int]) -> str:
    return json.dumps(keys.tolist() if isinstance(keys, np.ndarray) else [int(key) for key in keys])


def file_uri(path: PurePath) -> str:
    """SQLite refuses a host name in a URI, so the server of a Windows share goes into the path."""
    uri = path.as_uri()
    return uri if uri.startswith("file:///") else uri.replace("file://", "file:////", 1)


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
        return CannotWrite(f"The index at {folder} is read-only. Copy it to a folder that you can write to.")
    reason = cause.strerror if isinstance(cause, OSError) and cause.strerror else str(cause)[:200]
    return CannotWrite(
        f"Cannot write to the index at {folder}: {reason}.\n"
        "If the disk is full, free some space and run the command again. What was stored before is safe."
    )
