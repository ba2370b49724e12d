"""Vectors of papers that are in no index, such as a library file's. They are kept so that each is embedded once."""

import hashlib
import logging
import sqlite3
from collections.abc import Sequence
from contextlib import closing

import numpy as np

from explorer.arrays import Vectors
from explorer.embedding.bulk import embed_batches
from explorer.embedding.model import Model, cache_folder
from explorer.progress import Progress, silent

log = logging.getLogger(__name__)

_BATCH = 64


def remembered_vectors(model: Model, texts: Sequence[str], progress: Progress = silent) -> Vectors:
    """One row a text, as an index would store it. Only a hash of the text is kept with it."""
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


def _open() -> sqlite3.Connection:
    path = cache_folder() / "vectors.sqlite"
    try:
        return _connect(str(path))
    except sqlite3.Error as error:
        log.warning("Cannot use the cache %s (%s), so the papers are embedded afresh.", path, error)
        return _connect(":memory:")


def _connect(path: str) -> sqlite3.Connection:
    cache = sqlite3.connect(path, timeout=120)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
    return cache
