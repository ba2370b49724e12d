"""The command that groups an index into topics."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from rich.console import Console
from rich.table import Column, Table
from rich.text import Text

from explorer.cli.filters import filtered
from explorer.cli.options import IndexName, ReportFormat, open_index
from explorer.cli.output import savable
from explorer.cli.reports import mention_pending
from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap

if TYPE_CHECKING:
    from explorer.topics.comparison import Comparison
    from explorer.topics.topics import Topic, Topics

_LONGEST_HEAD = 7


@filtered
@savable
def topics(
    count: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="How many topics; by default, to suit the index's size.")
    ] = None,
    by: Annotated[
        Literal["year", "venue"] | None,
        typer.Option(case_sensitive=False, help="Compare the last two years, or the two largest venues."),
    ] = None,
    between: Annotated[
        tuple[str, str] | None, typer.Option(metavar="A B", help="Compare these two years or venues instead.")
    ] = None,
    within: Annotated[
        str | None, typer.Option(metavar="N", help="Divide this topic into subtopics, and keep the saved grouping.")
    ] = None,
    index: IndexName = None,
    output: ReportFormat = "table",
    **filters: Any,
) -> None:
    """Group an index into named topics, and compare years or venues.

    Other commands take a topic's number or name as --topic.
    """
    with open_index(index) as papers:
        found = papers.topics(count, within=within, **filters)
        mention_pending(papers)
    if not found:
        notify("No papers match.")
    if between and not by:
        by = "year" if all(name.isdecimal() for name in between) else "venue"
    if by and found:
        comparison = found.compare(by, between)
        if len(comparison.totals) == 1:
            notify(f"These papers have only one {by}, so there is nothing to compare it with.")
        if output == "json":
            show_json([row.to_dict() for row in comparison.rows])
        else:
            _print_comparison(found, comparison, by)
    elif output == "json":
        show_json([topic.to_dict() for topic in found])
    else:
        _print_topics(found)


def _print_topics(found: Topics) -> None:
    total, examples = sum(topic.size for topic in found), 3 if len(found) <= 12 else 1
    table = _table([Column(justify="right", no_wrap=True) for _ in range(2)], show_header=False)
    for number, topic in enumerate(found):
        if number and examples > 1:
            table.add_row()
        table.add_row(*_name(found, topic), counted(topic.size), f"{topic.size / total:.1%}")
        for paper in topic.typical[:examples]:
            table.add_row("", _plain(paper.label, "dim"))
    _print(found, table)


def _print_comparison(found: Topics, comparison: Comparison, by: str) -> None:
    first, second, totals = comparison.first, comparison.second, comparison.totals
    # The years before show whether a change is a trend.
    earlier = [year for year in totals if year < min(first, second)][-1:] if by == "year" else []
    shown = list(dict.fromkeys([*earlier, first, second]))
    heads, key = [str(name) for name in shown], []
    if any(len(head) > _LONGEST_HEAD for head in heads):
        heads = list("AB"[: len(shown)])
        key = [f"{head}: {name}" for head, name in zip(heads, shown, strict=True)]
    key.append(f"Each topic's share of a {by}'s papers. The difference is in percentage points.")

    last = "change" if by == "year" else "more at"
    table = _table([Column(_plain(head), justify="right", no_wrap=True) for head in (*heads, last)], show_header=True)
    table.add_row("", "papers", *(f"{totals[name]:,}" for name in shown), style="dim")
    for row in comparison.rows:
        points = round(100 * row.difference, 1)
        difference = f"{points:+.1f}" if by == "year" else f"{heads[-1] if points > 0 else heads[0]} {abs(points):.1f}"
        change = _plain(difference if points else "-", "cyan" if points > 0 else "magenta")
        table.add_row(*_name(found, row.topic), *(f"{row.shares[name]:.1%}" for name in shown), change)
    _print(found, table, key)


def _table(figures: Sequence[Column], *, show_header: bool) -> Table:
    """A topic's number and name come first. The name is cut if the figures need its room."""
    number, name = Column(justify="right", style="green", width=3), Column(ratio=1, no_wrap=True)
    return Table(number, name, *figures, box=None, pad_edge=False, show_header=show_header, width=min(width(), 110))


def _name(found: Topics, topic: Topic) -> tuple[str, Text]:
    """A subtopic's number is not shown, because --topic would take it for a topic's."""
    return "-" if found.within else str(topic.id), _plain(topic.label, "bold")


def _plain(text: str, look: str = "") -> Text:
    """Text that neither Rich nor the terminal will take for a command."""
    return Text(" ".join(style(text).split()), look)


def _print(found: Topics, table: Table, key: Sequence[str] = ()) -> None:
    if found and found.within:
        key = ["Subtopics of " + " and ".join(f"{number} ({label})" for number, label in found.within.items()), *key]
    show(style(line) for text in key for line in wrap(text, width(), lines=2))
    show([""] if key else [])
    if found:
        Console(width=width()).print(table)
