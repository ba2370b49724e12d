"""A survey as a Markdown reading list, and people as Markdown or CSV."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from explorer.formats.documents import markdown
from explorer.formats.documents.markdown import escape
from explorer.formats.tables.csv_writer import safe_cell
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.survey.people import People
    from explorer.survey.results import Survey

READ_FIRST = 3
"""How many papers of each subtopic are put forward."""


def reading_list(survey: Survey) -> str:
    return "\n\n".join(_blocks(survey)) + "\n"


def people_markdown(people: People) -> str:
    sections = (f"## {escape(person.name)}\n\n{_items(person.papers)}" for person in people)
    return "\n\n".join([people.CAVEAT, *sections]) + "\n"


def people_csv(people: People) -> str:
    out = io.StringIO()
    rows = ((safe_cell(each.name), round(each.score, 6), safe_cell("; ".join(each.paper_ids))) for each in people)
    csv.writer(out).writerows([("name", "score", "paper_ids"), *rows])
    return out.getvalue()


def _blocks(survey: Survey) -> Iterator[str]:
    yield f"# {escape(survey.subject)}"
    yield escape(survey.summary)
    if shares := survey.shares:
        years = survey.years
        rows = (f"| {year} | {years.get(year, 0):,} | {share:.1%} |" for year, share in shares.items())
        yield "\n".join(["| Year | Papers | Share of that year's papers |", "|---|--:|--:|", *rows])
    for heading, hits in (("Foundations", survey.foundations), ("Surveys", survey.surveys)):
        if hits:
            yield f"## {heading}"
            yield _items([hit.paper for hit in hits], [hit.note for hit in hits])
    for subtopic in survey.subtopics:
        yield f"## {escape(subtopic.label)} ({subtopic.size:,}{', new' if subtopic.new else ''})"
        if rest := subtopic.papers[READ_FIRST:]:
            yield from ("Read first:", _items(subtopic.papers[:READ_FIRST]), "Then:", _items(rest))
        else:
            yield _items(subtopic.papers)
    if survey.people:
        yield "## People"
        yield "\n".join(f"- {escape(person.name)} ({len(person.papers)})" for person in survey.people)
        yield survey.people.CAVEAT


def _items(papers: Sequence[Paper], notes: Sequence[str] = ()) -> str:
    public = (replace(paper, note="", collections=()) for paper in papers)
    out = io.StringIO()
    markdown.write(zip(public, ({"hit_note": note} for note in notes or [""] * len(papers)), strict=True), out)
    return out.getvalue().rstrip()
