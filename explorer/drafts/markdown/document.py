"""A Markdown draft: its prose by section, and the keys that it cites as pandoc does."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.token import Token

from explorer.drafts.bibliography import csl_entries
from explorer.drafts.citations import links_in, possible_keys
from explorer.drafts.draft import Draft
from explorer.drafts.latex.document import cite_keys, without_commands
from explorer.drafts.markdown.parts import Parts
from explorer.drafts.markdown.settings import project_settings, strings_in
from explorer.drafts.outline import Block, outline
from explorer.drafts.project import Project
from explorer.drafts.text_kinds import ABSTRACT, REFERENCES, looks_like, sentence_count

# Fences and tags around a block, and a footnote's label. Without them the content is Markdown like the rest.
_WRAPPER = re.compile(
    r"(?m)^ *+:{3,}.*|^ {0,3}(?:\[\^[^\[\]\s]++\]|\(ref:[\w-]++\)):? "
    r"|</?(?:div|details|summary|p|center|section|aside|blockquote|figure|figcaption)\b[^<>]*>"
)
# Quarto and pandoc-crossref write @fig-one and @fig:one.
_CROSS_REFERENCE = r"(?i:(?:fig|sec|tbl|eq|thm|lst)[-:]|(?:lem|cor|prp|cnj|def|exm|exr|sol|rem|tip|nte|wrn|imp|cau)-)"
_PANDOC = re.compile(
    rf" ?\{{(?:[-#.=]|cite)[^{{}}]*\}}|\[\^[\w-]+\]:?| ?@{_CROSS_REFERENCE}[\w-]+| ?@ref\([\w:-]*\)|\$\$[^$]*\$\$"
    r"|\{\{<[^{}]*>\}\}"
)
# Punctuation is part of a key only between letters.
_KEY = re.compile(rf"(?<![\w/.\\])@(?!{_CROSS_REFERENCE})(?:\{{([^{{}}]+)\}}|(\w+(?:[-:.#$%&+?<>~/]\w+)*))")
_BRACKETED = re.compile(r"\s?\[[^\[\]@]{0,200}@[^\[\]]{0,1000}\]")
_INLINE_NOTE = re.compile(r"\^\[([^\[\]]*+(?:\[[^\[\]]*+\][^\[\]]*+)*+)\]")
_LONG_ASIDE = 12  # words in a citation's brackets, beyond which they are prose


def read_markdown(source: str, project: Project) -> Draft:
    parts, shared, within = Parts(project), project_settings(project), (project.main,)
    settings = parts.settings
    if shared.chapters and "title" in shared.fields:  # a book's title is not that of its preface
        settings.fields["title"] = shared.fields["title"]
    body = parts.body(source, within)
    for name in shared.chapters:
        if file := project.find([name]):
            body += parts.file(file, within)
        else:
            parts.missing.append(project.name_of(name))
    fields = shared.fields | settings.fields
    title = _text(parts.body(_title(fields), within))
    abstract = parts.body("\n\n".join(strings_in(fields.get("abstract"))), within)
    project.report_missing(parts.missing)

    blocks = list(_blocks(body))
    if not title and blocks and blocks[0].level == 1 and sum(block.level == 1 for block in blocks) == 1:
        title = blocks.pop(0).text
    if summary := [block for block in _blocks(abstract) if block.kind == "prose"]:
        blocks = [Block("Abstract", "heading"), *summary, Block("", "heading"), *blocks]

    nocite = " ".join(strings_in(fields.get("nocite")))
    citing = "\n".join([abstract, nocite, body])
    keys = {braced or bare for braced, bare in _KEY.findall(citing)} | cite_keys(citing) | parts.keys
    bibliographies = tuple(dict.fromkeys(settings.bibliographies + shared.bibliographies))
    listed = fields.pop("references", None)
    items = [item for item in listed if isinstance(item, dict)] if isinstance(listed, list) else []
    settings_text = "\n".join(set(settings.texts + shared.texts) - set(strings_in(listed)))
    return replace(
        outline(title, blocks),
        keys=frozenset(keys) if (keys or bibliographies or items) and "@*" not in nocite and "*" not in keys else None,
        possible_keys=possible_keys(f"{citing}\n{settings_text}", "\n".join(parts.code)),
        bibliographies=bibliographies,
        entries=csl_entries(items, "the draft's front matter"),
        links=links_in(body),
        files=tuple(project.included),
    )


def _title(fields: dict[str, object]) -> str:
    """A draft with a title page of its own may keep its title among the parameters."""
    title = " ".join(strings_in(fields.get("title")))
    parameters = fields.get("params")
    if isinstance(parameters, dict) and (not title or "params" in title):
        return " ".join(strings_in(parameters.get("title")))
    return title


def _blocks(markdown: str) -> Iterator[Block]:
    """Fenced code is gone already. HTML and indented text are read, since pandoc finds prose in both."""
    parser = MarkdownIt("commonmark").enable("table").disable(["fence", "html_block"])
    tokens = parser.parse(_INLINE_NOTE.sub(r" \1 ", _WRAPPER.sub("\n", markdown)))
    for before, token in pairwise([Token("", "", 0), *tokens]):
        text = _prose(" ".join(token.content.split()) if token.type == "code_block" else _words(token))
        if token.type == "code_block" or before.tag in ("td", "th"):
            yield from [Block(text)] if sentence_count(text) else []
        elif before.type == "heading_open":
            yield Block(text, "heading", int(before.tag[1]))
        elif text:
            yield Block(text, "heading" if looks_like(text, REFERENCES, ABSTRACT) else "prose")


def _text(markdown: str) -> str:
    return _prose(" ".join(map(_words, MarkdownIt("commonmark").parseInline(markdown.strip())))).strip()


def _words(token: Token) -> str:
    if token.type in ("inline", "image"):
        return "".join(map(_words, token.children or ()))
    return token.content if token.type in ("text", "code_inline") else " " * token.type.endswith("break")


def _prose(text: str) -> str:
    def aside(brackets: re.Match[str]) -> str:
        words = [word for word in brackets[0].split() if word.isalpha()]
        return f" {brackets[0].strip('[] ')}" if len(words) > _LONG_ASIDE else ""

    text = _KEY.sub("", _BRACKETED.sub(aside, _PANDOC.sub("", text)))
    return without_commands(text) if "\\" in text else text
