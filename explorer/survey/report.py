"""A survey as HTML, to send to someone or to show in a notebook. It has no script, and loads nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from explorer.errors import MissingExtra
from explorer.notices import notice
from explorer.paper import Paper
from explorer.survey import charts
from explorer.survey.text_formats import READ_FIRST

if TYPE_CHECKING:
    from explorer.survey.results import Survey


def page(survey: Survey) -> str:
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<title>{escape(survey.subject[:200])} · survey</title>
<style>html {{ color-scheme: light dark; background: light-dark(#fff, #1a1c20); }} body {{ margin: 0; }}</style>
</head>
<body>
<main>{article(survey)}</main>
</body>
</html>
"""


def article(survey: Survey) -> str:
    styles = Path(__file__).with_name("report.css").read_text(encoding="utf-8")
    # The last two classes keep a notebook from reading a $ in a title as mathematics.
    opening = '<article class="paper-survey tex2jax_ignore mathjax_ignore">'
    return "\n".join([f"<style>{styles}</style>", opening, *_sections(survey), "</article>"])


def _sections(survey: Survey) -> Iterator[str]:
    yield f"<h1>{escape(survey.subject)}</h1><p class=lead>{escape(survey.summary)}</p>"
    if not survey.papers:
        return
    yield from _map(survey)
    if survey.shares:
        yield "<h2>Timeline</h2><p class=note>The subject's share of each year's papers, and its number of papers.</p>"
        yield f"<figure>{charts.timeline(survey)}</figure>"
    yield "<h2>Subtopics</h2><p class=note>In each, the papers to read first.</p>"
    for number, subtopic in enumerate(survey.subtopics):
        new = " <span class=new>new</span>" if subtopic.new else ""
        heading = f"<h3><span class=dot></span>{escape(subtopic.label)} <small>{subtopic.size:,}</small>{new}</h3>"
        first, rest = subtopic.papers[:READ_FIRST], subtopic.papers[READ_FIRST:]
        more = f"<details><summary>{len(rest):,} more</summary>{_list(rest)}</details>" if rest else ""
        yield f'<section class="subtopic part{number}">{heading}{_list(first)}{more}</section>'
    if survey.foundations:
        yield "<h2>Foundations</h2><p class=note>What these papers cite more than other papers do.</p>"
        yield _list([hit.paper for hit in survey.foundations], [hit.note for hit in survey.foundations])
    if survey.surveys:
        yield f"<h2>Surveys</h2>{_list([hit.paper for hit in survey.surveys])}"
    if survey.people:
        yield f"<h2>People</h2><p class=note>{survey.people.CAVEAT}</p>"
        for person in survey.people:
            summary = f"<summary><b>{escape(person.name)}</b> <small>{len(person.papers)}</small></summary>"
            yield f"<details class=person>{summary}{_list(person.papers)}</details>"
    yield "<p class='note end'>Made with paper-explorer. It covers only the papers that were in the index.</p>"


def _map(survey: Survey) -> Iterator[str]:
    try:
        drawn = charts.subject_map(survey)
    except MissingExtra as error:
        notice("no_map", f"The report has no map. {error}")
        return
    cited = " A line is a citation, and a larger dot is cited more." if survey.citations else ""
    part = f" These are the {charts.MOST_MAPPED:,} closest." if len(survey.papers) > charts.MOST_MAPPED else ""
    yield f"<h2>Map</h2><p class=note>Each dot is a paper, near those that are like it.{cited}{part}</p>"
    yield f"<figure>{drawn}</figure>"


def _list(papers: Sequence[Paper], notes: Sequence[str] = ()) -> str:
    items = (_item(paper, note) for paper, note in zip(papers, notes or [""] * len(papers), strict=True))
    return f"<ul>{''.join(items)}</ul>"


def _item(paper: Paper, note: str) -> str:
    title = f'<a href="{escape(paper.link)}">{escape(paper.label)}</a>' if paper.link else escape(paper.label)
    authors = ", ".join(paper.authors[:3]) + (" et al." if paper.authors[3:] or paper.has_more_authors else "")
    return f"<li>{title}<small>{escape(' · '.join(filter(None, (authors, paper.published, note))))}</small></li>"
