"""Papers from a file, a folder or a stream, with an account of every record."""

import hashlib
import io
import os
import shutil
import sys
import tempfile
import weakref
import zlib
from collections.abc import Iterator, Mapping
from contextlib import AbstractContextManager, nullcontext, suppress
from pathlib import Path
from typing import IO

from explorer.errors import InvalidArgument, UnreadableFile
from explorer.formats.decoding import GIVE_ENCODING, choose_encoding
from explorer.formats.detect import read_any
from explorer.formats.folders import files_in, is_read_from_folder
from explorer.formats.limits import LONGEST_TEXT
from explorer.formats.records.columns import check_fields, describe_columns, plan_columns
from explorer.formats.records.fields import to_paper
from explorer.formats.records.values import as_text, plain
from explorer.formats.source import Broken, Embedded, Item, Row, SlottedRow, Source
from explorer.identity.identifiers import identifiers_of
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped

_HELD_BACK = 1000


class PaperReader:
    """The papers of one source. Nothing is read until it is iterated, and each iteration reads afresh."""

    def __init__(
        self, source: Path | IO[bytes] | Mapping[str, bytes], *, columns: Mapping[str, str], encoding: str | None
    ) -> None:
        self._columns, self._encoding = columns, encoding
        self._folder = source if isinstance(source, Path) and source.is_dir() else None
        self._copy: IO[bytes] | None = None
        self.files: list[Path] = []
        """The files to be read; none for a stream."""
        self._passed_over: list[Skipped] = []
        self.uploads = dict(source) if isinstance(source, Mapping) else {}
        """The files that were given as bytes, by name."""
        if isinstance(source, Mapping):
            self._name = ", ".join(source) or "the upload"
        elif isinstance(source, Path):
            self._name = str(source)
            self.files, self._passed_over = files_in(source) if self._folder else ([source], [])
        else:
            name = getattr(source, "name", None)
            self._name = name.replace("<stdin>", "standard input") if isinstance(name, str) else "input"
            # Recognising a format reads the start more than once, which a pipe does not allow.
            self._copy = tempfile.TemporaryFile()  # noqa: SIM115
            weakref.finalize(self, self._copy.close)
            shutil.copyfileobj(source, self._copy)

    def __iter__(self) -> Iterator[Paper]:
        """The papers that have text. Each other record gets a notice."""
        for record in self.records():
            if isinstance(record, Record) and record.paper.text:
                yield record.paper
                continue
            reason = record.reason if isinstance(record, Skipped) else "no title or abstract"
            skipped = Skipped(record.source, record.position, reason)
            notice("skipped_record", f"Skipped {skipped}", **vars(skipped))

    def records(self) -> Iterator[Record | Skipped]:
        """One item for every record, in order. A source without a single paper raises `UnreadableFile`."""
        if self._folder or len(self.uploads) > 1:
            return _at_least_one(self._folder_records(), self._name, name_places=True)
        return self._file_records(self._name)

    def fingerprint(self) -> str:
        """Changes with the files' content, and with how they are to be read."""
        digest = hashlib.sha256(repr((sorted(self._columns.items()), self._encoding)).encode())
        # A running Zotero keeps its newest items in a log beside its database.
        for path in (part for each in self.files for part in (each, Path(f"{each.resolve()}-wal"))):
            with suppress(OSError), path.open("rb") as file:  # reading it will say what is wrong
                digest.update(os.fsencode(path) + hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()

    def _folder_records(self) -> Iterator[Record | Skipped]:
        yield from self._passed_over
        for name in [*map(str, self.files), *self.uploads]:
            if self._folder and not is_read_from_folder(Path(name)):
                yield Skipped(name, 1, "not a kind of file that is read from a folder; add it by name")
                continue
            try:
                yield from self._file_records(name)
            except UnreadableFile as error:
                yield Skipped(name, 1, str(error).removeprefix(f"Cannot read {name}: "))

    def _open(self, name: str) -> AbstractContextManager[IO[bytes]]:
        if self._copy:
            return nullcontext(self._copy)
        return Path(name).open("rb") if self.files else io.BytesIO(self.uploads.get(name, b""))

    def _file_records(self, name: str) -> Iterator[Record | Skipped]:
        return _at_least_one(self._all_records(name), name)

    def _all_records(self, name: str) -> Iterator[Record | Skipped]:
        position = 0
        doubts: set[str] = set()
        try:
            with self._open(name) as file:
                source = Source(file, name, columns=self._columns, encoding=self._encoding, on_disk=bool(self.files))
                for position, item in enumerate(read_any(source), 1):
                    record = _record(item, source, position)
                    if isinstance(record, Record):
                        _notice_doubt(item, record.paper, source, doubts)
                    yield record
        except (UnreadableFile, OSError, EOFError, zlib.error, UnicodeError) as error:
            cause = str(error) if isinstance(error, UnreadableFile) else _cause(error)
            yield Skipped(name, position + 1, f"the rest of the file is unreadable: {cause}" if position else cause)


def read_papers(
    source: str | os.PathLike[str] | IO[bytes] | Mapping[str, bytes],
    *,
    columns: Mapping[str, str] | None = None,
    encoding: str | None = None,
) -> PaperReader:
    """Read a file, a folder, a binary stream, "-" for standard input, or files' bytes by name, in any known format.

    `columns` names the column of a field where that is not recognised, as in `{"abstract": "Summary"}`.
    """
    check_fields(columns or {})
    if encoding:
        choose_encoding(b"", encoding)
    if not isinstance(source, str | os.PathLike):
        return PaperReader(source, columns=columns or {}, encoding=encoding)
    if str(source) == "-":
        return read_papers(sys.stdin.buffer, columns=columns, encoding=encoding)
    path = Path(os.path.expanduser(source))  # noqa: PTH111 (Path.expanduser raises for a name such as "~$list.xlsx")
    try:
        if path.is_fifo():
            with path.open("rb") as pipe:
                return read_papers(pipe, columns=columns, encoding=encoding)
        if source == "" or not (path.is_file() or path.is_dir()):
            raise UnreadableFile(f"There is no file or folder {source}. Check its name and the folder that you are in.")
    except OSError as error:
        raise UnreadableFile(f"Cannot read {str(source)[:200]}: {_cause(error)}") from None
    return PaperReader(path, columns=columns or {}, encoding=encoding)


def _cause(error: Exception) -> str:
    if isinstance(error, UnicodeError):
        return f"it is not in that encoding. To read it, {GIVE_ENCODING}"
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror.lower()}."
    return "it is damaged or cut short. Download or export it again."


