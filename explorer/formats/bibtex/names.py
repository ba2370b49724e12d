"""BibTeX's lists of names, read and written."""

import re
from collections.abc import Sequence

from explorer.formats.bibtex.escaping import escape
from explorer.formats.records.author_lists import split_authors
from explorer.formats.records.names import Name
from explorer.formats.source import Row

TIE = re.compile(r"(?<=[\w.}])~(?=[\w\\{(])")
"""LaTeX's space that does not break."""

_BRACE_OR_AND = re.compile(r"\\.|[{}]|(?<=\s)and(?=\s)", re.IGNORECASE | re.DOTALL)
_NAME_PART = re.compile(r"(?:^|,)\s*+\"?([\w-]++)\s*+=((?:[^,{}]|\{[^{}]*+\}|[{}])*+)")


def split_names(text: str) -> list[str | Row]:
    """The names, which stand between the words "and" outside braces, or else in a list that somebody pasted."""
    names, start, depth = [], 0, 0
    for token in _BRACE_OR_AND.finditer(text := TIE.sub(" ", text)):
        depth = max(0, depth + (token[0] == "{") - (token[0] == "}"))
        if not depth and token[0].lower() == "and":
            names.append(text[start : token.start()].strip())
            start = token.end()
    if not names and not text.lstrip().startswith("{") and "=" not in text and re.search(";|, .* .*,", text):
        return list(split_authors(text))
    return [_name(name) for name in (*names, text[start:].strip()) if name]


def join_names(names: Sequence[Name], is_cut: bool) -> str:
    return " and ".join([*map(_written, names), *["others"] * (is_cut and bool(names))])


def _name(text: str) -> str | Row:
    """BibLaTeX also writes a name as `family=Roosmalen, given=Femke, prefix=van`."""
    parts = {key.lower(): value.strip('" ') for key, value in _NAME_PART.findall(text)} if "=" in text else {}
    if not parts.keys() & {"family", "given"}:
        return text
    return parts | {"non-dropping-particle": parts.get("prefix")}


def _written(name: Name) -> str:
    if not name.given:
        return f"{{{escape(name.family)}}}" if re.search("[ ,;]", name.family) else escape(name.family)
    parts = filter(None, (name.family, name.suffix, name.given))
    return ", ".join(f"{{{escape(part)}}}" if re.search(r"(?i),|\band\b", part) else escape(part) for part in parts)
