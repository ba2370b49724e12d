"""An index folder: the database, the writer's lock, and derived files that are kept in step with it."""

import os
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import ParamSpec, TypeVar

import numpy as np

from explorer.embedding.model import Model
from explorer.errors import ExplorerError, StorageFailed
from explorer.filters import Filters
from explorer.notices import notice
from explorer.progress import Progress, silent
from explorer.storage.derived.dense import DenseIndex
from explorer.storage.derived.keyword import KeywordIndex
from explorer.storage.derived.upkeep import Opened, Upkeep
from explorer.storage.derived.verifying import is_failure
from explorer.storage.locations import make_private
from explorer.storage.searchable import DatabaseReader
from explorer.storage.sql.database import Database
from explorer.storage.sql.selection import Selection, Selections
from explorer.storage.sql.sqlite import cannot_write, damaged

_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result")


class DerivedFileFailed(StorageFailed):
    """A search ran into a damaged FAISS or tantivy file. The next search rebuilds that file."""


def healing(search: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Repeat a search that ran into a damaged derived file."""

    @wraps(search)
    def repeating(*arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        with suppress(DerivedFileFailed):
            return search(*arguments, **options)
        return search(*arguments, **options)

    return repeating


@dataclass(frozen=True)
class View:
    """Everything that a search reads, all of one state."""

    db: Database
    dense: DenseIndex
    keyword: KeywordIndex
    pending: int
    _selections: Selections
    progress: Progress = silent

    @property
    def model(self) -> Model:
        return _recorded_model(self.db)

    def select(self, filters: Filters) -> Selection | None:
        """The papers that pass; None for no filter."""
        return None if filters == Filters() else self._selections.select(filters, self.keyword.containing)

    def copies(self, key: int) -> Collection[int]:
        """The same paper's keys in the other indexes that are searched together."""
        return ()

    def index_name(self, key: int) -> str:
        """The name of the index that a paper is from, when several are searched together."""
        return ""


class Store:
    """Safe to share between threads, and sees other processes' writes at once."""

    def __init__(self, folder: Path, progress: Progress = silent) -> None:
        self.folder, self.progress = folder, progress
        try:
            make_private(folder)
        except OSError as error:
            raise StorageFailed(f"Cannot make an index at {folder}: {error.strerror}. Choose another place.") from error
        self.db = Database(folder)
        self._selections = Selections(self.db)
        self._upkeep = Upkeep(self.db, progress)
        self._view: View | None = None

    def close(self) -> None:
        self._view = None
        self._upkeep.close()
        self.db.close()

    @property
    def model(self) -> Model | None:
        """The model behind the vectors; None until something is added."""
        return _recorded_model(self.db) if self.db.setting("model") else None

    @property
    def vectors_made_by(self) -> str:
        return vectors_made_by(self.db)

    def paper_count(self) -> int:
        return self.db.count()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Nothing can be written inside. If a search there lacked a derived file, that is rebuilt afterwards."""
        before = self._view
        with self.db.snapshot():
            yield
        if self._view is not before and self._upkeep.is_behind():
            self._try_to_refresh()

    @healing
    def select(self, filters: Filters) -> Selection:
        """The papers that pass. The derived files are opened only if there is a phrase to look for."""
        if (filters.with_ or filters.without) and self.model:
            with self.view() as view:
                return self._selections.select(filters, view.keyword.containing)
        return self._selections.select(filters, lambda _: np.empty(0, np.int64))

    @contextmanager
    def view(self) -> Iterator[View]:
        """A snapshot to search. Derived files that are missing or damaged are rebuilt first."""
        for last_try in (False, False, True):
            with self.db.snapshot():
                if opened := self._upkeep.open(in_memory=last_try):
                    with self._blaming(opened):
                        yield self._view_of(opened)
                    return
            # A writer may just have replaced the files, in which case the lock is taken and the next try finds them.
            self._try_to_refresh()

    @contextmanager
    def writing(self, *, wait: bool = True) -> Iterator[None]:
        """Be the one writer. The system frees the lock if the process dies."""
        from filelock import FileLock, Timeout  # slow to import, and most commands only read

        if self.db.in_snapshot():
            raise StorageFailed("An index cannot be changed from inside a read of it.")
        lock, holder = FileLock(self.folder / "writer.lock"), self.folder / "writer.pid"
        try:
            try:
                lock.acquire(blocking=False)
            except Timeout:
                if not wait:
                    raise StorageFailed(f"Another process is writing to the index at {self.folder}.") from None
                who = "another process"
                with suppress(OSError, ValueError):
                    who = f"process {int(holder.read_text())}"
                notice("waiting", f"Waiting for {who}, which is writing to this index.")
                lock.acquire()
            holder.unlink(missing_ok=True)  # it might be a link to a file outside
            holder.write_text(str(os.getpid()))
        except OSError as error:
            lock.release()
            raise cannot_write(self.folder, error) from error
        try:
            yield
        finally:
            with suppress(OSError):
                holder.unlink()
            lock.release()

    def refresh(self, *, rebuild: bool = False) -> None:
        """Bring the derived files up to date, without embedding. The caller is the writer."""
        self.refresh_keywords(rebuild=rebuild)
        self._upkeep.refresh_vectors(rebuild=rebuild)

    def refresh_keywords(self, *, rebuild: bool = False) -> None:
        self._upkeep.refresh_words(rebuild=rebuild)

    def faults(self) -> list[str]:
        """What is wrong with the derived files. This reads every byte of them."""
        return self._upkeep.faults() if self.model else []

    def _view_of(self, opened: Opened) -> View:
        """The same object for as long as the index is unchanged, so that callers can keep things with it."""
        view = self._view
        if view is None or view.dense is not opened.dense:
            self._selections.forget()  # some may have come from a file that turned out to be damaged
            view = self._view = View(
                self.db, opened.dense, opened.keyword, self.db.pending_count(), self._selections, self.progress
            )
        return view

    def _try_to_refresh(self) -> None:
        """Does nothing if the index is read-only, if another process is writing, or inside a snapshot."""
        with suppress(StorageFailed), self.writing(wait=False):
            self.refresh()

    @contextmanager
    def _blaming(self, opened: Opened) -> Iterator[None]:
        """Damage can show as any error, in a library or later as a wrong key. So verify the files after any error."""
        try:
            yield
        except BaseException as error:
            is_expected = isinstance(error, ExplorerError) and not isinstance(error, StorageFailed)
            if is_failure(error) and not is_expected and self._upkeep.is_to_blame(opened):
                message = f"A search file of the index at {self.folder} is damaged. Try again, and it will be rebuilt."
                raise DerivedFileFailed(message) from error
            raise


def vectors_made_by(db: DatabaseReader) -> str:
    """The label for vectors that leave an index: its model's identity, unless another model made some of them."""
    if db.foreign_vector_count():
        return "an unknown model"
    return Model(**recorded).identity if (recorded := db.setting("model")) else ""


def _recorded_model(db: Database) -> Model:
    try:
        return Model(**db.setting("model"))
    except TypeError as error:
        raise damaged(db.folder, "its model cannot be read") from error
