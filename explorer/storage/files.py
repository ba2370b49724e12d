"""Writing a file so that a crash leaves either the old one or the new."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

if sys.platform != "win32":
    import fcntl

_UNFINISHED = ".paper-explorer.partial"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is complete and on disk."""
    with unfinished(path) as (partial, file):
        yield file
        finish(file)
        partial.replace(path)


@contextmanager
def unfinished(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """A new file beside `path`. It is locked while open, which tells it from one whose writer was killed."""
    _remove_abandoned(path.parent)
    while True:
        partial = path.with_name(f"{path.name[:50]}.{secrets.token_hex(4)}{_UNFINISHED}")
        try:
            with partial.open("wb") as file:
                if sys.platform != "win32":
                    with suppress(OSError):  # some network drives have no locks
                        fcntl.flock(file, fcntl.LOCK_EX)
                if partial.exists():  # else another writer removed it in the instant before it was locked
                    yield partial, file
                    return
        finally:
            partial.unlink(missing_ok=True)


@contextmanager
def one_writer_in(folder: Path) -> Iterator[None]:
    """Wait until no other process is reading a file in the folder in order to replace it. Windows has no such lock."""
    if sys.platform == "win32":
        yield
        return
    handle = os.open(folder, os.O_RDONLY)
    try:
        with suppress(OSError):  # some network drives have no locks
            fcntl.flock(handle, fcntl.LOCK_EX)
        yield
    finally:
        os.close(handle)


def _remove_abandoned(folder: Path) -> None:
    for partial in folder.glob(f"*{_UNFINISHED}"):
        with suppress(OSError):
            if sys.platform == "win32":  # which refuses to delete a file that is open
                partial.unlink()
            elif partial.is_file():
                with partial.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    partial.unlink()


def finish(file: BinaryIO) -> None:
    """Put an unfinished file on disk, ready to be renamed."""
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "win32":  # which cannot rename a file that is open
        file.close()
