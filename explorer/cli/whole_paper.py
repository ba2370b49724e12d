"""One paper in full, and the records that it is made from."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from explorer.cli.options import Output
from explorer.cli.output import print_papers
from explorer.cli.terminal import counted, show, show_json, style, width, wrap

if TYPE_CHECKING:
    from explorer.paper import Paper, Record

_MARGIN = 13


def print_paper(paper: Paper, output: Output) -> None:
    if output is Output.TABLE:
        show(whole_paper(paper))
    elif output is Output.JSON:
        show_json(paper.to_dict())
    else:
        print_papers([paper], output)


def print_records(paper: Paper, records: Sequence[Record], output: Output) -> None:
    """A table or JSON has the paper and its records. A file format has only the records."""
    if output is Output.TABLE:
        show(whole_paper(paper))
        show(line for record in records for line in _record_lines(record))
    elif output is Output.JSON:
        show_json(paper.to_dict() | {"records": [record.to_dict() for record in records]})
    else:
        print_papers([record.paper for record in records], output)


def print_changed(change: str, papers: Sequence[Paper], output: str) -> None:
    if output == "json":
        show_json([paper.to_dict() for paper in papers])
    else:
        show(f"{style(change)}: {style(paper.id, fg='cyan')} {style(paper.label)}" for paper in papers)


def whole_paper(paper: Paper) -> Iterator[str]:
    columns = width()
    yield from (style(line, bold=True) for line in wrap(paper.title, columns))
    yield from map(style, wrap(", ".join(paper.authors), columns))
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
    facts = {"title": paper.title, "authors": ", ".join(paper.authors), "abstract": opening, **_facts(paper)}
    yield from _fact_lines(facts | {name: str(paper.extra.get(name, "")) for name in ("volume", "issue", "pages")})


def _facts(paper: Paper) -> dict[str, str]:
    return {
        "id": paper.id,
        "aliases": ", ".join(paper.aliases),
        "published": f"{paper.venue} {paper.date}".strip(),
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
