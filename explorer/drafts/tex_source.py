"""The LaTeX that a compiler would see: no comments, every included file in place, and the author's macros expanded.

Nothing is executed. No file includes itself and macros get a few passes, so no draft can loop or grow without bound.
"""

import logging
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from explorer.drafts.draft import LARGEST_SOURCE
from explorer.drafts.tex_syntax import Arguments, document_of, rewrite, switched, without_comments
from explorer.errors import UnreadableFile

log = logging.getLogger(__name__)

_DEEPEST = 20
_MOST_INPUTS = 2000
_PASSES = 3
_INPUT = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{(?P<folder>[^{}]*)\})\s*\{(?P<name>[^{}#]+)\}"
    r"|\\input[ \t]+(?P<bare>[^\s{}\\]+)"
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|NewDocumentCommand|[egx]?def)\*?"
    r"\s*(?:\{\s*)?\\(?P<name>[a-zA-Z@]+)\s*(?:\}\s*)?"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\[\]]*)\]\s*)?|(?P<parameters>(?:#\d)+|\{[m ]*\}(?=\s*\{))\s*)?(?=\{)"
)
_STRUCTURE = re.compile(r"(?:sub)*section|chapter|paragraph|title|abstract|bibliography|begin|end|(?:no)?cite[pt]?")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")


def expanded(source: str, path: Path | None, read: Callable[[Path], str]) -> str:
    """`read` gives the text of an included file. A `source` that came from no file never causes one to be read."""
    inputs, macros, flags = _Inputs(read), _Macros(), {"true": True, "false": False}
    text = without_comments(source)
    for _ in range(_PASSES):  # a macro may include a file, which may define another
        text = inputs.put_in(text, (path,), (path.parent,)) if path else text
        text = macros.put_in(switched(text, flags))
    if missing := list(dict.fromkeys(map(_file_name, _INPUT.finditer(text)))):
        remedy = "" if path else " Give the draft as a file to include them."
        log.warning("Left out, because not found: %s.%s", ", ".join(map(repr, missing[:10])), remedy)
    return _INPUT.sub(" ", switched(text, flags))


def first_file(candidates: Iterable[Path]) -> Path | None:
    # Unlike Path.is_file, this does not raise for a name that is too long or in a closed folder.
    return next(filter(os.path.isfile, candidates), None)


class _Inputs:
    """Includes files, and keeps their total within bounds."""

    def __init__(self, read: Callable[[Path], str]) -> None:
        self._read, self._size, self._count = read, 0, 0

    def put_in(self, text: str, within: tuple[Path, ...], folders: tuple[Path, ...]) -> str:
        """`within` are the files that hold `text`. A command whose file is in none of `folders` stays."""

        def include(match: re.Match[str]) -> str:
            name = _file_name(match)
            file = first_file(folder / (name + suffix) for folder in folders for suffix in (".tex", ""))
            if file is None:
                return match[0]
            if any(map(file.samefile, within)) or file.suffix in (".pgf", ".tikz", ".sty", ".pdf_tex"):
                return " "
            content = self._read(file)
            self._size, self._count = self._size + len(content), self._count + 1
            if self._size > LARGEST_SOURCE:
                raise UnreadableFile(f"With {name}, the draft is over {LARGEST_SOURCE:,} characters. Give one chapter.")
            if self._count > _MOST_INPUTS or len(within) > _DEEPEST:
                raise UnreadableFile(
                    f"With {name}, the draft includes over {_MOST_INPUTS:,} files, or nests them over {_DEEPEST} deep."
                )
            # A subfile is a document of its own. Names are relative to the main file, except under \import.
            content = document_of(without_comments(content).partition("\\endinput")[0])
            inner = (*folders, file.parent) if match["folder"] is None else (file.parent, *folders)
            return f" {self.put_in(content, (*within, file), inner)} "

        return _INPUT.sub(include, text)


class _Macros:
    """Puts each of the author's macros, such as a method's name or a wrapper of `\\cite`, in place of its uses."""

    def __init__(self) -> None:
        self._known: dict[str, tuple[list[str], int, str]] = {}
        self._room = LARGEST_SOURCE

    def put_in(self, text: str) -> str:
        text = rewrite(text, _DEFINITION, self._define)
        return rewrite(text, _COMMAND, self._use) if self._known else text

    def _define(self, match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        body, end = arguments.after(match.end(), 1)
        defaults = [] if match["default"] is None else [match["default"]]
        count = int(match["count"] or len(re.findall("[#m]", match["parameters"] or ""))) - len(defaults)
        if body and not _STRUCTURE.fullmatch(match["name"]):
            self._known[match["name"]] = defaults, count, body[0]
        return "", end

    def _use(self, match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        if match[1] not in self._known or self._room < 0:
            return match[0], match.end()
        defaults, count, body = self._known[match[1]]
        given, end = arguments.after(match.end(), count)
        self._room -= len(body) + body.count("#") * sum(map(len, defaults + given))
        if self._room < 0:
            return match[0], match.end()
        values = {f"#{number}": value for number, value in enumerate(defaults + given, 1)}
        return re.sub(r"#\d", lambda parameter: values.get(parameter[0], ""), body), end


def _file_name(command: re.Match[str]) -> str:
    return str(Path((command["folder"] or "").strip(), (command["name"] or command["bare"]).strip(' "')))
