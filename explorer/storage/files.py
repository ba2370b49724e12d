"""Writing a file so that a crash leaves either the old one or the new, and so that no user's file is lost."""

import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import BinaryIO

from explorer.errors import ExplorerError, InvalidArgument
from explorer.notices import notice
from explorer.storage.locations import is_index

if sys.platform != "win32":
    import fcntl

_UNFINISHED = ".paper-explorer.partial"
# An index keeps no file of these kinds in its folder, so a user may save one there.
_SAVED_SUFFIXES = ".bib .ris .csv .md .json .jsonl .ndjson .parquet .txt .gz .html .png .svg"


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is complete and on disk."""
    with _unfinished(path) as (partial, file):
        yield file
        _finish(file)
        partial.replace(path)


@contextmanager
def saving(path: Path, *, samples: bool = False, empty: bool = False) -> Iterator[BinaryIO]:
    """Like `replacing`, for a file that the user names.

    `samples` says that the new file holds the sample papers because no index was named, and `empty` that it holds no
    papers. Either is probably a slip, so the old file is then kept under another name.
    """
    target = Path(os.path.realpath(path))
    try:
        _check_replaceable(target, path)
        with _unfinished(target) as (partial, file):
            yield file
            _finish(file)
            if target.exists():
                partial.chmod(target.stat().st_mode)
                if (samples or empty) and _has_other_content(target, partial):
                    _keep(target, "no papers" if empty else "the sample papers, since no index was named")
            partial.replace(target)
    except OSError as error:
        raise ExplorerError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from None


def _check_replaceable(target: Path, named: Path) -> None:
    if target.exists() and not target.is_file():
        raise InvalidArgument(f"Cannot write {named}: it is not a file. Give the name of a file.")
    if _belongs_to_index(target):
        raise InvalidArgument(f"Cannot write {named}: that place belongs to an index. Save it in another folder.")
    # Renaming over a file needs no permission on it, and the superuser may write to any.
    if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
        raise InvalidArgument(f"Cannot write {named}: it is read-only. Give another name, or make it writable.")


def _belongs_to_index(target: Path) -> bool:
    if is_index(target.parent):
        return target.suffix.lower() not in _SAVED_SUFFIXES.split()
    return target.parent.name.startswith("words-") and is_index(target.parent.parent)


def _has_other_content(old: Path, new: Path) -> bool:
    import filecmp

    return old.stat().st_size > 0 and not filecmp.cmp(old, new, shallow=False)


def _keep(target: Path, holding: str) -> None:
    """Move `refs.bib` to the first unused of `refs.old.bib`, `refs.old2.bib`, …"""
    suffix = "".join(target.suffixes[-2:]) if target.suffix == ".gz" else target.suffix
    stem = target.name.removesuffix(suffix)
    names = (target.with_name(f"{stem}.old{number if number > 1 else ''}{suffix}") for number in count(1))
    kept = target.rename(next(name for name in names if not os.path.lexists(name)))
    text = f"The new {target.name} holds {holding}. The file that it replaces is kept as {kept}."
    notice("old_file_kept", text, path=str(target), kept=str(kept))


@contextmanager
def _unfinished(path: Path) -> Iterator[tuple[Path, BinaryIO]]:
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


def _remove_abandoned(folder: Path) -> None:
    for partial in folder.glob(f"*{_UNFINISHED}"):
        with suppress(OSError):
            if sys.platform == "win32":  # which refuses to delete a file that is open
                partial.unlink()
            elif partial.is_file():
                with partial.open("rb") as file:
                    fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    partial.unlink()


def _finish(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "win32":  # which cannot rename a file that is open
        file.close()
