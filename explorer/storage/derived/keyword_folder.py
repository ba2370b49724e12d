"""The tantivy index on disk: writing it, opening it and verifying it."""

import json
import os
import secrets
import shutil
import sys
import tempfile
import time
import zlib
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tantivy
from numpy.typing import NDArray
from tantivy import Query

from explorer.languages.detection import language_of_paper
from explorer.progress import Progress, silent
from explorer.storage.derived.verifying import are_intact, is_failure
from explorer.storage.sql.database import Database, chunks
from explorer.text.matching import PHRASE_ANALYZER, plain
from explorer.text.terms import ANALYZER, prepared
from explorer.vectors.arrays import Keys

VERSION = 6
NOT_ENGLISH = "0notenglish0"
"""A term that every paper in another language has."""

_KINDS = ("idx", "pos", "term", "store", "fast", "fieldnorm")
_PAUSES = (0.1, 0.3, 1, 3) if sys.platform == "win32" else ()
"""Seconds to wait before each new try at a write. On Windows, a virus scanner or a reader can hold a file briefly."""


@dataclass(frozen=True)
class KeywordFolder:
    """What the database records about the folder.

    tantivy's `stamp` rises with each commit. `checksum` is that of meta.json, the one file that does not hold its own.
    """

    name: str
    stamp: int
    version: int = VERSION
    checksum: int = 0


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", fast=True)
    # The key again, to look papers up by. tantivy finds a set of digit strings four times as fast as a set of integers.
    builder.add_text_field("digits", tokenizer_name="raw", index_option="basic")
    builder.add_text_field("terms", tokenizer_name="terms", index_option="freq")
    builder.add_text_field("words", tokenizer_name="words", index_option="position")  # for phrases
    return builder.build()


SCHEMA = _schema()


def indexed_text(title: str, abstract: str) -> str:
    """A word of the title counts twice."""
    return f"{title}. {title}. {abstract}"


def build(db: Database, progress: Progress) -> KeywordFolder:
    """Write every paper to a new folder."""
    path = db.folder / f"words-{secrets.token_hex(8)}"
    path.mkdir()
    _write(_configured(tantivy.Index(SCHEMA, str(path))), db, db.keys(), progress)
    return _written(path)


def update(db: Database, index: tantivy.Index, folder: KeywordFolder) -> KeywordFolder:
    """Write the stale papers again. Repeating this after a crash does no harm."""
    _write(index, db, db.stale_keys("words"), silent, replacing=True)
    return _written(db.folder / folder.name)


def in_memory(db: Database, keys: Keys) -> tantivy.Index:
    index = _configured(tantivy.Index(SCHEMA))
    _write(index, db, keys, silent)
    return index


def open_folder(parent: Path, folder: KeywordFolder, *, thorough: bool = False) -> tantivy.Index | None:
    """None if the folder is missing, damaged or older than recorded."""
    path = parent / folder.name
    try:
        if folder.version != VERSION or path.is_symlink() or not _has_sound_listings(path, folder):
            return None
        if not are_intact(files(parent, folder), _has_its_checksum, parent / "verified-words.json", thorough=thorough):
            return None
        if os.access(path, os.W_OK):
            return _configured(tantivy.Index.open(str(path)))
        # Even a reader makes a lock file, so a read-only folder is opened through links to its files.
        with tempfile.TemporaryDirectory() as links:
            shutil.copytree(
                path, links, ignore=shutil.ignore_patterns("*.lock"), copy_function=os.symlink, dirs_exist_ok=True
            )
            Path(links).chmod(0o700)
            return _configured(tantivy.Index.open(links))
    except BaseException as error:
        if is_failure(error):
            return None
        raise


def files(parent: Path, folder: KeywordFolder) -> list[Path]:
    """The files of the latest commit; none if they cannot be listed."""
    path, names = parent / folder.name, []
    with suppress(OSError, ValueError, LookupError, TypeError, AttributeError):
        for segment in json.loads((path / "meta.json").read_bytes())["segments"]:
            deletions = [f"{segment['deletes']['opstamp']}.del"] if segment["deletes"] else []
            names += [f"{segment['segment_id'].replace('-', '')}.{kind}" for kind in (*_KINDS, *deletions)]
    return [path / name for name in names]


