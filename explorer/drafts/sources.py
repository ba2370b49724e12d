"""What a project's source file is, at a glance: a whole document or a part, how much prose it has, what it includes."""

import re
from dataclasses import dataclass
from pathlib import PurePath

KINDS = {
    **dict.fromkeys((".tex", ".ltx", ".rnw"), "latex"),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd", ".rmarkdown"), "markdown"),
    ".typ": "typst",
}
"""By a file's suffix, in lower case."""

NO_DRAFT = re.compile(
    r"(?i)(?:^|/)(?:\.(?!\./)|~\$|(?:__MACOSX|_extensions|_book|_site|_freeze|renv|node_modules|site-packages|\w+_files)/"
    r"|(?:readme|licen[cs]e|changelog|makefile|contributing|code_of_conduct|todo)\b)"
)
"""Finds the paths of what tools and repositories keep beside a draft."""

_WHOLE = {
    "latex": re.compile(r"\\documentclass\b(?![^\n]{0,300}\{(?:standalone|subfiles)\})"),
    "markdown": re.compile(  # front matter that has a title, and says how the whole is to look
        r"\A\s*+---(?=.{0,5000}?\ntitle *: *[\"']?[^\s\"']).{0,5000}?\n(?:author|abstract|format|output|bibliography)",
        re.DOTALL,
    ),
    "typst": re.compile(r"^#(?:show *:|set (?:document|page)\(|bibliography\()", re.MULTILINE),
}
_COMMENT = {
    "latex": re.compile(r"(?<!\\)%.*"),
    "markdown": re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL),
    "typst": re.compile(r"(?<!:)//.*"),
}
_WORDS = re.compile(r"(?<![\w\\])(?:[^\W\d_]++[,;.]?\s){4,}|[\u3040-\u9fff]{8,}")
_INCLUDED = re.compile(
    r"(?:input|include|subfile|import)[a-zA-Z]{0,20}\*?[ {\"]{1,9}(?:[^{}\s]{0,200}\}\{)?([^{}\s\">]{1,200})"
    rf"|(?<![\w.-])([\w.-]{{1,200}}(?i:{'|'.join(map(re.escape, KINDS))}))\b"
)


@dataclass(frozen=True)
class Source:
    is_whole: bool
    prose: int
    """Characters in runs of plain words, which a preamble or a template has few of."""
    includes: frozenset[str]
    """The names, without folder or suffix, of the files that it seems to include."""


def kind_of(file: PurePath) -> str:
    """Empty for a file that is not a source."""
    return KINDS.get(file.suffix.lower(), "")


def glance_at(file: PurePath, text: str) -> Source:
    kind = kind_of(file)
    text = _COMMENT[kind].sub("", text)
    is_template = "$body$" in text  # pandoc's
    names = {PurePath(command or bare).stem for command, bare in _INCLUDED.findall(text)}
    return Source(
        is_whole=bool(_WHOLE[kind].search(text)) and not is_template,
        prose=0 if is_template else sum(map(len, _WORDS.findall(text))),
        includes=frozenset(names - {file.stem}),
    )
