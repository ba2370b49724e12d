"""A cache for papers that are in no index, such as a library file's, so that each is read and embedded once."""

import hashlib
import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from typing import Any

import numpy as np

from explorer import __version__
from explorer.embedding.bulk import embed_batches
from explorer.embedding.model import Model, cache_folder, make_cache_folder
from explorer.formats.read_papers import PaperReader
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped
from explorer.progress import Progress, silent
from explorer.vectors.arrays import Vectors

_BATCH = 64
_LAYOUT = 3  # raised whenever the cached records change
_STAMP = f"{__version__} {_LAYOUT} "


def remembered_records(reading: PaperReader) -> list[Record | Skipped]:
    """The files' records, with the fields that recognise and rank papers. A file that changed is read again."""
    name, stamp = ascii(str(reading.files[0].resolve())), _STAMP + reading.fingerprint()
    with closing(_open()) as cache, cache:
        if not (
            kept := cache.execute("SELECT records FROM files WHERE name = ? AND stamp = ?", [name, stamp]).fetchone()
        ):
            kept = [json.dumps([_plain(record) for record in reading.records()], default=str)]
            cache.execute("REPLACE INTO files VALUES (?, ?, ?)", [name, stamp, *kept])
    return [
        Skipped(**each) if "reason" in each else Record(Paper(**_with_tuples(each)), name, position)
        for position, each in enumerate(json.loads(kept[0]), 1)
    ]


def remembered_vectors(model: Model, texts: Sequence[str], progress: Progress = silent) -> Vectors:
    """One row a text, as an index would store it."""
    kind = f"{model.identity} {model.precision}"
    keys = [hashlib.sha256(f"{kind}\n{text}".encode(errors="replace")).digest()[:16] for text in texts]
    with closing(_open()) as cache:
        found = {
            key: blob for key in keys for (blob,) in cache.execute("SELECT vector FROM vectors WHERE key = ?", [key])
        }
        missing = {key: text for key, text in zip(keys, texts, strict=True) if key not in found}
        waiting, done = list(missing), 0
        batches = (waiting[start : start + _BATCH] for start in range(0, len(waiting), _BATCH))
        work = ((batch, [missing[key] for key in batch]) for batch in batches)
        for batch, vectors in embed_batches(model, work, total=len(waiting)):
            made = dict(zip(batch, map(bytes, vectors.astype("<f2")), strict=True))
            with cache:
                cache.executemany("REPLACE INTO vectors VALUES (?, ?)", made.items())
            found |= made
            done += len(batch)
            progress("Embedding", done, len(waiting))
    data = np.frombuffer(b"".join(found[key] for key in keys), dtype="<f2")
    return data.reshape(len(keys), model.dimension).astype(np.float32)


def _plain(record: Record | Skipped) -> dict[str, Any]:
    """Of `extra`, which may hold the user's comments and paths, only a database's word for the type of work is kept."""
    if isinstance(record, Skipped):
        return asdict(record)
    types = {name: value for name, value in record.paper.extra.items() if name.lower().endswith("type")}
    return vars(record.paper) | {"original": {}, "note": "", "references": (), "extra": types}


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}


def _open() -> sqlite3.Connection:
    path = cache_folder() / "libraries.sqlite"
    try:
        make_cache_folder()
        return _connect(str(path))
    except (sqlite3.Error, OSError) as error:
        notice("no_cache", f"Cannot use the cache {path} ({error}), so the papers are read and embedded afresh.")
        return _connect(":memory:")


def _connect(path: str) -> sqlite3.Connection:
    cache = sqlite3.connect(path, timeout=120)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
    cache.execute(
        "CREATE TABLE IF NOT EXISTS files (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, records TEXT NOT NULL)"
    )
    if cache.execute("SELECT 1 FROM files WHERE instr(stamp, ?) != 1", [_STAMP]).fetchone():
        with cache:  # another layout may hold more of a file, such as its notes
            cache.execute("DELETE FROM files WHERE instr(stamp, ?) != 1", [_STAMP])
        with suppress(sqlite3.OperationalError):  # another process may be using it
            cache.execute("VACUUM")
    return cache
