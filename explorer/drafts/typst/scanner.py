"""Following Typst's markup and code through a draft's files, for the prose that they would print."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from explorer.drafts.limits import LARGEST_SOURCE
from explorer.drafts.outline import heading_mark
from explorer.drafts.project import Project
from explorer.drafts.text_kinds import sentence_count
from explorer.drafts.typst.tokens import CODE, MARKUP, NAME
from explorer.notices import notice

_PLAIN_LET = re.compile(r" +([\w-]+)(?:\(\))? *=")
_STATEMENTS = ("let", "set", "show", "import")
_CONTROL = ("if", "for", "while", "context")
_NOT_PROSE = {"table", "tablex", "image", "raw", "outline", "bibliography", "metadata", "hide", "proof", "ref", "cite"}
_NOT_BODY = {"title", "abstract", "authors", "thanks", "acknowledgements", "acknowledgments", "header", "footer", "alt"}
_SAMPLE = 2000  # characters in which a sentence is looked for


class _Value(NamedTuple):
    """A piece of code that holds text. `argument` is the name under which it is passed, if any."""

    kind: str  # "content", "string" or "name"
    text: str
    argument: str = ""


@dataclass
class Findings:
    """What all of a draft's files have given so far."""

    project: Project
    front: dict[str, str] = field(default_factory=dict)
    variables: dict[str, _Value] = field(default_factory=dict)
    references: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    bibliographies: list[Path] = field(default_factory=list)
    cites_all: bool = False
    code: list[str] = field(default_factory=list)
    """Strings, labels and formulas, in which a function of the author's may be given a cite key."""
    links: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    room: int = LARGEST_SOURCE
    """Characters that variables may still add."""


