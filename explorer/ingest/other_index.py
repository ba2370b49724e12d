"""Another index as a source of papers."""

import os
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from explorer.errors import UnreadableFile
from explorer.paper import Record
from explorer.storage.locations import is_index
from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.sqlite import DATABASE_FILE
from explorer.storage.store import vectors_made_by


@dataclass(frozen=True)
class OtherIndex:
    folder: Path

    def records(self) -> Iterator[Record]:
        """Its papers as they are shown, with their marks, notes and vectors. The index is only read."""
        with closing(Database(self.folder.resolve(), upgrade=False)) as db, db.snapshot():
            if not len(keys := db.keys()):
                raise UnreadableFile(f"The index at {self.folder} holds no papers.")
            model, done = vectors_made_by(db), 0
            for chunk in chunks(keys, 2000):
                for paper, vector in zip(db.papers(chunk), db.vectors(chunk), strict=True):
                    done += 1
                    yield Record(paper, str(self.folder), done, vector, model)


def index_at(path: str | os.PathLike[str]) -> OtherIndex | None:
    """The index with this folder or this database file, if there is one."""
    given = Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises for a name such as "~$list.xlsx")
    folder = given.parent if given.name == DATABASE_FILE else given
    return OtherIndex(folder) if os.fspath(path) and is_index(folder) else None
