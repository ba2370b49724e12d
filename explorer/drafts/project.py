"""The files that a draft may refer to. One that came as text, an upload or an archive never reaches the disk."""

import io
import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice
from pathlib import Path

from explorer.drafts.limits import DEEPEST_INCLUDE, LARGEST_FILE, LARGEST_SOURCE, MOST_INCLUDES
from explorer.drafts.sources import NO_DRAFT
from explorer.errors import UnreadableFile
from explorer.formats.decoding import decode
from explorer.notices import notice
from explorer.text.unicode import without_surrogates

SUPPORTED = "Give the draft as LaTeX, Word (.docx), Typst, Markdown, plain text, PDF or a project's .zip."

_PROJECT_MARKS = ("_quarto.yml", "_quarto.yaml", "typst.toml", "latexmkrc", ".latexmkrc", ".git")
_DEEPEST_LISTED, _MOST_LISTED = 3, 5000  # a draft may lie in the home folder


class Project(ABC):
    """`main` is the draft's own file, and `root` the top folder of its project."""

    def __init__(self, main: Path, root: Path) -> None:
        self.main, self.root = main, root
        self.included: list[Path] = []
        self._included_size = 0

    @property
    @abstractmethod
    def listing(self) -> list[Path]:
        """The files around the draft, less those that only tools use."""

    @abstractmethod
    def find(self, candidates: Iterable[Path]) -> Path | None:
        """The first of these files that the project has."""

    @abstractmethod
    def data(self, file: Path) -> bytes:
        """The content of `main`, or of a file that `find` gave."""

    def identity(self, file: Path) -> str:
        """The same for every name of one file."""
        return posixpath.normpath(file.as_posix())

    def name_of(self, file: Path) -> str:
        """For messages. On disk it starts from the main file's folder."""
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
        if self.identity(file) in map(self.identity, within):
            return ""
        text = self.text(file)
        self._included_size += len(text)
        self.included.append(file)
        if self._included_size > LARGEST_SOURCE:
            raise UnreadableFile(
                f"With {file.name}, the draft is over {LARGEST_SOURCE:,} characters. Give one chapter."
            )
        if len(self.included) > MOST_INCLUDES or len(within) > DEEPEST_INCLUDE:
            raise UnreadableFile(
                f"With {file.name}, the draft includes over {MOST_INCLUDES:,} files, "
                f"or nests them over {DEEPEST_INCLUDE} deep."
            )
        return text

    def place_of(self, name: str, beside: Path) -> Path:
        """Where a name points in Quarto and Typst, for which a leading slash is the project's root."""
        return self.root / name.lstrip("/") if name.startswith("/") else beside.parent / name

    def report_missing(self, names: Iterable[str]) -> None:
        if missing := list(dict.fromkeys(names)):
            advice = " Give the draft as a file to include them." if isinstance(self, BareText) else ""
            text = f"Left out, because not found: {some_of(list(map(repr, missing)))}.{advice}"
            notice("draft_files_missing", text, files=missing[:MOST_INCLUDES])


class Folder(Project):
    """A draft on disk. Like a compiler, it reads whichever files it names: many people share one .bib among papers."""

    def __init__(self, main: Path) -> None:
        folders = Path(os.path.abspath(main)).parents  # noqa: PTH100 (unlike resolve, it keeps links as they are)
        marked = (each for each in folders if any(os.path.lexists(each / mark) for mark in _PROJECT_MARKS))
        super().__init__(main, next(marked, main.parent))

    def find(self, candidates: Iterable[Path]) -> Path | None:
        # Unlike Path.is_file, this does not raise for a name that is too long or in a closed folder.
        return next(filter(os.path.isfile, map(_from_home, candidates)), None)

    def identity(self, file: Path) -> str:
        return os.path.realpath(file)

    def name_of(self, file: Path) -> str:
        folder = self.main.parent
        return without_surrogates((file.relative_to(folder) if file.is_relative_to(folder) else file).as_posix())

    @cached_property
    def listing(self) -> list[Path]:
        found: list[Path] = []
        folders = [self.main.parent]
        for _ in range(_DEEPEST_LISTED):
            inside = islice(chain.from_iterable(map(_entries, folders)), max(0, _MOST_LISTED - len(found)))
            entries = sorted(each for each in inside if not NO_DRAFT.search(f"{each.name}/"))
            found += filter(os.path.isfile, entries)
            folders = list(filter(os.path.isdir, entries))
        return found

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
        marked = (each for each in Path(main).parents if any((each / x).as_posix() in files for x in _PROJECT_MARKS))
        super().__init__(Path(main), next(marked, Path()))
        self._files = files
        self._spellings = {Path(name): name for name in files}  # Path drops the "./" of "./main.tex"
        self._in_any_case = {name.lower(): name for name in files}  # as on the Mac or Windows where it was written
        self._is_flat = not any("/" in name for name in files)

    @cached_property
    def listing(self) -> list[Path]:
        return [Path(name) for name in sorted(self._files) if not NO_DRAFT.search(name)]

    def find(self, candidates: Iterable[Path]) -> Path | None:
        # Files that were picked one by one have lost their folders.
        names = (file.name if self._is_flat else self.identity(file) for file in candidates)
        found = (name if name in self._files else self._in_any_case.get(name.lower()) for name in names)
        return next(map(Path, filter(None, found)), None)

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
        return with_plain_spacing(decode(data[: 4 * LARGEST_SOURCE + 4]))  # a character takes at most four bytes
    except UnreadableFile:
        raise UnreadableFile(f"{file} is not text. {SUPPORTED}") from None


def with_plain_spacing(text: str) -> str:
    """Unix line ends, and none of what pasting brings along: hard spaces, a terminal's colours."""
    return re.sub(r"\r\n?", "\n", re.sub(r"\0|\x1b\[[0-9;]*m", "", text)).replace("\xa0", " ")


def some_of(names: Sequence[str]) -> str:
    """A list that fits in a message."""
    return ", ".join(names[:12]) + (f" and {len(names) - 12:,} more" if len(names) > 12 else "")


def _entries(folder: Path) -> Iterator[Path]:
    with suppress(OSError), os.scandir(folder) as entries:
        yield from (folder / entry.name for entry in entries)


def _from_home(file: Path) -> Path:
    """A name that starts with ~/ has been put after the draft's folder, like any other."""
    return Path.home().joinpath(*file.parts[file.parts.index("~") + 1 :]) if "~" in file.parts else file
