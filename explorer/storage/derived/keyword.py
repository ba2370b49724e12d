"""The tantivy index: BM25 over each paper's whole text."""

import json
import math
import os
import secrets
import shutil
import tempfile
import zlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import tantivy
from tantivy import Occur, Query

from explorer.progress import Progress, silent
from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.selection import Selection
from explorer.text.terms import ANALYZER, spaced
from explorer.vectors.arrays import Keys, Scores

VERSION = 1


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
    return _written(path)


def update(db: Database, index: tantivy.Index, folder: KeywordFolder) -> KeywordFolder:
    """Write the stale papers again. Repeating this after a crash does no harm."""
    _write(index, db, db.stale_keys("words"), silent, replacing=True)
    return _written(db.folder / folder.name)


def _written(path: Path) -> KeywordFolder:
    for listing in path.glob("*.json"):  # tantivy makes these private, so no colleague could read the index
        listing.chmod(path.stat().st_mode & 0o666)
    return KeywordFolder(path.name, _stamp(path))


def open_folder(parent: Path, folder: KeywordFolder) -> tantivy.Index | None:
    """None if the folder is missing, damaged or older than recorded."""
    path = parent / folder.name
    try:
        if folder.version != VERSION or path.is_symlink() or _stamp(path) < folder.stamp:
            return None
        # tantivy deletes the files that are listed here once it has no use for them, wherever they are.
        if any(Path(name).name != name for name in json.loads((path / ".managed.json").read_bytes())):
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


def is_ahead(db: Database, folder: KeywordFolder) -> bool:
    """Whether an opened folder has changes that this state of the database does not account for."""
    try:
        return _stamp(db.folder / folder.name) > folder.stamp and not len(db.stale_keys("words"))
    except (OSError, ValueError):
        return True


def is_sound(db: Database, folder: KeywordFolder) -> bool:
    """Whether the folder holds each paper once, and every file still has the checksum that tantivy ended it with."""
    if not (index := open_folder(db.folder, folder)) or is_ahead(db, folder):
        return False
    home = db.folder / folder.name
    for path in (path for segment in _segments(home) for path in home.glob(f"{segment}.*")):
        data = np.memmap(path, dtype=np.uint8, mode="r") if path.stat().st_size else np.zeros(8, np.uint8)
        footer = -8 - int.from_bytes(data[-8:-4].tobytes(), "little")
        if f'"crc":{zlib.crc32(data[:footer].data)}'.encode() not in data[footer:].tobytes():
            return False
    searcher, stale = index.searcher(), db.stale_keys("words")
    held = np.sort(_top(searcher, Query.all_query(), searcher.num_docs)[0])
    return np.array_equal(held[~np.isin(held, stale)], np.setdiff1d(db.keys(), stale))


