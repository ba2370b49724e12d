"""A reading list, ready to paste."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TextIO
from urllib.parse import quote

from explorer.formats.controls import CONTROL
from explorer.formats.source import Entry
from explorer.paper import Paper


def write(entries: Iterable[Entry], out: TextIO) -> None:
    """One list item a paper, with its notes below it, and a heading wherever the query or the group changes."""
    headings: dict[str, str] = {}
    gap = ""
    for paper, details in entries:
        for name, level in (("query", "#"), ("group", "##")):
            if details.get(name) and details[name] != headings.get(name):
                headings = {"query": headings.get("query", ""), name: details[name]}
                out.write(f"{gap}{level} {escape(str(details[name]))}\n\n")
                gap = ""
        out.writelines(f"{line}\n" for line in _item(paper, details))
        gap = "\n"


def _item(paper: Paper, details: Mapping[str, Any]) -> Iterator[str]:
    title, link = escape(paper.label), quote(paper.link, safe="/:?=&#%+,;@~")
    authors = ", ".join(paper.authors[:3]) + (" et al" if len(paper.authors) > 3 or paper.has_more_authors else "")
    facts = (authors, paper.published, details.get("index") and f"from {details['index']}")
    opening = f"- [{title}]({link})" if link else f"- **{title}**"
    yield opening + "".join(f" · {escape(fact)}" for fact in facts if fact)
    if details.get("hit_note"):
        yield f"  - {escape(str(details['hit_note']))}"
    if paper.collections:
        yield f"  - Collections: {escape(', '.join(paper.collections))}"
    yield from (f"  > {escape(line)}".rstrip() for line in paper.note.splitlines())


def escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$~|]|^[#+-]|&(?=#?\w+;)", r"\\\g<0>", " ".join(CONTROL.sub(" ", text).split()))
