"""A Markdown draft, with pandoc's front matter and citations."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token

from explorer.drafts.draft import ABSTRACT, REFERENCES, Draft, links_in, outline
from explorer.drafts.tex import cite_keys, without_citations
from explorer.errors import UnreadableFile

_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n(?=[\w-]+:|#)(.*?)\n(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_COMMENT = re.compile(r"<!--(?:(?!<!--).)*?-->", re.DOTALL)
# Fences and tags around a block. Without them its content is Markdown like the rest.
_WRAPPER = re.compile(r"(?m)^:{3,}.*|</?(?:div|details|summary|p|center|section|blockquote|figure|figcaption)\b[^<>]*>")
_PANDOC = re.compile(r" ?\{[-#.][^{}]*\}|\[\^[\w-]+\]:?| ?@(?:fig|sec|tbl|eq|thm|lst)[-:][\w-]+|\$\$[^$]*\$\$")
# Punctuation is part of a key only between letters. Quarto and pandoc-crossref write @fig-one and @fig:one.
_KEY = re.compile(r"(?<![\w/.\\])@(?!(?:fig|sec|tbl|eq|thm|lst)[-:])(?:\{([^{}]+)\}|(\w+(?:[-:.#$%&+?<>~/]\w+)*))")
_BRACKETED = re.compile(r"\s?\[[^\[\]@]{0,200}@[^\[\]]{0,1000}\]")


def read_markdown(source: str, path: Path | None) -> Draft:
    front = _FRONT_MATTER.match(source)
    fields = _fields(front[1]) if front else {}
    body = _WRAPPER.sub("\n", _COMMENT.sub("", source[front.end() if front else 0 :]))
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
    named = fields.get("bibliography")
    names = [name for name in (named if isinstance(named, list) else [named]) if name and isinstance(name, str)]
    return replace(
        outline(title, ((section, _prose(text)) for section, text in paragraphs)),
        keys=frozenset(keys) if (keys or names) and "@*" not in nocite else None,
        bibliographies=tuple(path.parent / name for name in names) if path else (),
        links=links_in(body),
    )


def _fields(front_matter: str) -> Mapping[str, object]:
    try:
        fields = yaml.load(front_matter, yaml.BaseLoader)  # builds nothing but strings, lists and mappings
    except (yaml.YAMLError, RecursionError, ValueError):
        raise UnreadableFile(
            "The draft's front matter is not valid YAML. A title that has a colon in it needs quotes."
        ) from None
    return fields if isinstance(fields, dict) else {}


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