def _at_least_one(
    records: Iterator[Record | Skipped], name: str, *, name_places: bool = False
) -> Iterator[Record | Skipped]:
    """Hold back the first skips, so that a source without papers is one failure rather than many skips."""
    held: list[Skipped] = []
    for record in records:
        if isinstance(record, Record):
            yield from held
            yield record
            yield from records
            return
        held.append(record)
        if len(held) == _HELD_BACK and not name_places:
            break
    if not held:
        raise UnreadableFile(f"Cannot read {name}: it holds no papers.")
    if name_places:
        raise UnreadableFile(f"Cannot read {name}: no file in it holds papers.\n{held[0].source}: {held[0].reason}")
    count = f"none of its {'first ' * (len(held) == _HELD_BACK)}{len(held):,} records is a paper. The first: "
    raise UnreadableFile(f"Cannot read {name}: {count if len(held) > 1 else ''}{held[0].reason}")


def _record(item: Item, source: Source, position: int) -> Record | Skipped:
    if isinstance(item, Broken):
        return Skipped(source.name, position, item.reason)
    row = item.row if isinstance(item, Embedded) else item
    text_columns = _text_columns(row, source)
    try:
        if sum(len(as_text(plain(row[name]))) for name in text_columns) > LONGEST_TEXT:
            return Skipped(source.name, position, f"its text is longer than {LONGEST_TEXT:,} characters")
        paper = to_paper(row, columns=source.columns)
    except InvalidArgument as error:
        return Skipped(source.name, position, str(error))
    if not paper.text:
        has_id = paper.id or identifiers_of(paper)
        if not text_columns and (not has_id or _wordy_column(paper, 4)):
            return Skipped(source.name, position, describe_columns(row))
        if not has_id:
            return Skipped(source.name, position, "no title or abstract")
    if isinstance(item, Embedded):
        return Record(paper, source.name, position, item.vector, item.model)
    return Record(paper, source.name, position, slot=item.slot if isinstance(item, SlottedRow) else "")


def _text_columns(row: Row, source: Source) -> list[str]:
    plan = plan_columns(tuple(row), source.columns)
    return plan.get("title", []) + plan.get("abstract", [])


def _wordy_column(paper: Paper, words: int) -> str:
    return next(
        (name for name, value in paper.extra.items() if isinstance(value, str) and value.count(" ") >= words), ""
    )


def _notice_doubt(item: Item, paper: Paper, source: Source, given: set[str]) -> None:
    """Say what the user should check, although the record was read. `given` has the kinds already said of this file."""

    def once(kind: str, text: str, remedy: str, **facts: str) -> None:
        if kind not in given:
            given.add(kind)
            notice(kind, f"{source.name}: {text}", remedy=remedy, file=source.name, **facts)

    if "\ufffd" in paper.text:
        remedy = "If the file itself shows them, read it with its encoding=."
        once("lost_characters", "some characters are lost and shown as \ufffd.", remedy)
    elif (guess := source.guessed_encoding) and not f"{paper.text}{paper.authors}".isascii():
        once("guessed_encoding", f"read as {guess}.", "If accents look wrong, read it with encoding=.", encoding=guess)
    if paper.abstract or not isinstance(item, dict) or "abstract" in plan_columns(tuple(item), source.columns):
        return
    if name := _wordy_column(paper, 60):
        remedy = f'To use it, read the file with columns={{"abstract": "{name}"}}.'
        once("no_abstract_column", f'no abstract column, but "{name}" has long texts.', remedy, column=name)
