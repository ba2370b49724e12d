"""Keeping the FAISS file and the tantivy folder in step with the database, and making them again when they fail."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TypeVar

import faiss
import tantivy

from explorer.notices import notice
from explorer.progress import Progress
from explorer.storage.derived import dense, keyword_folder
from explorer.storage.derived.dense import DenseIndex, VectorFile
from explorer.storage.derived.keyword import KeywordIndex
from explorer.storage.derived.keyword_folder import KeywordFolder
from explorer.storage.derived.verifying import FileStamps, have_changed, stamps_of
from explorer.storage.sql.database import Database, Derived
from explorer.storage.sql.sqlite import cannot_write

_NAMES = {"vectors": "vector index (FAISS)", "words": "keyword index (tantivy)"}
_Record = TypeVar("_Record", VectorFile, KeywordFolder)


@dataclass(frozen=True)
class Opened:
    """The derived files, ready to search one state of the database."""

    state: tuple[str, VectorFile | None, KeywordFolder | None]
    stamps: FileStamps
    dense: DenseIndex
    keyword: KeywordIndex
    current: bool
    """Whether the files on disk are all there and up to date. If not, the rest was made in memory."""

    @property
    def names(self) -> set[str]:
        return {record.name for record in self.state[1:] if record}


class Upkeep:
    """Methods that write expect the caller to hold the writer's lock, and the others expect a snapshot."""

    def __init__(self, db: Database, progress: Progress) -> None:
        self._db, self._folder, self._progress = db, db.folder, progress
        self._opening = threading.Lock()
        self._opened: Opened | None = None
        self._unsound: set[str] = set()

    def close(self) -> None:
        self._opened = None

    def open(self, *, in_memory: bool) -> Opened | None:
        """None if the files need a refresh. With `in_memory`, what they lack is made in memory instead."""
        file, folder = self._vector_file(), self._keyword_folder()
        state = self._db.state(), file, folder
        with self._opening:
            opened = self._opened
            if opened and opened.state == state and not have_changed(opened.stamps):
                return opened if opened.current or in_memory else None
            vectors, words = self._open_vectors(file), self._open_words(folder)
            current = bool(vectors and words and folder) and not self._words_differ(folder)
            if not (current or in_memory):
                return None
            for record, index in ((file, vectors), (folder, words)):
                if record and index is None:
                    _note_in_memory(record)
            paths = [self._folder / file.name] if file and vectors else []
            paths += keyword_folder.files(self._folder, folder) if folder and words else []
            indexes = DenseIndex(self._db, vectors, file), KeywordIndex.of(self._db, words)
            self._opened = Opened(state, stamps_of(paths), *indexes, current)
            return self._opened

    def is_behind(self) -> bool:
        """Whether the last opening had to make something in memory."""
        return bool((opened := self._opened) and not opened.current)

    def is_to_blame(self, opened: Opened) -> bool:
        """After a search has failed: whether one of its files is damaged. That file is then never opened again."""
        self._unsound |= {record.name for record in self._faulty().values() if record}
        if blamed := not self._unsound.isdisjoint(opened.names):
            self.close()
        return blamed

    def faults(self) -> list[str]:
        return [f"The {_NAMES[derived]} is missing, damaged or stale." for derived in self._faulty()]

    def refresh_vectors(self, *, rebuild: bool) -> None:
        file = None if rebuild else self._vector_file()
        with self._replacing("vectors"):
            if file and self._open_vectors(file) is None:
                _note_rebuilding(file)
                file = None
            # Newer vectors are scanned beside the file, so a small change does not rewrite it.
            if file is None or len(self._db.stale_keys("vectors")) > min(file.count // 20, 10_000):
                self._db.publish("vectors", asdict(dense.build(self._db, self._progress, file)))

    def refresh_words(self, *, rebuild: bool) -> None:
        folder = None if rebuild else self._keyword_folder()
        index = self._open_words(folder)
        with self._replacing("words"):
            if not folder or not index or keyword_folder.is_ahead(self._db, folder):
                if folder:
                    _note_rebuilding(folder)
                self._db.publish("words", asdict(keyword_folder.build(self._db, self._progress)))
            elif len(self._db.stale_keys("words")):
                self._db.publish("words", asdict(keyword_folder.update(self._db, index, folder)))

    def _faulty(self) -> dict[Derived, VectorFile | KeywordFolder | None]:
        """Unlike opening the files, this always reads every byte."""
        file, folder = self._vector_file(), self._keyword_folder()
        faulty: dict[Derived, VectorFile | KeywordFolder | None] = {}
        if not file or not dense.is_sound(self._folder, file):
            faulty["vectors"] = file
        # A folder of an earlier release is no fault: the next search replaces it.
        if not folder or not (_is_outdated(folder) or keyword_folder.is_sound(self._db, folder)):
            faulty["words"] = folder
        return faulty

    def _words_differ(self, folder: KeywordFolder | None) -> bool:
        return not folder or keyword_folder.is_ahead(self._db, folder) or bool(len(self._db.stale_keys("words")))

    def _open_vectors(self, file: VectorFile | None) -> faiss.Index | None:
        return dense.open_file(self._folder, file) if file and file.name not in self._unsound else None

    def _open_words(self, folder: KeywordFolder | None) -> tantivy.Index | None:
        return keyword_folder.open_folder(self._folder, folder) if folder and folder.name not in self._unsound else None

    def _vector_file(self) -> VectorFile | None:
        return self._recorded("vectors", VectorFile)

    def _keyword_folder(self) -> KeywordFolder | None:
        return self._recorded("words", KeywordFolder)

    def _recorded(self, derived: Derived, kind: type[_Record]) -> _Record | None:
        try:
            record = kind(**self._db.setting(derived))
            return replace(record, name=Path(record.name).name)  # never a path that leads out of the folder
        except TypeError:  # there is no record yet, or it is garbled
            return None

    @contextmanager
    def _replacing(self, derived: Derived) -> Iterator[None]:
        """Afterwards delete what the database does not name: the old file, or a new one that failed."""
        try:
            yield
        except (OSError, ValueError, RuntimeError) as error:  # as tantivy and FAISS report a refused write
            raise cannot_write(self._folder, error) from error
        finally:
            current = self._vector_file() if derived == "vectors" else self._keyword_folder()
            for path in self._folder.glob(f"{derived}-{'[0-9a-f]' * 16}*"):
                if not current or path.name != current.name:
                    with suppress(OSError):  # on Windows, while a reader has it open
                        shutil.rmtree(path) if path.is_dir() else path.unlink()


def _is_outdated(record: VectorFile | KeywordFolder) -> bool:
    return isinstance(record, KeywordFolder) and record.version != keyword_folder.VERSION


def _trouble(record: VectorFile | KeywordFolder) -> str:
    name = _NAMES["vectors" if isinstance(record, VectorFile) else "words"]
    return f"The {name} is {'from another release' if _is_outdated(record) else 'damaged or missing'}"


def _note_rebuilding(record: VectorFile | KeywordFolder) -> None:
    kind = "upgraded" if _is_outdated(record) else "rebuilt"
    notice(kind, f"{_trouble(record)}, so it is being rebuilt from the stored papers. Nothing is lost.")


def _note_in_memory(record: VectorFile | KeywordFolder) -> None:
    notice(
        "rebuilt_in_memory",
        f"{_trouble(record)} and cannot be replaced now, so it was rebuilt in memory. "
        "If the index is read-only, a copy that you can write to will open faster.",
    )