class Scanner:
    """Reads one file, switching between Typst's markup and its code. Headings come out as `heading_mark` has them."""

    def __init__(self, source: str, found: Findings, within: tuple[Path, ...]) -> None:
        self._text, self._at = re.sub("[\0\1]", "", source), 0
        self._found, self._within = found, within
        self._is_reported = False

    def markup(self, *, in_brackets: bool = False) -> str:
        pieces, depth, in_heading = [], 0, False
        while token := MARKUP.search(self._text, self._at):
            pieces.append(self._text[self._at : token.start()])
            self._at = token.end()
            match kind := token.lastgroup:
                case "close" if in_brackets and not depth:
                    break
                case "open" | "close":
                    depth += 1 if kind == "open" else -1
                case "heading" | "newline":
                    pieces.append("\0" + "\1" * token[0].count("=") if in_heading or kind == "heading" else "\n")
                    in_heading = kind == "heading"
                case "hash":
                    pieces.append(self._embedded())
                case _:
                    pieces.append(self._small(token))
        else:
            pieces.append(self._text[self._at :])
            self._at = len(self._text)
        return "".join(pieces) + "\0" * in_heading

    def _small(self, token: re.Match[str]) -> str:
        """The prose for a token of markup that opens nothing."""
        match token.lastgroup:
            case "escaped":
                return token["escaped"]
            case "space":
                return " "
            case "silent":
                self._note_silent(token)
                return " "
            case "link":
                self._found.links.append(token[0])
            case "label":
                self._found.labels.add(token["label"])
            case "reference":
                self._found.references.add(token["reference"])
                if self._take("["):  # a page number, as in @ruiz[p. 7]
                    self.markup(in_brackets=True)
            case "block":
                self._skip_comment()
        return ""

    def _embedded(self) -> str:
        """The prose of the expression after a #."""
        if not (name := NAME.match(self._text, self._at)):
            return _content(self._code(until="close")) if self._take("(") or self._take("{") else ""
        self._at = name.end()
        if name[0] in _STATEMENTS:
            return self._statement(name[0])
        if name[0] in _CONTROL:
            return _content(self._code(until="block"))
        return _content([self._expression(name[0])])

    def _statement(self, keyword: str) -> str:
        """A template prints what it is given, such as an appendix."""
        variable = _PLAIN_LET.match(self._text, self._at) if keyword == "let" else None
        self._at = variable.end() if variable else self._at
        values = self._code(until="end")
        if variable and len(values) == 1:
            self._found.variables[variable[1]] = values[0]
        elif keyword == "import" and values and values[0].kind == "string" and not values[0].text.startswith("@"):
            # A template is read for its variables and the bibliography that it may name. Its title is a stand-in.
            front = dict(self._found.front)
            self._included(values[0].text)
            self._found.front = front
        return _content(values) if keyword == "show" and _has_sentence(_content(values)) else ""

    def _code(self, *, until: str) -> list[_Value]:
        """The values up to the "close" of a bracket, the "end" of a statement, or the last "block" of an `if`."""
        values: list[_Value] = []
        argument, start = "", self._at
        while token := CODE.search(self._text, self._at):
            self._at, kind = token.end(), token.lastgroup
            if kind == "close" or (kind == "end" and until != "close"):
                self._at -= kind == "close" and until != "close"  # it closes what the statement stands in
                return values
            if kind in ("argument", "comma"):
                argument = token["argument"] or ""
            elif value := self._value(token):
                values.append(value._replace(argument=argument))
            is_block = token[0] in ("[", "{")
            if until == "block" and is_block and not self._text[self._at : self._at + 20].lstrip().startswith("else"):
                return values
        if until == "close":
            self._report_open(start - 1)
        self._at = len(self._text)
        return values

    def _value(self, token: re.Match[str]) -> _Value | None:
        match token.lastgroup:
            case "string":
                self._found.code.append(token[0])
                if token.end("string") == token.end():
                    self._report_open(token.start())
                return _Value("string", token["string"].replace('\\"', '"'))
            case "label":
                self._found.code.append(token[0])
                return _Value("string", token["label"])
            case "silent":
                self._note_silent(token)
            case "name":
                return self._expression(token["name"])
            case "open" if token[0] == "[":
                return _Value("content", self.markup(in_brackets=True))
            case "open":
                values = self._code(until="close")
                self._note_bibliographies(values)
                return _Value("content", _content(values))
            case "block":
                self._skip_comment()
        return None

    def _expression(self, name: str) -> _Value:
        if name == "include":
            path = re.compile(r' *+(\()? *+"([^"\n]*)"(?(1)\)?)').match(self._text, self._at)
            self._at = path.end() if path else self._at
            return _Value("content", f"\n\n{self._included(path[2])}\n\n" if path else "")
        if self._text[self._at : self._at + 1] not in ("(", "["):
            return self._variable(name)
        listing = self._at
        values = self._code(until="close") if self._take("(") else []
        while self._take("["):
            values.append(_Value("content", self.markup(in_brackets=True)))
        if name not in ("yaml", "read"):  # these load data
            self._note_bibliographies(values)
        if name == "bibliography":
            self._note_bibliographies([each for each in values if not each.argument], suffix=r"\w+")
            self._found.cites_all |= bool(re.search(r"\bfull: *true", self._text[listing : self._at]))
        return self._call(name, values)

    def _call(self, name: str, values: list[_Value]) -> _Value:
        named = {value.argument: value.text for value in values if value.kind != "name" and value.text.strip()}
        strings = [value.text for value in values if value.kind == "string" and not value.argument]
        if name in ("document", "with") or name.endswith(".with") or named.keys() & {"abstract", "authors"}:
            self._found.front = {
                part: named[part] for part in ("title", "abstract") if part in named
            } | self._found.front
        match name:
            case "cite":
                self._found.references.update(strings)
            case "label":
                return _Value("string", "".join(strings))
            case "link":
                self._found.links += strings
            case "heading":
                return _Value("content", heading_mark(_content(values).replace("\0", " ")))
            case "title" | "abstract":
                self._found.front.setdefault(name, _content(values))
                return _Value("content", "")
            case "figure":
                return _Value("content", f"\n\n{named.get('caption', '')}\n\n")
            case "footnote":
                return _Value("content", f" {_content(values)} ")
        if not values and name not in _NOT_PROSE:
            return self._variable(name)
        return _Value("content", "" if name in _NOT_PROSE else _content(values))

    def _variable(self, name: str) -> _Value:
        value = self._found.variables.get(name.rpartition(".")[2])  # it may be a module's
        self._found.room -= len(value.text) if value else 0
        return value._replace(kind="content") if value and self._found.room > 0 else _Value("name", "")

    def _note_bibliographies(self, values: list[_Value], suffix: str = "bib|ya?ml") -> None:
        """Templates take the file's name under many names, so any that is passed to anything counts."""
        for value in values:
            if value.kind == "string" and re.search(rf"\w\.(?:{suffix})$", value.text):
                self._found.bibliographies.append(self._found.project.place_of(value.text, self._within[-1]))

    def _included(self, name: str) -> str:
        project = self._found.project
        if file := project.find([project.place_of(name, self._within[-1])]):
            return Scanner(project.include(file, self._within), self._found, (*self._within, file)).markup()
        self._found.missing.append(name)
        return ""

    def _note_silent(self, token: re.Match[str]) -> None:
        """A formula or a listing."""
        if token[0].startswith("$"):
            self._found.code.append(token[0])
        if len(token[0]) > 1 and token[0][-1] != token[0][0]:
            self._report_open(token.start())

    def _report_open(self, position: int) -> None:
        """Typst would refuse the file. Of several things left open, one in the other, one is enough to name."""
        if not self._is_reported:
            self._is_reported = True
            name, line = self._found.project.name_of(self._within[-1]), self._text.count("\n", 0, position) + 1
            text = f"The {self._text[position]} on line {line} of {name} is never closed, so the rest was not read."
            notice("draft_cut_short", text, file=name, line=line)

    def _take(self, character: str) -> bool:
        taken = self._text.startswith(character, self._at)
        self._at += taken
        return taken

    def _skip_comment(self) -> None:
        """Block comments nest."""
        depth = 1
        for mark in re.compile(r"/\*|\*/").finditer(self._text, self._at):
            depth += 1 if mark[0] == "/*" else -1
            if not depth:
                self._at = mark.end()
                return
        self._report_open(self._at - 1)
        self._at = len(self._text)


def _has_sentence(text: str) -> bool:
    return sentence_count(" ".join(text[:_SAMPLE].split())) > 0


def _content(values: list[_Value]) -> str:
    """Content that is passed by position is shown. A string or a named value sets a look, unless it has a sentence."""
    shown = []
    for kind, text, argument in values:
        if kind == "content" and not argument:
            shown.append(text)
        elif argument not in _NOT_BODY and _has_sentence(text):
            shown.append(f"\n\n{text}\n\n")
    return " ".join(filter(None, shown))
