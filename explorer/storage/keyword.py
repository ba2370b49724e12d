"""The tantivy index: BM25 over each paper's whole text."""

import json
import math
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from explorer.arrays import Keys, Scores
from explorer.progress import Progress, silent
from explorer.storage.database import Database, chunks
from explorer.storage.selection import Selection
from explorer.storage.terms import ANALYZER, spaced

VERSION = 1
_FEW = 5_000


@dataclass(frozen=True)
class KeywordFolder:
    """What the database records about the folder. tantivy's `stamp` rises with each commit."""

    name: str
    stamp: int
    version: int = VERSION


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("key", indexed=True, fast=True)
    builder.add_text_field("text", tokenizer_name="papers", index_option="freq")
    return builder.build()


_SCHEMA = _schema()


def indexed_text(title: str, abstract: str) -> str:
    """A word of the title counts twice."""
    return f"{title} {title} {abstract}"


def build(db: Database, progress: Progress) -> KeywordFolder:
    """Write every paper to a new folder."""
    path = db.folder / f"words-{secrets.token_hex(8)}"
    path.mkdir()
    _write(_configured(tantivy.Index(_SCHEMA, str(path))), db, db.keys(), progress)
    return KeywordFolder(path.name, _stamp(path))


def update(db: Database, index: tantivy.Index, folder: KeywordFolder) -> KeywordFolder:
    """Write the stale papers again. Repeating this after a crash does no harm."""
    _write(index, db, db.stale_keys("words"), silent, replacing=True)
    return replace(folder, stamp=_stamp(db.folder / folder.name))


def in_memory(db: Database) -> tantivy.Index:
    """A stand-in for a folder that is damaged and cannot be rebuilt now."""
    index = _configured(tantivy.Index(_SCHEMA))
    _write(index, db, db.keys(), silent)
    return index


def open_folder(parent: Path, folder: KeywordFolder) -> tantivy.Index | None:
    """None if the folder is missing, damaged or older than recorded."""
    path = parent / Path(folder.name).name
    try:
        if folder.version != VERSION or _stamp(path) < folder.stamp:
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
    except (OSError, ValueError, KeyError, TypeError):
        return None


def is_sound(db: Database, folder: KeywordFolder) -> bool:
    """Whether the folder holds each paper once, and every file still has the checksum that tantivy ended it with."""
    if not (index := open_folder(db.folder, folder)):
        return False
    for path in (db.folder / folder.name).glob("[0-9a-f]" * 32 + ".*"):
        data = np.memmap(path, dtype=np.uint8, mode="r") if path.stat().st_size else np.zeros(8, np.uint8)
        footer = -8 - int.from_bytes(data[-8:-4].tobytes(), "little")
        if f'"crc":{zlib.crc32(data[:footer].data)}'.encode() not in data[footer:].tobytes():
            return False
    return np.array_equal(KeywordIndex(index, db.stale_keys("words")).keys(), db.keys())


class KeywordIndex:
    """One state's terms. A query is terms with weights, so nothing that a user types is ever syntax."""

    def __init__(self, index: tantivy.Index, stale: Keys) -> None:
        self._searcher = index.searcher()
        self._stale = stale

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """BM25's inverse document frequency of those terms that occur."""
        total = self._searcher.num_docs
        counts = ((term, min(self._searcher.doc_freq("text", term), total)) for term in terms)
        return {term: math.log(1 + (total - count + 0.5) / (count + 0.5)) for term, count in counts if count}

    def search(self, weights: Mapping[str, float], k: int, *, among: Selection | None = None) -> tuple[Keys, Scores]:
        """The k best matches, best first; fewer only if there are no more."""
        query, limit = _any_of(weights), k
        if among and len(among.keys) <= _FEW:
            query = _restricted(query, among.keys)
        elif among:
            limit = math.ceil(1.5 * k * max(1, self._searcher.num_docs / len(among.keys)))
        while True:
            keys, scores = self._top(query, limit)
            wanted = ~np.isin(keys, self._stale) & (among.holds(keys) if among else True)
            if wanted.sum() >= k or len(keys) < limit:
                return keys[wanted][:k], scores[wanted][:k]
            limit *= 4

    def score(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        """BM25 for each of the papers: 0 where no term matches."""
        found, scores = self._top(_restricted(_any_of(weights), np.setdiff1d(keys, self._stale)), len(keys))
        by_key = dict(zip(found.tolist(), scores.tolist(), strict=True))
        return np.array([by_key.get(key, 0) for key in keys.tolist()], dtype=np.float32)

    def keys(self) -> Keys:
        return np.sort(self._top(Query.all_query(), self._searcher.num_docs)[0])

    def _top(self, query: Query, limit: int) -> tuple[Keys, Scores]:
        hits = self._searcher.search(query, max(1, min(limit, self._searcher.num_docs)), count=False).hits
        keys = self._searcher.fast_field_values("key", [address for _, address in hits])
        return np.array(keys, dtype=np.int64), np.array([score for score, _ in hits], dtype=np.float32)


def _any_of(weights: Mapping[str, float]) -> Query:
    terms = (
        Query.boost_query(Query.term_query(_SCHEMA, "text", term, "freq"), weight) for term, weight in weights.items()
    )
    return Query.boolean_query([(Occur.Should, term) for term in terms])


def _restricted(query: Query, keys: Keys) -> Query:
    chosen = Query.const_score_query(Query.term_set_query(_SCHEMA, "key", keys.tolist()), 0)
    return Query.boolean_query([(Occur.Must, chosen), (Occur.Must, query)])


def _configured(index: tantivy.Index) -> tantivy.Index:
    index.register_tokenizer("papers", ANALYZER)
    index.config_reader(reload_policy="manual")
    return index


def _stamp(path: Path) -> int:
    return int(json.loads((path / "meta.json").read_bytes())["opstamp"])


def _write(index: tantivy.Index, db: Database, keys: Keys, progress: Progress, *, replacing: bool = False) -> None:
    writer = index.writer(heap_size=200_000_000, num_threads=1)
    done = 0
    for chunk in chunks(keys, 5_000):
        if replacing:
            writer.delete_documents_by_query(Query.term_set_query(_SCHEMA, "key", chunk.tolist()))
        for key, (title, abstract) in db.texts(chunk).items():
            document = tantivy.Document()
            document.add_integer("key", key)
            document.add_text("text", spaced(indexed_text(title, abstract)))
            writer.add_document(document)
        done += len(chunk)
        progress("Building the keyword index", done, len(keys))
    writer.commit()
    writer.wait_merging_threads()
    index.reload()
