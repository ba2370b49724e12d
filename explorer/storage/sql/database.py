"""An index's papers, vectors, marks and settings."""

import json
import secrets
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from typing import Any, Literal

import numpy as np

from explorer.errors import StorageFailed
from explorer.paper import Mark, Paper
from explorer.storage.sql.citations import Citations
from explorer.storage.sql.finding import Finding
from explorer.storage.sql.papers import PAPER, Papers
from explorer.storage.sql.rows import encode_paper
from explorer.storage.sql.sqlite import EACH, damaged, listed
from explorer.text.markup import fold
from explorer.vectors.arrays import Keys, Vectors

Derived = Literal["vectors", "words"]


class Database(Papers, Finding, Citations):
    """Methods that write expect to be inside `transaction()`."""

    def setting(self, name: str) -> Any:
        try:
            return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")
        except (ValueError, TypeError) as error:
            raise damaged(self.folder, f"its setting {name!r} cannot be read") from error

    def set(self, name: str, value: object) -> None:
        self.rows("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def touch(self, name: Literal["state", "space", "marks"] = "state") -> None:
        """Tell every cache, in any process, that it is out of date. "marks" covers notes and collections too."""
        self.set(name, secrets.token_hex(8))

    def state(self) -> str:
        """Changes whenever papers or vectors do, apart from marks, notes and collections."""
        return str(self.setting("state"))

    def version(self) -> str:
        """Changes whenever anything about any paper does."""
        with self.snapshot():
            return f"{self.state()}-{self.setting('marks')}"

    def space(self) -> str:
        """Changes when all vectors are replaced."""
        return str(self.setting("space"))

    def count(self) -> int:
        return int(self.value("SELECT count(*) FROM papers"))

    def last_key(self) -> int:
        return int(self.value("SELECT seq FROM sqlite_sequence WHERE name = 'papers'") or 0)

    def keys(self) -> Keys:
        return self.select_keys("papers")

    def pending_keys(self, among: Iterable[int] | None = None) -> Keys:
        if among is None:
            return self.select_keys("pending")
        return self.select_keys("pending", f"key IN {EACH}", listed(among))

    def pending_count(self) -> int:
        return int(self.value("SELECT count(*) FROM pending"))

    def foreign_vector_count(self) -> int:
        """How many papers have a vector that was given by the user, and made by another model."""
        return int(self.value("SELECT count(*) FROM foreign_vectors"))

    def embedded_keys(self) -> Keys:
        with self.snapshot():
            return np.setdiff1d(self.keys(), self.pending_keys(), assume_unique=True)

    def marked_keys(self, mark: Mark) -> Keys:
        return self.select_keys("papers", "mark = ?", mark)

    def stale_keys(self, derived: Derived) -> Keys:
        return self.select_keys(f"stale_{derived}")

    def papers(self, keys: Keys | Sequence[int]) -> list[Paper]:
        found = self.papers_by_key(keys)
        try:
            return [found[int(key)] for key in keys]
        except KeyError as error:
            raise damaged(self.folder, "a paper is missing") from error

    def stream(self, keys: Keys) -> Iterator[tuple[int, Paper]]:
        """Papers in bounded memory, less any that are removed meanwhile."""
        for chunk in chunks(keys, 2000):
            yield from sorted(self.papers_by_key(chunk).items())

    def texts(self, keys: Iterable[int]) -> dict[int, tuple[str, str]]:
        """The title and abstract of those of the papers that exist."""
        rows = self.rows(f"SELECT key, title, abstract FROM papers WHERE key IN {EACH}", listed(keys))
        return {key: (title, abstract) for key, title, abstract in rows}

    def facets(self, keys: Keys) -> list[tuple[str, str, int | None]]:
        """The id, venue and year of each paper."""
        sql = "SELECT papers.id, venue, year FROM json_each(?) AS wanted CROSS JOIN papers ON papers.key = wanted.value"
        return self.rows(sql, listed(keys))

    def tally(self, column: Literal["venue", "year"]) -> dict[Any, int]:
        return dict(self.rows(f"SELECT {column}, count(*) FROM papers GROUP BY 1"))

    def vectors(self, keys: Keys | Sequence[int]) -> Vectors:
        """One row for each key: zeros where a paper has no vector."""
        dimension = (self.setting("model") or {"dimension": 0})["dimension"]
        sql = (
            "SELECT coalesce(vector, zeroblob(?)) "
            "FROM json_each(?) AS wanted LEFT JOIN vectors ON vectors.key = wanted.value"
        )
        data = b"".join(blob for (blob,) in self.rows(sql, 2 * dimension, listed(keys)))
        if len(data) != 2 * dimension * len(keys):
            raise StorageFailed(f"The index at {self.folder} has a damaged vector. Run: paper-explorer check --repair")
        return np.frombuffer(data, dtype="<f2").reshape(len(keys), dimension).astype(np.float32)

    def put_papers(self, papers: Mapping[int, Paper], *, added: Mapping[int, str] | None = None) -> None:
        """Insert or replace rows, and what the filters read. `added` gives their days; else a new one's is today."""
        today, values = date.today().isoformat(), "?3, ?4, ?5, ?6, ?7, ?8, ?9"
        sql = f"""INSERT INTO papers (key, added, {PAPER}) VALUES (?1, ?2, {values})
            ON CONFLICT (key) DO UPDATE SET (added, {PAPER}) = ({"?2" if added else "added"}, {values})"""
        self.many(sql, ((key, added[key] if added else today, *encode_paper(paper)) for key, paper in papers.items()))
        self.index_for_filters(papers)

    def index_for_filters(self, papers: Mapping[int, Paper]) -> None:
        rows = sorted(papers.items())
        self._drop(list(papers), "dates", "collections")
        self.many("INSERT INTO dates VALUES (?, ?)", ((key, paper.date) for key, paper in rows if len(paper.date) > 4))
        members = ((name, key) for key, paper in rows for name in paper.collections)
        self.many("REPLACE INTO collections VALUES (?, ?)", members)
        self.many("REPLACE INTO authors (rowid, names) VALUES (?, ?)", ((key, folded_authors(p)) for key, p in rows))
        self._index_references(papers)

    def put_blocking_keys(self, by_paper: Mapping[int, Iterable[int]]) -> None:
        self._drop(list(by_paper), "clues")
        self.many("INSERT INTO clues VALUES (?, ?)", ((each, key) for key, own in by_paper.items() for each in own))

    def text_changed(self, keys: Sequence[int]) -> None:
        """Drop these papers' vectors and keyword entries, and queue them for new ones."""
        self._drop_derived(keys)
        self._list_in(keys, "pending")

    def delete(self, keys: Sequence[int]) -> None:
        self._drop_derived(keys)
        self._drop(keys, "papers", "records", "clues", "pending", "dates", "collections")
        self._forget_references(keys)
        self.rows(f"DELETE FROM authors WHERE rowid IN {EACH}", listed(keys))

    def set_marks(self, marks: Mapping[int, Mark | None]) -> None:
        self.many("UPDATE papers SET mark = ? WHERE key = ?", ((mark, key) for key, mark in marks.items()))
        self.touch("marks")

    def put_vectors(self, keys: Sequence[int], vectors: Vectors, *, foreign: bool = False) -> None:
        """`foreign` says that another model made them."""
        self.many("REPLACE INTO vectors VALUES (?, ?)", _blobs(keys, vectors))
        (self._list_in if foreign else self._drop)(keys, "foreign_vectors")
        self._list_in(keys, "stale_vectors")
        self._drop(keys, "pending")
        self.touch()

    def put_next_vectors(self, keys: Sequence[int], vectors: Vectors) -> None:
        self.many("REPLACE INTO next_vectors VALUES (?, ?)", _blobs(keys, vectors))

    def next_vector_keys(self) -> Keys:
        return self.select_keys("next_vectors")

    def drop_next_vectors(self) -> None:
        self.rows("DELETE FROM next_vectors")

    def promote_next_vectors(self) -> None:
        """Make a finished reindex's vectors the ones in use."""
        self.rows("DELETE FROM vectors")
        self.rows("ALTER TABLE vectors RENAME TO emptied")
        self.rows("ALTER TABLE next_vectors RENAME TO vectors")
        self.rows("ALTER TABLE emptied RENAME TO next_vectors")
        self.rows("DELETE FROM pending")
        self.rows("DELETE FROM foreign_vectors")
        self.rows("UPDATE saved_papers SET vector = x'' WHERE vector IS NOT NULL")  # undo must not bring old ones back
        self.rows("INSERT OR IGNORE INTO stale_vectors SELECT key FROM papers")
        self.set("vectors", None)
        self.touch()

    def publish(self, derived: Derived, description: object) -> None:
        """Record that a derived file now reflects every paper."""
        with self.transaction():
            self.set(derived, description)
            self.rows(f"DELETE FROM stale_{derived}")

    def _drop_derived(self, keys: Sequence[int]) -> None:
        self._drop(keys, "vectors", "next_vectors", "foreign_vectors")
        self._list_in(keys, "stale_vectors", "stale_words")
        self.touch()

    def _list_in(self, keys: Sequence[int], *tables: str) -> None:
        for table in tables:
            self.rows(f"INSERT OR IGNORE INTO {table} SELECT value FROM json_each(?)", listed(keys))

    def _drop(self, keys: Sequence[int], *tables: str) -> None:
        for table in tables:
            self.rows(f"DELETE FROM {table} WHERE key IN {EACH}", listed(keys))


def chunks(keys: Keys, size: int) -> Iterator[Keys]:
    return (keys[start : start + size] for start in range(0, len(keys), size))


def _blobs(keys: Sequence[int], vectors: Vectors) -> Iterator[tuple[int, bytes]]:
    return ((int(key), row.tobytes()) for key, row in zip(keys, vectors.astype("<f2"), strict=True))


def folded_authors(paper: Paper) -> str:
    return ";".join(map(fold, paper.authors))
