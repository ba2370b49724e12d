"""The commands that survey a subject, and find its people."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from explorer.cli.commands.find import AsTyped
from explorer.cli.filters import filtered
from explorer.cli.options import IndexNames, Output, open_index, option, read_ids, standard_input
from explorer.cli.output import print_hits, savable
from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap
from explorer.errors import UnknownPaper

if TYPE_CHECKING:
    from explorer.paper import Paper
    from explorer.survey.people import People
    from explorer.survey.results import Survey

_MOST_CHARACTERS = 5_000_000  # over what a query may have, so that the library states the limit
_BARS = " ▁▂▃▄▅▆▇█"
_COLUMN = 7

Text = Annotated[
    list[str] | None,
    typer.Argument(metavar="TEXT", help="A subject, a question or an abstract; - reads standard input."),
]
Like = Annotated[
    list[str] | None,
    typer.Option(metavar="ID...", callback=read_ids, help="Start from these papers, in place of a text."),
]
Offline = Annotated[bool, typer.Option("--offline", help="Never look up an id that is not in the index.")]


@filtered
@savable
def survey(
    text: Text = None,
    like: Like = None,
    offline: Offline = False,
    as_typed: AsTyped = False,
    index: IndexNames = None,
    output: Annotated[
        Literal["table", "html", "markdown", "json", "jsonl", "csv", "bibtex", "ris", "ids"],
        option(
            "--format", "-f", metavar="FORMAT", help="table, html, markdown or json; for just the papers, any other."
        ),
    ] = "table",
    **filters: Any,
) -> None:
    """Show a subject's papers, subtopics, growth, foundations and people.

    For a report with a timeline and a map, add --output report.html
    """
    with _subject(text, like) as subject, open_index(index) as papers:
        found = papers.survey(**subject, offline=offline, as_typed=as_typed, **filters)
    if output == "table":
        show(_survey_lines(found))
    elif output == "json":
        show_json(found.to_dict())
    elif output == "html":
        sys.stdout.write(found.to_html())
    elif output == "markdown":
        sys.stdout.write(found.to_markdown())
    else:
        print_hits(found.papers, Output(output))


@filtered
@savable
def people(
    text: Text = None,
    like: Like = None,
    reviewers: Annotated[
        bool, typer.Option("--reviewers", help="With --like, leave out the papers' authors and their co-authors.")
    ] = False,
    conflict: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Leave out this person too; repeatable.")
    ] = None,
    offline: Offline = False,
    as_typed: AsTyped = False,
    index: IndexNames = None,
    k: Annotated[int, option("-k", min=1, metavar="N", help="How many people.")] = 10,
    output: Annotated[
        Literal["table", "json", "jsonl", "csv", "markdown"],
        option("--format", "-f", metavar="FORMAT", help="table, json, jsonl, csv or markdown."),
    ] = "table",
    **filters: Any,
) -> None:
    """Find who works on a subject, or who could review a paper."""
    with _subject(text, like) as subject, open_index(index) as papers:
        found = papers.people(
            **subject, k=k, reviewers=reviewers, conflict=conflict, offline=offline, as_typed=as_typed, **filters
        )
    if not found:
        notify("Nobody was found.")
    if output == "table":
        show(_people_lines(found))
        return
    if output == "json":
        show_json([person.to_dict() for person in found])
    elif output == "jsonl":
        show(json.dumps(person.to_dict(), ensure_ascii=False) for person in found)
    else:
        sys.stdout.write(found.to_csv() if output == "csv" else found.to_markdown())
    if found and output != "markdown":
        notify(found.CAVEAT)


@contextmanager
def _subject(words: list[str] | None, like: list[str] | None) -> Iterator[dict[str, Any]]:
    """The text or the papers. An option takes one value, so in `--like A B` the second arrives among the words."""
    if not words and not like:
        raise typer.BadParameter("Give a subject, or papers with --like ID.", param_hint="TEXT")
    try:
        if like:
            yield {"like": [*like, *(read_ids(words) or ())]}
        else:
            yield {"text": standard_input(_MOST_CHARACTERS) if words == ["-"] else " ".join(words or ())}
    except UnknownPaper as error:
        if not words:
            raise
        raise typer.BadParameter(f"Give a text or --like, but not both. {error}", param_hint="TEXT") from None


def _survey_lines(found: Survey) -> Iterator[str]:
    yield from (style(line, bold=True) for line in wrap(found.subject, width(), lines=2))
    yield from map(style, wrap(found.summary, width()))
    yield from _growth(found)
    for subtopic in found.subtopics:
        size = style(f" · {counted(subtopic.size)}", dim=True) + (style(" · new", fg="green") if subtopic.new else "")
        yield ""
        yield style(_cut(subtopic.label, width() - 22), bold=True) + size
        # A few papers are all shown, and a large subject still fits the screen.
        yield from _paper_lines(subtopic.papers[: max(2, 10 // len(found.subtopics))])
    for heading, hits in (("Foundations", found.foundations[:5]), ("Surveys", found.surveys[:3])):
        if hits:
            yield ""
            yield style(heading, bold=True, underline=True)
            yield from _paper_lines([hit.paper for hit in hits])
    if found.people:
        names = ", ".join(f"{person.name} ({len(person.papers)})".replace(" ", "\xa0") for person in found.people)
        yield ""
        yield style("People", bold=True, underline=True)
        yield from ("  " + style(line.replace("\xa0", " ")) for line in wrap(names, width() - 2))
        yield from ("  " + style(line, dim=True) for line in wrap(found.people.CAVEAT, width() - 2))


def _growth(found: Survey) -> Iterator[str]:
    """A column for each of the latest years."""
    shares, years = dict(list(found.shares.items())[-(width() - 8) // _COLUMN + 1 :]), found.years
    if not any(shares.values()):
        return
    bars = (_BARS[-int(-8 * share // max(shares.values()))] * 4 for share in shares.values())
    rows = {
        " ": bars if len(shares) > 1 else (),
        "year": shares,
        "papers": (f"{years.get(year, 0):,}" for year in shares),
        "share": (f"{share:.1%}" for share in shares.values()),
    }
    yield ""
    for name, cells in rows.items():
        if line := "".join(f"{cell:>{_COLUMN}}" for cell in cells):
            yield style(f"{name:<6}", dim=True) + style(line, fg="cyan" if name == " " else None)


def _paper_lines(papers: Sequence[Paper], indent: int = 2) -> Iterator[str]:
    """One line a paper. The id is never shortened, since it is there to be copied."""
    for paper in papers:
        year = f" ({paper.year})" if paper.year else ""
        title = _cut(paper.label, max(width() - len(paper.id) - len(year) - 1 - indent, 30))
        yield f"{' ' * indent}{style(title)}{style(year, dim=True)} {style(paper.id, fg='cyan')}"


def _people_lines(found: People) -> Iterator[str]:
    for rank, person in enumerate(found, 1):
        margin = style(f"{rank:>2} {person.score:5.2f}  ", fg="green")
        yield margin + style(person.name, bold=True) + style(f" · {counted(len(person.papers))}", dim=True)
        yield from _paper_lines(person.papers[:3], 4)
    if found:
        yield ""
        yield from (style(line, dim=True) for line in wrap(found.CAVEAT, width()))


def _cut(text: str, columns: int) -> str:
    return "".join(wrap(text, columns, lines=1))
