"""Verifying derived files before a library reads them.

A wrong byte makes tantivy panic, or FAISS answer wrongly, so a file is checked against its checksum when it is opened.
That takes milliseconds for most indexes. A large index notes which files have passed, and checks only changed ones.
"""

import json
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from explorer.storage.files import replacing

ALWAYS_UP_TO = 64 * 2**20
"""Bytes, for all the files of one library together."""

FileStamps = dict[Path, list[int]]
"""The size and time of change of some files."""


def stamps_of(paths: Iterable[Path]) -> FileStamps:
    """Those of the files that exist."""
    stamps = {}
    for path in paths:
        with suppress(OSError):
            status = path.stat()
            stamps[path] = [status.st_size, status.st_mtime_ns]
    return stamps


def have_changed(stamps: FileStamps) -> bool:
    """Whether any of these files was overwritten. One that is merely deleted stays readable to those who opened it."""
    return not stamps_of(stamps).items() <= stamps.items()


def are_intact(paths: list[Path], passes: Callable[[NDArray[np.uint8]], bool], note: Path, *, thorough: bool) -> bool:
    """Whether the bytes of each file pass a test. With `thorough`, every file is read whatever its size."""
    stamps = stamps_of(paths)
    by_name = {path.name: stamp for path, stamp in stamps.items()}
    trusting = not thorough and sum(size for size, _ in stamps.values()) > ALWAYS_UP_TO
    if trusting and not os.access(note.parent, os.W_OK):
        return True  # with nowhere to note the result, every search would read gigabytes
    noted = _noted(note) if trusting else {}
    unread = [path for path in paths if path not in stamps or noted.get(path.name) != stamps[path]]
    try:
        intact = all(passes(np.memmap(path, dtype=np.uint8, mode="r")) for path in unread)
    except (OSError, ValueError):  # missing or empty
        intact = False
    with suppress(OSError):
        if not intact:
            note.unlink(missing_ok=True)  # so that the next search finds the damage too
        elif trusting and unread:
            with replacing(note) as file:
                file.write(json.dumps(by_name).encode())
    return intact


def is_failure(error: BaseException) -> bool:
    """Whether something went wrong, as opposed to Ctrl-C. A panic in tantivy is not an `Exception`."""
    return isinstance(error, Exception) or type(error).__name__ == "PanicException"


def _noted(note: Path) -> dict[str, list[int]]:
    try:
        return dict(json.loads(note.read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}
