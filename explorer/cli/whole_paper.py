"""One paper in full, and the records that it is made from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import TYPE_CHECKING

from explorer.cli.options import Output
from explorer.cli.output import print_papers
from explorer.cli.terminal import counted, show, show_json, style, width, wrap

if TYPE_CHECKING:
    from explorer.paper import Paper, Record

_MARGIN = 13


def print_whole(
    papers: Sequence[Paper], records: Sequence[Sequence[Record]] | None, output: Output, *, as_list: bool
) -> None:
    """With the `records` of each paper, a table or JSON has both, and a file format only the records."""
    pairs = list(zip(papers, records or [()] * len(papers), strict=True))
    if output is Output.TABLE:
        for number, (paper, sources) in enumerate(pairs):
            show(["", style("─" * width(), dim=True), ""] if number else [])
            show(chain(whole_paper(paper), *map(_record_lines, sources)))
    elif output is Output.JSON:
        values = [
            paper.to_dict() | ({"records": [each.to_dict() for each in sources]} if records else {})
            for paper, sources in pairs
        ]
        show_json(values if as_list else values[0])
    else:
        print_papers([each.paper for sources in records for each in sources] if records else papers, output)


def print_changed(change: str, papers: Sequence[Paper], output: str) -> None:
    if output == "json":
        show_json([paper.to_dict() for paper in papers])
    else:
        show(f"{style(change)}: {style(paper.id, fg='cyan')} {style(paper.label)}" for paper in papers)


def whole_paper(paper: Paper) -> Iterator[str]:
    columns = width()
    yield from (style(line, bold=True) for line in wrap(paper.title, columns))
    yield from map(style, wrap(_authors(paper), columns))
    if paper.title or paper.authors:
        yield ""
    yield from map(style, wrap(paper.abstract or "(no abstract)", columns))
    yield ""
    yield from _fact_lines(_facts(paper))


def _record_lines(record: Record) -> Iterator[str]:
    paper = record.paper
    yield ""
    origin = f"{record.source}, record {record.position}" if record.source else "a file that an earlier release read"
    yield style(f"From {origin}", bold=True)
    opening = "".join(wrap(paper.abstract, width() - _MARGIN, lines=1))
    facts = {"title": paper.title, "authors": _authors(paper), "abstract": opening, **_facts(paper)}
    yield from _fact_lines(facts)


def _authors(paper: Paper) -> str:
    return ", ".join(paper.authors) + (" et al." if paper.has_more_authors else "")


def _facts(paper: Paper) -> dict[str, str]:
    return {
        "id": paper.id,
        "aliases": ", ".join(paper.aliases),
        "published": f"{paper.venue} {paper.date}".strip(),
        **{field: paper.citation.get(field, "") for field in ("genre", "editor", "volume", "issue")},
        "pages": paper.citation.get("page", "").replace("--", "-"),
        "publisher": paper.citation.get("publisher", ""),
        "url": paper.url,
        "doi": paper.doi,
        "arxiv": paper.arxiv_id,
        "pmid": paper.pmid,
        "keywords": ", ".join(paper.keywords),
        "cites": counted(len(paper.references), "work") if paper.references else "",
        "cited by": "" if paper.citation_count is None else counted(paper.citation_count, "work"),
        "mark": paper.mark or "",
        "collections": ", ".join(paper.collections),
        "note": paper.note,
    }


def _fact_lines(facts: Mapping[str, str]) -> Iterator[str]:
    for name, value in facts.items():
        lines = [line for paragraph in value.splitlines() for line in _wrapped(paragraph)]
        for number, line in enumerate(lines):
            yield style(f"{'' if number else name:<{_MARGIN}}", dim=True) + style(line)


def _wrapped(text: str) -> list[str]:
    return wrap(text, width() - _MARGIN) if " " in text else [text]  # a link stays whole