def is_ahead(db: Database, folder: KeywordFolder) -> bool:
    """Whether an opened folder has changes that this state of the database does not account for."""
    try:
        return _stamp(db.folder / folder.name) > folder.stamp and not len(db.stale_keys("words"))
    except (OSError, ValueError, LookupError):
        return True


def is_sound(db: Database, folder: KeywordFolder) -> bool:
    """Whether every file has its checksum, and the folder holds each paper once."""
    if not (index := open_folder(db.folder, folder, thorough=True)) or is_ahead(db, folder):
        return False
    stale, held = db.stale_keys("words"), np.sort(matching_keys(index.searcher(), Query.all_query()))
    return np.array_equal(held[~np.isin(held, stale)], np.setdiff1d(db.keys(), stale))


def with_keys(keys: Keys) -> Query:
    return Query.term_set_query(SCHEMA, "digits", list(map(str, keys.tolist())))


def matching_keys(searcher: tantivy.Searcher, query: Query) -> Keys:
    """The key of every paper that matches, in no particular order."""
    hits = searcher.search(query, max(1, searcher.num_docs), count=False, order_by_field="key").hits
    return np.array([key for key, _ in hits], dtype=np.int64)


def _configured(index: tantivy.Index) -> tantivy.Index:
    index.register_tokenizer("terms", ANALYZER)
    index.register_tokenizer("words", PHRASE_ANALYZER)
    index.config_reader(reload_policy="manual")
    return index


def _stamp(path: Path) -> int:
    return int(json.loads((path / "meta.json").read_bytes())["opstamp"])


def _has_sound_listings(path: Path, folder: KeywordFolder) -> bool:
    # tantivy deletes the files that are listed here once it has no use for them, wherever they are.
    if any(Path(name).name != name for name in json.loads((path / ".managed.json").read_bytes())):
        return False
    # A later commit is one that a writer has yet to record.
    return zlib.crc32((path / "meta.json").read_bytes()) == folder.checksum or _stamp(path) > folder.stamp


def _has_its_checksum(data: NDArray[np.uint8]) -> bool:
    """tantivy ends each file with a footer in JSON, the footer's length, and four fixed bytes."""
    footer = -8 - int.from_bytes(data[-8:-4].tobytes(), "little")
    return f'"crc":{zlib.crc32(data[:footer].data)}}}'.encode() in data[footer:][:200].tobytes()


def _written(path: Path) -> KeywordFolder:
    # tantivy makes these private, so no colleague could read a shared index. They must stay writable even where
    # OneDrive marks the folder read-only, or Windows could not replace them.
    for listing in path.glob("*.json"):
        listing.chmod(path.stat().st_mode & 0o666 | 0o600)
    return KeywordFolder(path.name, _stamp(path), checksum=zlib.crc32((path / "meta.json").read_bytes()))


def _write(index: tantivy.Index, db: Database, keys: Keys, progress: Progress, *, replacing: bool = False) -> None:
    for pause in _PAUSES:
        try:
            return _write_once(index, db, keys, progress, replacing)
        except ValueError:  # the writer is dead after a failure, so the next try opens a new one
            replacing = True  # the commit may have succeeded, and only the merge after it failed
        time.sleep(pause)
    return _write_once(index, db, keys, progress, replacing)


def _write_once(index: tantivy.Index, db: Database, keys: Keys, progress: Progress, replacing: bool) -> None:
    writer = index.writer(heap_size=200_000_000, num_threads=1)
    done = 0
    for chunk in chunks(keys, 5_000):
        if replacing:
            writer.delete_documents_by_query(with_keys(chunk))
        for key, (title, abstract) in db.texts(chunk).items():
            document = tantivy.Document()
            document.add_integer("key", key)
            document.add_text("digits", str(key))
            document.add_text("terms", prepared(indexed_text(title, abstract)))
            document.add_text("words", plain(title))
            document.add_text("words", plain(abstract))
            if language_of_paper(f"{title} {abstract}"):
                document.add_text("terms", NOT_ENGLISH)
            writer.add_document(document)
        done += len(chunk)
        progress("Building the keyword index", done, len(keys))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
