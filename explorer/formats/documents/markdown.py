"""A reading list, ready to paste."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, TextIO
from urllib.parse import quote

from explorer.paper import Paper


def write(entries: Iterable[tuple[Paper, Mapping[str, Any]]], out: TextIO) -> None:
    """One list item a paper, with its `note` below it, and a heading wherever its `group` changes."""
    group, started = None, False
    for paper, details in entries:
        if details.get("group") not in (None, "", group):
            group = details["group"]
            out.write(("\n" if started else "") + f"## {_escape(str(group))}\n\n")
        started = True
        title, link = _escape(paper.label), _link(paper)
        authors = ", ".join(paper.authors[:3]) + (" et al" if len(paper.authors) > 3 else "")
        facts = [fact for fact in (authors, paper.published) if fact]
        out.write(f"- [{title}]({link})" if link else f"- **{title}**")
        out.write("".join(f" · {_escape(fact)}" for fact in facts) + "\n")
        if details.get("note"):
            out.write(f"  - {_escape(str(details['note']))}\n")


def _link(paper: Paper) -> str:
    links = (
        paper.url.startswith(("https://", "http://")) and paper.url,
        paper.doi and f"https://doi.org/{paper.doi}",
        paper.arxiv_id and f"https://arxiv.org/abs/{paper.arxiv_id}",
        paper.pmid and f"https://pubmed.ncbi.nlm.nih.gov/{paper.pmid}/",
        paper.openreview_id and f"https://openreview.net/forum?id={paper.openreview_id}",
    )
    return quote(next((link for link in links if link), ""), safe="/:?=&#%+,;@~")


def _escape(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>$~|]|^[#+-]|&(?=#?\w+;)", r"\\\g<0>", " ".join(text.split()))
