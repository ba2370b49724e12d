"""Saving under a name that the user gives, without ever replacing a file of the user's own."""

import gzip
import hashlib
import io
import os
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import BinaryIO, TextIO, cast

from explorer.embedding.model import cache_folder, make_cache_folder
from explorer.errors import ExplorerError, InvalidArgument
from explorer.storage.files import finish, unfinished
from explorer.storage.locations import is_index

# An index keeps no file of these kinds in its folder, so a user may save one there.
_SAVED_SUFFIXES = ".bib .ris .csv .md .json .jsonl .ndjson .parquet .txt .gz .html .png .svg"


@contextmanager
def saving(path: Path, *, force: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once it is complete. A name that ends in .gz is compressed.

    Without `force`, only a file that is empty, or is still as this function wrote it, is replaced.
    """
    with writable(path) as target:
        _check_is_ours(target, path, force)
        with unfinished(target) as (partial, file):
            is_packed = path.suffix.lower() == ".gz"
            with gzip.GzipFile("", "wb", 6, file, mtime=0) if is_packed else nullcontext(file) as out:
                yield cast(BinaryIO, out)
            finish(file)
            _check_is_ours(target, path, force)  # again, as writing may have taken minutes
            if target.exists():
                partial.chmod(target.stat().st_mode)
            _write_receipt(target, partial)
            partial.replace(target)


@contextmanager
def saving_text(path: Path, format: str, *, force: bool = False) -> Iterator[TextIO]:
    """Like `saving`, for text in UTF-8."""
    with saving(path, force=force) as file:
        # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
        text = io.TextIOWrapper(file, "utf-8-sig" if format == "csv" else "utf-8", errors="replace", newline="")
        try:
            yield text
        finally:
            text.detach()


@contextmanager
def writable(path: Path) -> Iterator[Path]:
    """Yield the real place of a file that may be written, and explain any failure to write it."""
    target = Path(os.path.realpath(os.path.expanduser(path)))  # noqa: PTH111 (Path.expanduser raises for "~x.bib")
    try:
        if target.exists() and not target.is_file():
            raise InvalidArgument(f"Cannot write {path}: it is not a file. Give the name of a file.")
        if _belongs_to_index(target):
            raise InvalidArgument(f"Cannot write {path}: that place belongs to an index. Save it in another folder.")
        # Renaming over a file needs no permission on it, and the superuser may write to any.
        if target.exists() and not (os.access(target, os.W_OK) and target.stat().st_mode & 0o222):
            raise InvalidArgument(f"Cannot write {path}: it is read-only. Give another name, or make it writable.")
        yield target
    except OSError as error:
        raise ExplorerError(f"Cannot write {path}: {error.strerror or error}. Choose another place.") from None


def _belongs_to_index(target: Path) -> bool:
    if is_index(target.parent):
        return target.suffix.lower() not in _SAVED_SUFFIXES.split()
    return target.parent.name.startswith("words-") and is_index(target.parent.parent)


def _check_is_ours(target: Path, named: Path, force: bool) -> None:
    if force or not target.exists() or not target.stat().st_size or _digest(target) in (ours := _receipt(target)):
        return
    cause = "it has changed since paper-explorer wrote it" if ours else "paper-explorer has no record of writing it"
    remedy = "Give another name, or replace it with --force (force=True in Python)."
    if target.suffix.lower() in (".bib", ".ris"):
        remedy += f" To add papers to it: paper-explorer cite ID... --to {named}"
    raise InvalidArgument(f"{named} was not replaced: {cause}.\n{remedy}")


def _receipt(target: Path) -> list[str]:
    """The digests of what was written to this place. If the receipt is lost, the user is only asked for --force."""
    try:
        return _receipt_path(target).read_text("ascii", "replace").split()
    except OSError:
        return []


def _write_receipt(target: Path, new: Path) -> None:
    """It names the old file too, which stays if the process is killed before the new one has taken its place."""
    with suppress(OSError):
        make_cache_folder()
        _receipt_path(target).parent.mkdir(exist_ok=True)
        old = [digest] if target.exists() and (digest := _digest(target)) in _receipt(target) else []
        _receipt_path(target).write_text(" ".join([_digest(new), *old]), "ascii")


def _receipt_path(target: Path) -> Path:
    return cache_folder() / "saved" / hashlib.sha256(os.fsencode(os.path.normcase(target))).hexdigest()[:32]


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
