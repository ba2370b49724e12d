"""A private copy of a database that another program has open.

Zotero locks its database for as long as it runs, so even a read-only connection fails. SQLite's `immutable` flag gets
past the lock, but misses the newest items, which are still in the write-ahead log. So the log is copied as well.
"""

import shutil
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import IO

from explorer.errors import UnreadableFile

ATTEMPTS = 5
# The database, its write-ahead log (Zotero 10), and its rollback journal (earlier versions). SQLite rebuilds the -shm.
_ENDINGS = ("", "-wal", "-journal")
_LOCKED_BYTE = 2**30  # SQLite locks a file here, and Windows then refuses to read past it


@contextmanager
def open_copy(original: Path | IO[bytes]) -> Iterator[sqlite3.Connection]:
    """A connection to a copy, which is deleted afterwards. The original is only ever read as bytes."""
    with tempfile.TemporaryDirectory(prefix="paper-explorer-") as folder:
        copy = Path(folder, "copy.sqlite")
        if isinstance(original, Path):
            _copy_at_rest(original.resolve(), copy)
        else:
            with copy.open("wb") as file:
                shutil.copyfileobj(original, file)
        # Read-write, since SQLite has to write in order to apply the log or the journal.
        with closing(sqlite3.connect(copy)) as connection:
            connection.text_factory = lambda data: data.decode(errors="replace")
            yield connection


def _copy_at_rest(original: Path, copy: Path) -> None:
    """Copy until the files stay the same from the start of a copy to its end."""
    for attempt in range(ATTEMPTS):
        time.sleep(0.2 * attempt)
        before = _stamps(original)
        for ending in _ENDINGS:
            target = Path(f"{copy}{ending}")
            target.unlink(missing_ok=True)
            try:
                shutil.copyfile(f"{original}{ending}", target)
            except FileNotFoundError:
                continue
            except PermissionError:
                if original.stat().st_size <= _LOCKED_BYTE:
                    raise
                raise UnreadableFile("a library of over 1 GiB is locked while Zotero is open. Close Zotero.") from None
        if _stamps(original) == before:
            if _is_sound(copy):
                return
            problem = "it is damaged. In Zotero's advanced settings, choose Check Database Integrity."
        else:
            problem = "it keeps changing. Wait until Zotero has finished syncing, and try again."
    raise UnreadableFile(problem)


def _stamps(database: Path) -> dict[str, tuple[int, int]]:
    stamps = {}
    for ending in _ENDINGS:
        with suppress(FileNotFoundError):
            status = Path(f"{database}{ending}").stat()
            stamps[ending] = status.st_size, status.st_mtime_ns
    return stamps


def _is_sound(copy: Path) -> bool:
    try:
        with closing(sqlite3.connect(copy)) as connection:
            return bool(connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.DatabaseError:
        return False