class KeywordIndex:
    """One state's terms: the folder, less its stale entries, plus the papers that are newer than it.

    A query is terms with weights, so nothing that a user types is ever syntax.
    """

    def __init__(self, db: Database, folder: tantivy.Index | None) -> None:
        self._stale = db.stale_keys("words") if folder else np.empty(0, np.int64)
        self._last_key = db.last_key()
        self._searcher = folder.searcher() if folder else _in_memory(db, db.keys())
        self._newer = _in_memory(db, self._stale) if len(self._stale) else None

    @property
    def rarest(self) -> float:
        """The rarity of a term that one paper has."""
        return max(math.log(1 + (self._searcher.num_docs - 0.5) / 1.5), 0.1)

    def rarity(self, terms: Iterable[str]) -> dict[str, float]:
        """BM25's inverse document frequency of those terms that occur."""
        return _rarity(terms, self._searcher, self._newer) if self._newer else _rarity(terms, self._searcher)

    def search(self, weights: Mapping[str, float], k: int, *, among: Selection | None = None) -> tuple[Keys, Scores]:
        """The k best matches, best first; fewer only if there are no more."""
        limit = math.ceil(1.3 * k * max(1, self._searcher.num_docs / max(len(among.keys), 1))) if among else k
        while True:
            # Either read on until k papers that pass have come by, or name them all, at three times the cost each.
            if among and 3 * len(among.keys) <= limit:
                query = _restricted(_any_of(weights), among.keys)
                keys, scores, complete = self._best(query, len(among.keys) + 1, weights)
            else:
                keys, scores, complete = self._best(_any_of(weights), limit, weights)
            if among:
                keys, scores = keys[among.holds(keys)], scores[among.holds(keys)]
            if len(keys) >= k or complete:
                return keys[:k], scores[:k]
            limit = math.ceil(limit * min(8, 1.3 * k / max(len(keys), 1)))

    def score(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        """BM25 for each of the papers: 0 where no term matches."""
        found, scores, _ = self._best(_restricted(_any_of(weights), keys), len(keys) + 1, weights)
        by_key = dict(zip(found.tolist(), scores.tolist(), strict=True))
        return np.array([by_key.get(key, 0) for key in keys.tolist()], dtype=np.float32)

    def _best(self, query: Query, limit: int, weights: Mapping[str, float]) -> tuple[Keys, Scores, bool]:
        """The folder's current best, with the newer papers that match as well; and whether there are no more."""
        keys, scores = _top(self._searcher, query, limit)
        complete = len(keys) < limit
        floor = -np.inf if complete or not len(keys) else scores[-1]
        current = ~np.isin(keys, self._stale) & (keys <= self._last_key)  # a writer may be ahead of this state
        keys, scores = keys[current], scores[current]
        if self._newer:
            overall, own = self.rarity(weights), _rarity(weights, self._newer)
            rescaled = {term: weights[term] * overall[term] / own[term] for term in own}
            more, theirs = _top(self._newer, _any_of(rescaled), self._newer.num_docs)
            keys, scores = np.append(keys, more[theirs >= floor]), np.append(scores, theirs[theirs >= floor])
        order = np.argsort(-scores, kind="stable")
        return keys[order], scores[order], complete


def _in_memory(db: Database, keys: Keys) -> tantivy.Searcher:
    index = _configured(tantivy.Index(_SCHEMA))
    _write(index, db, keys, silent)
    return index.searcher()


def _rarity(terms: Iterable[str], *parts: tantivy.Searcher) -> dict[str, float]:
    total = sum(part.num_docs for part in parts)
    counts = ((term, min(sum(part.doc_freq("text", term) for part in parts), total)) for term in terms)
    return {term: math.log(1 + (total - count + 0.5) / (count + 0.5)) for term, count in counts if count}


def _top(searcher: tantivy.Searcher, query: Query, limit: int) -> tuple[Keys, Scores]:
    hits = searcher.search(query, max(1, min(limit, searcher.num_docs)), count=False).hits
    keys = searcher.fast_field_values("key", [address for _, address in hits])
    return np.array(keys, dtype=np.int64), np.array([score for score, _ in hits], dtype=np.float32)


def _any_of(weights: Mapping[str, float]) -> Query:
    terms = (
        Query.boost_query(Query.term_query(_SCHEMA, "text", term, "freq"), weight) for term, weight in weights.items()
    )
    return Query.boolean_query([(Occur.Should, term) for term in terms])


def _restricted(query: Query, keys: Keys) -> Query:
    # For scattered keys, term_set_query takes four times as long.
    each = [(Occur.Should, Query.term_query(_SCHEMA, "key", key, "basic")) for key in keys.tolist()]
    chosen = Query.const_score_query(Query.boolean_query(each), 0)
    return Query.boolean_query([(Occur.Must, chosen), (Occur.Must, query)])


def _configured(index: tantivy.Index) -> tantivy.Index:
    index.register_tokenizer("papers", ANALYZER)
    index.config_reader(reload_policy="manual")
    return index


def _stamp(path: Path) -> int:
    return int(json.loads((path / "meta.json").read_bytes())["opstamp"])


def _segments(path: Path) -> list[str]:
    return [each["segment_id"].replace("-", "") for each in json.loads((path / "meta.json").read_bytes())["segments"]]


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
