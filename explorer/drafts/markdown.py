"""A Markdown or Quarto draft, with pandoc's front matter and citations, and the files that it includes."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from explorer.drafts.bibliography import csl_entries, load_yaml
from explorer.drafts.draft import ABSTRACT, REFERENCES, Draft, links_in, outline
from explorer.drafts.latex.document import cite_keys, without_citations
from explorer.drafts.project import Project
from explorer.errors import UnreadableFile

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:|#)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# Fences and tags around a block. Without them its content is Markdown like the rest.
_WRAPPER = re.compile(r"(?m)^:{3,}.*|</?(?:div|details|summary|p|center|section|blockquote|figure|figcaption)\b[^<>]*>")
# Quarto and pandoc-crossref write @fig-one and @fig:one.
_CROSS_REFERENCE = r"(?i:(?:fig|sec|tbl|eq|thm|lst)[-:]|(?:lem|cor|prp|cnj|def|exm|exr|sol|rem|tip|nte|wrn|imp|cau)-)"
_PANDOC = re.compile(
    rf" ?\{{[-#.][^{{}}]*\}}|\[\^[\w-]+\]:?| ?@{_CROSS_REFERENCE}[\w-]+|\$\$[^$]*\$\$|\{{\{{<[^{{}}]*>\}}\}}"
)
# Punctuation is part of a key only between letters.
_KEY = re.compile(rf"(?<![\w/.\\])@(?!{_CROSS_REFERENCE})(?:\{{([^{{}}]+)\}}|(\w+(?:[-:.#$%&+?<>~/]\w+)*))")
# Quarto's shortcode, and R Markdown's child document.
_INCLUDE = re.compile(
    r"(?<!\{)\{\{< *include +[\"']?([^{}\n\"']{1,300}?)[\"']? *>\}\}"
    r"|^```+ *\{r\b[^{}\n]{0,200}\bchild *= *[\"']([^\"'\n]+)[\"'][^{}\n]*\}\s*```+",
    re.MULTILINE,
)
_BRACKETED = re.compile(r"\s?\[[^\[\]@]{0,200}@[^\[\]]{0,1000}\]")


def read_markdown(source: str, project: Project) -> Draft:
    parts = _Parts(project)
    body = _WRAPPER.sub("\n", parts.body(source, (project.main,)))
    project.report_missing(parts.missing)
    fields = parts.fields
    tokens = MarkdownIt("commonmark").enable("table").parse(body)
    blocks = [(before.tag, _words(token)) for before, token in pairwise(tokens) if token.children]

    title = _text(fields.get("title"))
    if not title and blocks and blocks[0][0] == "h1" and [tag for tag, _ in blocks].count("h1") == 1:
        title = blocks.pop(0)[1]
    section, paragraphs = "", [("Abstract", _text(fields.get("abstract")))]
    for tag, text in blocks:
        if re.fullmatch(r"h\d", tag) or REFERENCES.fullmatch(text) or ABSTRACT.fullmatch(text):
            section = _prose(text)
        elif tag not in ("td", "th"):
            paragraphs.append((section, text))

    nocite = _text(fields.get("nocite"))
    citing = " ".join([paragraphs[0][1], nocite, *(text for _, text in blocks)])
    keys = {braced or bare for braced, bare in _KEY.findall(citing)} | cite_keys(citing)
    bibliographies = tuple(dict.fromkeys([*parts.bibliographies, *_shared_bibliographies(project)]))
    listed = fields.get("references")
    items = [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
    return replace(
        outline(title, ((section, _prose(text)) for section, text in paragraphs)),
        keys=frozenset(keys) if (keys or bibliographies or items) and "@*" not in nocite else None,
        bibliographies=bibliographies,
        entries=csl_entries(items, "the draft's front matter"),
        links=links_in(body),
    )


class _Parts:
    """Puts included files in place, and gathers the front matter of them all. The main file's comes first."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.fields: dict[str, object] = {}
        self.bibliographies: list[Path] = []
        self.missing: list[str] = []

    def body(self, source: str, within: tuple[Path, ...]) -> str:
        def include(match: re.Match[str]) -> str:
            name, project = match[1] or match[2], self._project
            # Quarto takes every name as relative to the main file. R Markdown starts from the file that has it.
            if file := project.find(project.place_of(name, beside) for beside in (project.main, within[-1])):
                return f"\n{self.body(project.include(file, within), (*within, file))}\n"
            self.missing.append(name)
            return ""

        if front := _FRONT_MATTER.match(source):
            fields = load_yaml(front[1])
            if fields is None:
                raise UnreadableFile(
                    "The draft's front matter is not valid YAML. A title that has a colon in it needs quotes."
                )
            self.fields = {**fields, **self.fields}
            self.bibliographies += _bibliographies(fields, self._project.main, self._project)
        return _INCLUDE.sub(include, _COMMENT.sub("", source[front.end() if front else 0 :]))


def _shared_bibliographies(project: Project) -> Iterator[Path]:
    """Those that a Quarto project names for all of its documents, or for those in one folder."""
    folders = project.main.parent, project.root
    for name in ("_metadata.yml", "_quarto.yml", "_quarto.yaml"):
        if settings := project.find(folder / name for folder in folders):
            yield from _bibliographies(load_yaml(project.text(settings)) or {}, settings, project)


def _bibliographies(fields: Mapping[str, object], beside: Path, project: Project) -> Iterator[Path]:
    named = fields.get("bibliography")
    for name in named if isinstance(named, list) else [named]:
        if name and isinstance(name, str):
            yield project.find([beside.parent / name, project.place_of(name, beside)]) or beside.parent / name


def _text(value: object) -> str:
    return " ".join(item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str))


def _words(token: Token) -> str:
    if token.type in ("inline", "image"):
        return "".join(map(_words, token.children or ()))
    if token.type == "code_inline":
        return token.content.replace("@", "")  # a decorator is no citation
    return token.content if token.type == "text" else " " * token.type.endswith("break")


def _prose(text: str) -> str:
    return without_citations(_KEY.sub("", _BRACKETED.sub("", _PANDOC.sub("", text))))
