"""An index folder: the database, the writer's lock, and derived files that are kept in step with it."""

import logging
import os
import shutil
import threading
from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from explorer.embedding.model import Model
from explorer.errors import StorageFailed
from explorer.filters import Filters
from explorer.progress import Progress, silent
from explorer.storage.derived import dense, keyword, keyword_folder
from explorer.storage.sql.database import Database
from explorer.storage.sql.selection import Selection, Selections
from explorer.storage.sql.sqlite import cannot_write

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class View:
    """Everything that a search reads, all of one state."""

    db: Database
    dense: dense.DenseIndex
    keyword: keyword.KeywordIndex
    pending: int
    _selections: Selections

    @property
    def model(self) -> Model:
        return Model(**self.db.setting("model"))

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
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise StorageFailed(f"Cannot make an index at {folder}: {error.strerror}. Choose another place.") from error
        self.db = Database(folder)
        self._selections = Selections(self.db)
        self._opening = threading.Lock()
        self._cached: tuple[object, View, bool] | None = None

    def close(self) -> None:
        self._cached = None
        self.db.close()

    @property
    def model(self) -> Model | None:
        """The model behind the vectors; None until something is added."""
        recorded = self.db.setting("model")
        return Model(**recorded) if recorded else None

    def snapshot(self) -> AbstractContextManager[None]:
        return self.db.snapshot()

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
                view = self._open(make_do=last_try)
                if view:
                    yield view
                    return
            # A writer may just have replaced the files, in which case the lock is taken and the next try finds them.
            with suppress(StorageFailed), self.writing(wait=False):
                self.refresh()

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
                log.warning("Waiting for %s, which is writing to this index.", who)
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
        file = None if rebuild else self._vector_file()
        # Newer vectors are scanned beside the file, so a small change does not rewrite it.
        with self._replacing("vectors"):
            if (
                file is None
                or len(self.db.stale_keys("vectors")) > min(file.count // 20, 10_000)
                or dense.map_file(self.folder / file.name) is None
            ):
                self.db.publish("vectors", asdict(dense.build(self.db, self.progress, file)))

    def refresh_keywords(self, *, rebuild: bool = False) -> None:
        folder = None if rebuild else self._keyword_folder()
        index = folder and keyword_folder.open_folder(self.folder, folder)
        with self._replacing("words"):
            if not folder or not index or keyword_folder.is_ahead(self.db, folder):
                self.db.publish("words", asdict(keyword_folder.build(self.db, self.progress)))
            elif len(self.db.stale_keys("words")):
                self.db.publish("words", asdict(keyword_folder.update(self.db, index, folder)))

    def faults(self) -> list[str]:
        """What is wrong with the derived files. Unlike opening them, this reads every byte."""
        found = []
        file, folder = self._vector_file(), self._keyword_folder()
        if not file or not dense.is_sound(self.folder, file):
            found.append("The vector index (FAISS) is missing, damaged or stale.")
        if not folder or not keyword_folder.is_sound(self.db, folder):
            found.append("The keyword index (tantivy) is missing, damaged or stale.")
        return found if self.model else []

    def _vector_file(self) -> dense.VectorFile | None:
        recorded = self.db.setting("vectors")
        return dense.VectorFile(**recorded | {"name": Path(recorded["name"]).name}) if recorded else None

    def _keyword_folder(self) -> keyword_folder.KeywordFolder | None:
        recorded = self.db.setting("words")
        return keyword_folder.KeywordFolder(**recorded | {"name": Path(recorded["name"]).name}) if recorded else None

    def _open(self, *, make_do: bool) -> View | None:
        """With `make_do`, whatever the derived files lack is made up for in memory."""
        file, folder = self._vector_file(), self._keyword_folder()
        state = self.db.state(), file, folder
        with self._opening:
            if self._cached and self._cached[0] == state:
                _, view, whole = self._cached
                return view if whole or make_do else None
            mapped = dense.map_file(self.folder / file.name) if file else None
            index = keyword_folder.open_folder(self.folder, folder) if folder else None
            whole = bool(mapped and index and folder and not keyword_folder.is_ahead(self.db, folder))
            whole = whole and not len(self.db.stale_keys("words"))
            if not (whole or make_do):
                return None
            vectors, words = dense.DenseIndex(self.db, mapped, file), keyword.KeywordIndex(self.db, index)
            view = View(self.db, vectors, words, self.db.pending_count(), self._selections)
            self._cached = state, view, whole
            return view

    @contextmanager
    def _replacing(self, derived: str) -> Iterator[None]:
        """Afterwards delete what the database does not name: the old file, or a new one that failed."""
        try:
            yield
        except (OSError, ValueError, RuntimeError) as error:  # as tantivy and FAISS report a refused write
            raise cannot_write(self.folder, error) from error
        finally:
            current = (self.db.setting(derived) or {}).get("name")
            for path in self.folder.glob(f"{derived}-{'[0-9a-f]' * 16}*"):
                if path.name != current:
                    with suppress(OSError):  # on Windows, while a reader has it open
                        shutil.rmtree(path) if path.is_dir() else path.unlink()
