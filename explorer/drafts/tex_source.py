"""The LaTeX that a compiler would see: no comments, every included file in place, and the author's macros expanded.

Nothing is executed. A file is included once and macros get a few passes, so no draft can loop or grow without bound.
"""

import logging
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path

from explorer.drafts.draft import LARGEST_SOURCE
from explorer.errors import UnreadableFile

log = logging.getLogger(__name__)

_DEEPEST = 20
_PASSES = 3
_UNSEEN = re.compile(
    r"(?P<keep>\\(?:url|href)\{[^{}\s]*\}|\\[^a-zA-Z])"
    r"|%[^\n]*(?:\n[ \t]*(?=\S))?"
    r"|\\verb\*?(?P<fence>[^a-zA-Z\s]).{0,200}?(?P=fence)"
    r"|\\begin\s*\{(?P<block>comment|[vV]erbatim|lstlisting|minted|filecontents)\*?\}(?s:.*?)(?:\\end\s*\{(?P=block)\*?\}|\Z)"
)
# \iff is an arrow, and the conditionals of ifthen and etoolbox take arguments in place of a \fi.
_CONDITIONAL = re.compile(
    r"\\let\s*\\\w+\s*=?\s*\\iffalse|\\(?:newif\s*\\)\w+|\\(if(?!f\b)[a-zA-Z]*\b(?!\{)|else\b|fi\b)"
)
_INPUT = re.compile(
    r"\\(?:input|include|subfile|(?:sub)?import\*?\s*\{(?P<folder>[^{}]*)\})\s*\{(?P<name>[^{}#]+)\}"
    r"|\\input[ \t]+(?P<bare>[^\s{}\\]+)"
)
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|[egx]?def)\*?\s*(?:\{\s*)?\\(?P<name>[a-zA-Z@]+)\s*(?:\}\s*)?"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\[\]]*)\]\s*)?|(?P<parameters>(?:#\d)+)\s*)?(?=\{)"
)
_STRUCTURE = re.compile(r"(?:sub)*section|chapter|paragraph|title|abstract|bibliography|begin|end|(?:no)?cite[pt]?")
_OPTIONS = re.compile(r"\*?(?:\s{0,20}\[[^\[\]]{0,500}\]){0,2}")
_GAP = re.compile(r"[ \t]*\n?[ \t]*")


class Arguments:
    """Reads the arguments of commands in one text, whose braces it pairs once."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._closes: dict[int, int] = {}
        opened = []
        for brace in re.finditer(r"\\.|[{}]", text):
            if brace[0] == "{":
                opened.append(brace.start())
            elif brace[0] == "}" and opened:
                self._closes[opened.pop()] = brace.start()

    def after(self, position: int, count: int) -> tuple[list[str], int]:
        """Up to `count` braced arguments, past any star and [options], and where they end."""
        found: list[str] = []
        while len(found) < count:
            start = _skip(_GAP, self._text, _skip(_OPTIONS, self._text, position))
            if start not in self._closes:
                break
            found.append(self._text[start + 1 : self._closes[start]])
            position = self._closes[start] + 1
        return found, position


def rewrite(text: str, command: re.Pattern[str], change: Callable[[re.Match[str], Arguments], tuple[str, int]]) -> str:
    """Replace each outermost `command`. `change` gives the new text, and the position at which the old text resumes."""
    arguments, pieces, done = Arguments(text), [], 0
    while match := command.search(text, done):
        new, end = change(match, arguments)
        pieces += [text[done : match.start()], new]
        done = end
    return "".join(pieces) + text[done:]


def visible(source: str) -> str:
    """Without comments, code listings and whatever `\\iffalse` switches off."""
    text = _UNSEEN.sub(lambda match: match["keep"] or "", source)
    pieces, done, depth = [], 0, 0
    for match in _CONDITIONAL.finditer(text):
        word = match[1] or ""
        if depth == 0 and word == "iffalse":
            pieces.append(text[done : match.start()])
            done, depth = match.start(), 1
        elif depth:
            depth += word.startswith("if") - (word == "fi" or (word == "else" and depth == 1))
            done = done if depth else match.end()
    return "".join(pieces) + text[done:]


def with_inputs(source: str, path: Path | None, read: Callable[[Path], str]) -> str:
    """`source` with the files that it includes. Text that came from no file never causes one to be read."""
    seen = {os.path.realpath(path)} if path else set()
    size, missing = len(source), []

    def expand(text: str, folders: tuple[Path, ...]) -> str:
        def include(match: re.Match[str]) -> str:
            nonlocal size
            name = str(Path((match["folder"] or "").strip(), (match["name"] or match["bare"]).strip(' "')))
            file = first_file(folder / (name + suffix) for folder in folders for suffix in (".tex", ""))
            if file is None or len(folders) > _DEEPEST:
                missing.append(name)
                return " "
            if os.path.realpath(file) in seen or file.suffix in (".pgf", ".tikz", ".sty", ".pdf_tex"):
                return " "
            seen.add(os.path.realpath(file))
            content = read(file)
            size += len(content)
            if size > LARGEST_SOURCE:
                raise UnreadableFile(f"With {name}, the draft is over {LARGEST_SOURCE:,} characters. Give one chapter.")
            # A subfile is a document of its own. Names are relative to the main file, except under \import.
            content = document_of(visible(content).partition("\\endinput")[0])
            is_imported = match["folder"] is not None
            return f" {expand(content, (file.parent, *folders) if is_imported else (*folders, file.parent))} "

        return _INPUT.sub(include, text)

    text = expand(visible(source), (path.parent,) if path else ())
    if missing:
        remedy = "" if path else " Give the draft as a file to include them."
        log.warning(
            "Left out, because not found: %s.%s", ", ".join(map(repr, list(dict.fromkeys(missing))[:10])), remedy
        )
    return text


def first_file(candidates: Iterable[Path]) -> Path | None:
    # Unlike Path.is_file, this does not raise for a name that is too long or in a closed folder.
    return next(filter(os.path.isfile, candidates), None)


def document_of(text: str) -> str:
    """What lies inside the document environment; all of a fragment that has none."""
    return re.split(r"\\end\s*\{document\}", re.split(r"\\begin\s*\{document\}", text, maxsplit=1)[-1], maxsplit=1)[0]


def with_macros(text: str) -> str:
    """Put each of the author's macros, such as a method's name or a wrapper of `\\cite`, in place of its uses."""
    macros: dict[str, tuple[list[str], int, str]] = {}
    room = LARGEST_SOURCE

    def define(match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        body, end = arguments.after(match.end(), 1)
        defaults = [] if match["default"] is None else [match["default"]]
        count = int(match["count"] or len(match["parameters"] or "") // 2) - len(defaults)
        if body and len(body[0]) < 5000 and not _STRUCTURE.fullmatch(match["name"]):
            macros[match["name"]] = defaults, count, body[0]
        return "", end

    def use(match: re.Match[str], arguments: Arguments) -> tuple[str, int]:
        nonlocal room
        if match[1] not in macros or room < 0:
            return match[0], match.end()
        defaults, count, body = macros[match[1]]
        given, end = arguments.after(match.end(), count)
        room -= len(body) + body.count("#") * sum(map(len, defaults + given))
        if room < 0:
            return match[0], match.end()
        values = {f"#{number}": value for number, value in enumerate(defaults + given, 1)}
        return re.sub(r"#\d", lambda parameter: values.get(parameter[0], ""), body), end

    text = rewrite(text, _DEFINITION, define)
    for _ in range(_PASSES if macros else 0):
        text = rewrite(text, re.compile(r"\\([a-zA-Z]+|.)"), use)
    return text


def _skip(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
