"""The files that a draft may refer to. One that came as text, an upload or an archive never reaches the disk."""

import io
import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from explorer.drafts.limits import DEEPEST_INCLUDE, LARGEST_FILE, LARGEST_SOURCE, MOST_INCLUDES
from explorer.errors import UnreadableFile
from explorer.formats.decoding import decode
from explorer.notices import notice

SUPPORTED = "Give the draft as LaTeX, Word (.docx), Typst, Markdown, plain text, PDF or a project's .zip."

_PROJECT_MARKS = ("_quarto.yml", "_quarto.yaml", "typst.toml", "latexmkrc", ".latexmkrc", ".git")


class Project(ABC):
    """`main` is the draft's own file, and `root` the top folder of its project."""

    def __init__(self, main: Path, root: Path) -> None:
        self.main, self.root = main, root
        self._included_size = self._included_count = 0

    @abstractmethod
    def find(self, candidates: Iterable[Path]) -> Path | None:
        """The first of these files that the project has."""

    @abstractmethod
    def data(self, file: Path) -> bytes:
        """The content of `main`, or of a file that `find` gave."""

    def _identity(self, file: Path) -> str:
        """The same for every name of one file."""
        return file.as_posix()

    def text(self, file: Path) -> str:
        return as_text(self.data(file), file)

    def stream(self, file: Path) -> io.BytesIO:
        """The file under its own name, for a reader of papers."""
        stream = io.BytesIO(self.data(file))
        stream.name = str(file)
        return stream

    def include(self, file: Path, within: Sequence[Path]) -> str:
        """The text of a file that the files `within` include, one in the other. A file never includes itself."""
        if self._identity(file) in map(self._identity, within):
            return ""
        text = self.text(file)
        self._included_size += len(text)
        self._included_count += 1
        if self._included_size > LARGEST_SOURCE:
            raise UnreadableFile(
                f"With {file.name}, the draft is over {LARGEST_SOURCE:,} characters. Give one chapter."
            )
        if self._included_count > MOST_INCLUDES or len(within) > DEEPEST_INCLUDE:
            raise UnreadableFile(
                f"With {file.name}, the draft includes over {MOST_INCLUDES:,} files, "
                f"or nests them over {DEEPEST_INCLUDE} deep."
            )
        return text

    def place_of(self, name: str, beside: Path) -> Path:
        """Where a name points in Quarto and Typst, for which a leading slash is the project's root."""
        return self.root / name.lstrip("/") if name.startswith("/") else beside.parent / name

    def report_missing(self, names: Iterable[str]) -> None:
        if missing := list(dict.fromkeys(names))[:10]:
            advice = " Give the draft as a file to include them." if isinstance(self, BareText) else ""
            text = f"Left out, because not found: {', '.join(map(repr, missing))}.{advice}"
            notice("draft_files_missing", text, files=missing)


class Folder(Project):
    """A draft on disk. Like a compiler, it reads whichever files it names: many people share one .bib among papers."""

    def __init__(self, main: Path) -> None:
        folders = Path(os.path.abspath(main)).parents  # noqa: PTH100 (unlike resolve, it keeps links as they are)
        marked = (each for each in folders if any(os.path.lexists(each / mark) for mark in _PROJECT_MARKS))
        super().__init__(main, next(marked, main.parent))

    def find(self, candidates: Iterable[Path]) -> Path | None:
        # Unlike Path.is_file, this does not raise for a name that is too long or in a closed folder.
        return next(filter(os.path.isfile, map(_from_home, candidates)), None)

    def _identity(self, file: Path) -> str:
        return os.path.realpath(file)

    def data(self, file: Path) -> bytes:
        try:
            if file.is_dir():
                raise UnreadableFile(f"{file} is a folder. Give the draft's main file.")
            with file.open("rb") as stream:
                data = stream.read(LARGEST_FILE + 1)
        except (OSError, ValueError) as error:
            raise UnreadableFile(f"Cannot read {file}: {getattr(error, 'strerror', error)}. Check the path.") from None
        if len(data) > LARGEST_FILE:
            raise UnreadableFile(f"{file} is over {LARGEST_FILE // 10**6} MB. Give the draft without its figures.")
        return data


class Bundle(Project):
    """Files in memory or in an archive, by name. Nothing here touches the disk."""

    def __init__(self, files: Mapping[str, bytes], main: str) -> None:
        super().__init__(Path(main), Path())
        self._files = files
        self._spellings = {Path(name): name for name in files}  # Path drops the "./" of "./main.tex"
        self._is_flat = not any("/" in name for name in files)

    def find(self, candidates: Iterable[Path]) -> Path | None:
        # Files that were picked one by one have lost their folders.
        names = (file.name if self._is_flat else posixpath.normpath(file.as_posix()) for file in candidates)
        return next((Path(name) for name in names if name in self._files), None)

    def data(self, file: Path) -> bytes:
        return self._files[self._spellings[file]]


class BareText(Bundle):
    """A draft that was given as a string, and so has no files at all."""

    def __init__(self) -> None:
        super().__init__({}, "draft")


def as_text(data: bytes, file: Path) -> str:
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"\x1f\x8b", b"{\\rtf")):
        raise UnreadableFile(f"{file} is a kind of archive or document that cannot be read. {SUPPORTED}")
    try:
        return with_unix_lines(decode(data[: 4 * LARGEST_SOURCE + 4]))  # a character takes at most four bytes
    except UnreadableFile:
        raise UnreadableFile(f"{file} is not text. {SUPPORTED}") from None


def with_unix_lines(text: str) -> str:
    return re.sub(r"\r\n?", "\n", text)


def _from_home(file: Path) -> Path:
    """A name that starts with ~/ has been put after the draft's folder, like any other."""
    return Path.home().joinpath(*file.parts[file.parts.index("~") + 1 :]) if "~" in file.parts else file
