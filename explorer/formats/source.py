"""What every format's reader is given, and what it gives back.

A reader is a function `read(source) -> Iterator[Item]` with one item for every record. It raises `UnreadableFile`
with a clause that can follow "Cannot read FILE:".
"""

from __future__ import annotations

import gzip
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from explorer.errors import UnreadableFile
from explorer.formats.decoding import choose_encoding
from explorer.formats.limits import GREATEST_EXPANSION, LARGEST_FILE, LARGEST_RECORD, MB, MOST_LINES
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.vectors.arrays import Vectors

Row = dict[str, Any]
Entry = tuple[Paper, Mapping[str, Any]]
"""A paper to be written, with what its hit adds to it."""

# What copying brings along: the fence of a chat or wiki, and a terminal's colours.
_PASTED = re.compile(r"^```\w* *(?:\n|\Z)|\x1b\[[0-9;]*m", re.MULTILINE)


@dataclass(frozen=True)
class Broken:
    """A record that cannot be read."""

    reason: str


@dataclass(frozen=True)
class Embedded:
    """A record that brings its vector."""

    row: Row
    vector: Vectors
    model: str


class SlottedRow(Row):
    """A row for which its library has a lasting name; see `Record.slot`."""

    def __init__(self, row: Row, slot: str) -> None:
        super().__init__(row)
        self.slot = slot


Item = Row | Broken | Embedded

TOO_LARGE = Broken(f"it is larger than {LARGEST_RECORD // MB} MB, the limit for one record")


class Source:
    """One seekable file, unpacked if it is gzipped. Each method reads from the start."""

    def __init__(
        self, file: IO[bytes], name: str, *, columns: Mapping[str, str], encoding: str | None, on_disk: bool = False
    ) -> None:
        self.name = name
        self.columns = columns
        self.guessed_encoding = ""
        """The encoding, once known, if it was told from the text alone, which can err."""
        self._file = file
        self._given_encoding = encoding
        self._size = file.seek(0, io.SEEK_END)
        file.seek(0)
        self._packed = file.read(2) == b"\x1f\x8b"
        self.path = Path(name) if on_disk and not self._packed else None
        """The file itself, unless it is a stream or gzipped."""

    @property
    def suffix(self) -> str:
        """Such as "csv". It only settles what the content leaves open."""
        return self.name.lower().removesuffix(".gz").rpartition(".")[2]

    @cached_property
    def encoding(self) -> str:
        encoding = choose_encoding(self.start(LARGEST_RECORD), self._given_encoding)
        if not self._given_encoding and not encoding.startswith("utf"):
            self.guessed_encoding = encoding
        return encoding

    @cached_property
    def head(self) -> str:
        """The opening text, for recognising the format."""
        return self._decoded(self.start(MB // 4))

    def start(self, size: int) -> bytes:
        """Up to `size` bytes. Damage further on is left for the reader to meet."""
        data, stream = io.BytesIO(), self.stream()
        try:
            while chunk := stream.read1(min(size - data.tell(), MB)):
                data.write(chunk)
        except (EOFError, gzip.BadGzipFile):
            if not data.tell():
                raise
        return data.getvalue()

    def stream(self) -> io.BufferedReader:
        self._file.seek(0)
        unpacked = gzip.GzipFile(fileobj=self._file, mode="rb") if self._packed else self._file
        return io.BufferedReader(_Bounded(unpacked, self._size), 1 << 16)

    def seekable(self) -> IO[bytes]:
        """The bytes, for a format that is read out of order."""
        self._file.seek(0)
        return io.BytesIO(self.whole()) if self._packed else self._file

    def whole(self) -> bytes:
        """All the bytes, for a format that cannot be streamed."""
        stream, size = self.stream(), 0 if self._packed else self._size
        while self._packed and size <= LARGEST_FILE and (chunk := stream.read(MB)):
            size += len(chunk)
        if size > LARGEST_FILE:
            raise UnreadableFile(
                f"a file in this format is read whole, and may have {LARGEST_FILE // MB} MB at most. "
                "Split it, or save it as JSON Lines, CSV or Parquet."
            )
        return self.stream().read()

    def text(self) -> str:
        """All the text, with Unix line ends."""
        return self._decoded(self.whole())

    def lines(self) -> Iterator[str]:
        """The lines with their Unix line ends, in constant memory. One beyond `LARGEST_RECORD` is cut just past it."""
        with io.TextIOWrapper(self.stream(), self.encoding, errors="replace") as text:
            while line := text.readline(LARGEST_RECORD + 1):
                if len(line) > LARGEST_RECORD:
                    yield line
                    while line and line[-1] != "\n":
                        line = text.readline(MB)
                elif line := _unpasted(line.lstrip("\ufeff\x1a")):  # joined files have a byte-order mark each
                    yield line

    def _decoded(self, data: bytes) -> str:
        text = data.decode(self.encoding, errors="replace").replace("\ufeff", "").rstrip("\x1a\0")
        return _unpasted(text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n"))


def _unpasted(text: str) -> str:
    return _PASTED.sub("", text) if "```" in text or "\x1b" in text else text


def unpacked_limit(packed_size: int) -> int:
    """The most bytes that a compressed file of this size may hold."""
    return max(2 * LARGEST_RECORD, GREATEST_EXPANSION * packed_size)


def too_compressed() -> UnreadableFile:
    return UnreadableFile(f"it unpacks to over {GREATEST_EXPANSION} times its size, which no list of papers does.")


class _Bounded(io.RawIOBase):
    """A view of a file that leaves it open, and fails once it has given too many bytes or lines for its `size`."""

    def __init__(self, file: Any, size: int) -> None:
        self._file, self._left, self._lines_left = file, unpacked_limit(size), max(MOST_LINES, 2 * size)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._file.read1(len(buffer))
        self._left -= len(data)
        if self._left < 0:
            raise too_compressed()
        self._lines_left -= max(data.count(b"\n"), data.count(b"\r"))
        if self._lines_left < 0:
            raise UnreadableFile("it unpacks to far more lines than any list of papers of its size has.")
        buffer[: len(data)] = data
        return len(data)
