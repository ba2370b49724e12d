"""Real papers for benchmarks, from `../shared`, and their vectors, which are embedded once and then kept on disk."""

import gzip
import hashlib
import json
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

import numpy as np

from explorer.arrays import Vectors, unit
from explorer.embedding.bulk import embed_batches
from explorer.embedding.model import DEFAULT_MODEL, cache_folder, resolve_model
from explorer.formats.fields import to_paper
from explorer.paper import Paper

SHARED = Path(__file__).resolve().parents[2] / "shared"

_BATCH = 64


def corpus(*names: str) -> list[Paper]:
    """Every row of the named corpora, such as "icml-2025", duplicates included."""
    return [to_paper(row) for name in names for row in _rows(SHARED / "corpora" / f"{name}.jsonl.gz")]


def eval_corpus(name: str) -> list[Paper]:
    """The papers of a relevance set, such as "scifact", apart from those with no text."""
    rows = _rows(SHARED / "eval" / name / "corpus.jsonl.gz")
    papers = (to_paper({"id": row["_id"], "title": row.get("title"), "abstract": row.get("text")}) for row in rows)
    return [paper for paper in papers if paper.text]


def vectors_for(papers: Iterable[Paper], model: str = DEFAULT_MODEL, *, precision: str | None = None) -> Vectors:
    """The papers' unit vectors, in order. They are kept as float16, as an index keeps them.

    With no `precision`, a kept fp32 vector is taken where there is one, and the rest are in the model's default.
    """
    resolved = resolve_model(model, precision=precision)
    texts = [paper.text for paper in papers]
    kind = f"{resolved.identity} {resolved.precision}"
    best = f"{resolved.identity} {precision or 'fp32'}"
    with closing(_open_cache()) as cache:
        found = {text: _recall(cache, best, text) or _recall(cache, kind, text) for text in texts}
        missing = [text for text, vector in found.items() if vector is None]
        batches = (missing[start : start + _BATCH] for start in range(0, len(missing), _BATCH))
        for batch, vectors in embed_batches(resolved, ((batch, batch) for batch in batches), total=len(missing)):
            _keep(cache, kind, batch, vectors)
        data = b"".join(found[text] or _recall(cache, kind, text) or b"" for text in texts)
    return unit(np.frombuffer(data, dtype=np.float16).reshape(len(texts), resolved.dimension))


def _rows(path: Path) -> Iterator[dict[str, Any]]:
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        yield from map(json.loads, lines)


def _open_cache() -> sqlite3.Connection:
    cache = sqlite3.connect(cache_folder() / "benchmark-vectors.sqlite", timeout=120)
    cache.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB NOT NULL)")
    return cache


def _key(kind: str, text: str) -> bytes:
    return hashlib.sha256(f"{kind}\n{text}".encode(errors="replace")).digest()[:16]


def _recall(cache: sqlite3.Connection, kind: str, text: str) -> bytes | None:
    row = cache.execute("SELECT vector FROM vectors WHERE key = ?", (_key(kind, text),)).fetchone()
    return row[0] if row else None


def _keep(cache: sqlite3.Connection, kind: str, texts: Sequence[str], vectors: Vectors) -> None:
    rows = zip((_key(kind, text) for text in texts), map(bytes, vectors.astype(np.float16)), strict=True)
    with cache:
        cache.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", rows)
