"""The truth about an index: its papers, vectors, marks and settings."""

import json
import secrets
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from typing import Any, Literal

import numpy as np

from explorer.errors import StorageFailed
from explorer.paper import Mark, Paper
from explorer.storage.sql.citations import Citations
from explorer.storage.sql.sqlite import EACH, damaged, listed
from explorer.text.markup import fold
from explorer.vectors.arrays import Keys, Vectors

Derived = Literal["vectors", "words"]

_COLUMNS = ("id", "year", "venue", "mark", "title", "abstract")
_compact = json.JSONEncoder(separators=(",", ":"), default=str).encode


class Database(Citations):
    """Methods that write expect to be inside `transaction()`."""

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set(self, name: str, value: object) -> None:
        self.rows("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def touch(self, name: Literal["state", "space", "marks"] = "state") -> None:
        """Tell every cache, in any process, that what it knows is out of date."""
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

    def pending_keys(self) -> Keys:
        return self.select_keys("pending")

    def pending_count(self) -> int:
        return int(self.value("SELECT count(*) FROM pending"))

    def embedded_keys(self) -> Keys:
        with self.snapshot():
            return np.setdiff1d(self.keys(), self.pending_keys(), assume_unique=True)

    def marked_keys(self, mark: Mark) -> Keys:
        return self.select_keys("papers", "mark = ?", mark)

    def stale_keys(self, derived: Derived) -> Keys:
        return self.select_keys(f"stale_{derived}")

    def collections(self) -> dict[str, int]:
        """The name and size of each collection."""
        return dict(self.rows("SELECT name, count(*) FROM collections GROUP BY name"))

    def keys_in_collections(self, names: Iterable[str]) -> Keys:
        """The papers that are in any of these collections. Letter case is ignored."""
        wanted = {name.strip().casefold() for name in names}
        spellings = [name for name in self.collections() if name.casefold() in wanted]
        return np.unique(self.select_keys("collections", f"name IN {EACH}", json.dumps(spellings)))

    def keys_published(self, first: date, last: date) -> Keys:
        """The papers whose day of publication lies between these, or else the whole of their month or year."""
        after = date.fromordinal(min(last.toordinal() + 1, date.max.toordinal()))
        # As text, "2025-03" sorts just before "2025-03-01". The last month counts only if it is complete.
        start = first.isoformat().removesuffix("-01")
        dated = self.select_keys(
            "dates", "date BETWEEN ? AND ? AND date != ?", start, last.isoformat(), after.isoformat()[:7]
        )
        years = first.year + ((first.month, first.day) != (1, 1)), after.year - 1
        undated = self.select_keys("papers", "year BETWEEN ? AND ? AND key NOT IN (SELECT key FROM dates)", *years)
        return np.union1d(dated, undated)

    def authors_with(self, groups: Sequence[Sequence[str]], most: int) -> dict[int, list[str]]:
        """Papers whose authors' names have all the folded words of any group, with those names, folded."""
        phrases = (" ".join('"{}"'.format(word.replace('"', "")) for word in group) for group in groups if group)
        query = " OR ".join(f"({phrase})" for phrase in phrases) or '""'
        rows = self.rows("SELECT rowid, names FROM authors WHERE authors MATCH ? LIMIT ?", query, most)
        return {key: names.split(";") for key, names in rows}

    def keys_with(self, clues: Collection[int], *, most: int = 50) -> list[int]:
        """The papers that have any of these clues. The limit keeps ten thousand "Editorial"s from being quadratic."""
        found = self.rows(f"SELECT key FROM clues WHERE clue IN ({'?,' * len(clues)} NULL) LIMIT ?", *clues, most)
        if len(found) == most:
            sql = "SELECT key FROM clues WHERE clue = ? ORDER BY key DESC LIMIT ?"
            found = [row for clue in clues for row in self.rows(sql, clue, most)]
        return sorted({key for (key,) in found})

    def papers_by_key(self, keys: Iterable[int]) -> dict[int, Paper]:
        """Those of the papers that exist."""
        sql = f"SELECT key, details, {', '.join(_COLUMNS)} FROM papers WHERE key IN {EACH}"
        rows = self.rows(sql, listed(keys))
        try:
            return {key: _paper(details, columns) for key, details, *columns in rows}
        except (ValueError, TypeError, AttributeError) as error:  # SQLite has no checksums for what a row holds
            raise damaged(self.folder, "a paper cannot be read") from error

    def papers(self, keys: Keys | Sequence[int]) -> list[Paper]:
        found = self.papers_by_key(keys)
        return [found[int(key)] for key in keys]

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

    def insert(self, paper: Paper) -> int:
        sql = f"INSERT INTO papers ({', '.join(_COLUMNS)}, details, added) VALUES (?, ?, ?, ?, ?, ?, ?, ?)"
        return self._connection().execute(sql, (*_row(paper), date.today().isoformat())).lastrowid or 0

    def update(self, key: int, paper: Paper) -> None:
        self.rows(
            f"UPDATE papers SET ({', '.join(_COLUMNS)}, details) = (?, ?, ?, ?, ?, ?, ?) WHERE key = ?",
            *_row(paper),
            key,
        )

    def add_clues(self, key: int, clues: Iterable[int]) -> None:
        self.many("INSERT OR IGNORE INTO clues VALUES (?, ?)", ((clue, key) for clue in clues))

    def set_clues(self, key: int, clues: Iterable[int]) -> None:
        self._drop([key], "clues")
        self.add_clues(key, clues)

    def index_authors(self, papers: Iterable[tuple[int, Paper]]) -> None:
        papers = sorted(papers)
        self._drop([key for key, _ in papers], "dates", "collections")
        self.many("INSERT INTO dates VALUES (?, ?)", ((key, p.date) for key, p in papers if len(p.date) > 4))
        self.many("REPLACE INTO collections VALUES (?, ?)", ((n, key) for key, p in papers for n in p.collections))
        self._index_references(dict(papers))
        rows = ((key, ";".join(map(fold, paper.authors))) for key, paper in papers)
        self.many("REPLACE INTO authors (rowid, names) VALUES (?, ?)", rows)

    def text_changed(self, keys: Sequence[int]) -> None:
        """Retire these papers' vectors and keyword entries, and queue them for new ones."""
        self._retire(keys)
        self._note(keys, "pending")

    def delete(self, keys: Sequence[int]) -> None:
        self._retire(keys)
        self._drop(keys, "papers", "clues", "pending", "dates", "collections")
        self._forget_references(keys)
        self.rows(f"DELETE FROM authors WHERE rowid IN {EACH}", listed(keys))

    def set_mark(self, keys: Sequence[int], mark: Mark | None) -> None:
        self.rows(f"UPDATE papers SET mark = ? WHERE key IN {EACH}", mark, listed(keys))
        self.touch("marks")

    def put_vectors(self, keys: Sequence[int], vectors: Vectors) -> None:
        self.many("REPLACE INTO vectors VALUES (?, ?)", _blobs(keys, vectors))
        self._note(keys, "stale_vectors")
        self._drop(keys, "pending")
        self.touch()

    def put_next_vectors(self, keys: Sequence[int], vectors: Vectors) -> None:
        self.many("REPLACE INTO next_vectors VALUES (?, ?)", _blobs(keys, vectors))

    def promote_next_vectors(self) -> None:
        """Make a finished reindex's vectors the ones in use."""
        self.rows("DELETE FROM vectors")
        self.rows("ALTER TABLE vectors RENAME TO emptied")
        self.rows("ALTER TABLE next_vectors RENAME TO vectors")
        self.rows("ALTER TABLE emptied RENAME TO next_vectors")
        self.rows("DELETE FROM pending")
        self.rows("INSERT OR IGNORE INTO stale_vectors SELECT key FROM papers")
        self.set("vectors", None)
        self.touch("space")
        self.touch()

    def publish(self, derived: Derived, description: object) -> None:
        """Record that a derived file now reflects every paper."""
        with self.transaction():
            self.set(derived, description)
            self.rows(f"DELETE FROM stale_{derived}")

    def _retire(self, keys: Sequence[int]) -> None:
        self._drop(keys, "vectors", "next_vectors")
        self._note(keys, "stale_vectors", "stale_words")
        self.touch()

    def _note(self, keys: Sequence[int], *tables: str) -> None:
        for table in tables:
            self.rows(f"INSERT OR IGNORE INTO {table} SELECT value FROM json_each(?)", listed(keys))

    def _drop(self, keys: Sequence[int], *tables: str) -> None:
        for table in tables:
            self.rows(f"DELETE FROM {table} WHERE key IN {EACH}", listed(keys))


def chunks(keys: Keys, size: int) -> Iterator[Keys]:
    return (keys[start : start + size] for start in range(0, len(keys), size))


def _blobs(keys: Sequence[int], vectors: Vectors) -> Iterator[tuple[int, bytes]]:
    return ((int(key), row.tobytes()) for key, row in zip(keys, vectors.astype("<f2"), strict=True))


def _row(paper: Paper) -> tuple[object, ...]:
    details = {name: value for name, value in vars(paper).items() if value and name not in _COLUMNS}
    return *(getattr(paper, name) for name in _COLUMNS), _compact(details)


def _paper(details: str, columns: Sequence[Any]) -> Paper:
    fields: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value for name, value in json.loads(details).items()
    }
    fields.update(zip(_COLUMNS, columns, strict=True))
    return Paper(**fields)
