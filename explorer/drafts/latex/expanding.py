"""The LaTeX that a compiler would see: no comments, every included file in place, and the author's macros expanded.

Nothing is executed. No file includes itself and macros get a few passes, so no draft can loop or grow without bound.
"""

import re
from pathlib import Path

from explorer.drafts.latex.syntax import Arguments, document_of, rewrite, switched, without_comments
from explorer.drafts.limits import LARGEST_SOURCE
from explorer.drafts.project import Project

_PASSES = 3
INPUT = re.compile(
    r"\\(?:@?input|include|subfile(?:include)?|InputIfFileExists"
    r"|(?:sub)?(?:import|inputfrom|includefrom)\*?\s*+\{(?P<folder>[^{}]*+)\})\s*+\{(?P<name>[^{}#]++)\}"
    r"|\\input[ \t]++(?P<bare>[^\s{}\\]++)"
)
_SEARCH_PATH = re.compile(r"\\input@path\}?\s*+\{((?:\{[^{}]*+\}){1,20})\}")
_SUBFIX = re.compile(r"\\subfix\s*+\{([^{}]*+)\}")
_CHUNK = re.compile(r"(?ms)^<<([^\n]{0,1000})>>=(?:(?!^<<).)*?^@")  # of knitr and Sweave
_FILE_MARK = re.compile("\2(\\d+)\2")  # stands where a file was included, to tell later whether a switch hid it
_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|providecommand|DeclareRobustCommand|NewDocumentCommand|[egx]?def)\*?"
    r"\s*(?:\{\s*)?\\(?P<name>[a-zA-Z@]+)\s*(?:\}\s*)?"
    r"(?:\[(?P<count>\d)\]\s*(?:\[(?P<default>[^\[\]]*)\]\s*)?|(?P<parameters>(?:#\d)+|\{[m ]*\}(?=\s*\{))\s*)?(?=\{)"
)
_STRUCTURE = re.compile(r"(?:sub)*section|chapter|paragraph|title|abstract|bibliography|begin|end|(?:no)?cite[pt]?")
_COMMAND = re.compile(r"\\([a-zA-Z]+|.)")


def expanded(source: str, project: Project) -> tuple[str, list[Path], list[str]]:
    """The text, the files that it includes, and the names of those that were not found."""
    macros, flags = _Macros(), {"true": True, "false": False}
    text = _live(source)
    for _ in range(_PASSES):  # a macro may include a file, which may define another
        # Overleaf compiles from the project's root, wherever the main file is.
        searched = re.findall(r"\{([^{}]*)\}", "".join(_SEARCH_PATH.findall(text)[:1]))
        folders = project.main.parent, project.root, *(project.main.parent / name for name in searched)
        text = macros.put_in(switched(_with_inputs(_SUBFIX.sub(r"\1", text), project, (project.main,), folders), flags))
    text = switched(text, flags)
    files = [
        project.included[int(number)] for number in _FILE_MARK.findall(text) if int(number) < len(project.included)
    ]
    missing = [_file_name(command) for command in INPUT.finditer(text) if "IfFileExists" not in command[0]]
    return INPUT.sub(" ", _FILE_MARK.sub("", text)), files, missing


def _live(source: str) -> str:
    """Of a chunk of R, what counts is its caption or its child document."""

    def chunk(match: re.Match[str]) -> str:
        options = dict(re.findall(r"(child|fig\.cap) ?= ?[\"']([^\"']*)", match[1].replace("\\\\", "\\")))
        return f"\\input{{{options['child']}}}" if "child" in options else f"\n\n{options.get('fig.cap', '')}\n\n"

    return without_comments(_CHUNK.sub(chunk, re.sub("[\0-\2]", "", source)))


def _with_inputs(text: str, project: Project, within: tuple[Path, ...], folders: tuple[Path, ...]) -> str:
    """`within` are the files that hold `text`. A command whose file is in none of `folders` stays."""

    def include(match: re.Match[str]) -> str:
        name = _file_name(match)
        file = project.find(folder / (name + suffix) for folder in folders for suffix in (".tex", ""))
        if file is None:
            return match[0]
        if file.suffix in (".pgf", ".tikz", ".sty", ".pdf_tex"):
            return " "
        content = _live(project.include(file, within)).partition("\\endinput")[0]
        mark = f"\2{len(project.included) - 1}\2" if content else ""
        if "\\documentclass" in content and re.search(r"\\end\s*+\{document\}", content):  # a subfile
            content = document_of(content)
        # Names are relative to the main file, except under \import.
        inner = (*folders, file.parent) if match["folder"] is None else (file.parent, *folders)
        return f" {mark}{_with_inputs(content, project, (*within, file), inner)} "

    return INPUT.sub(include, text)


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
