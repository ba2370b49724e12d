"""The command that groups an index into topics."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from explorer.cli.filters import filtered
from explorer.cli.options import IndexName, ReportFormat, open_index
from explorer.cli.reports import mention_pending
from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap

if TYPE_CHECKING:
    from explorer.topics.comparison import Comparison
    from explorer.topics.topics import Topic, Topics

_LONGEST_HEAD = 7


@filtered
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
            show(chain(_heading(found), _comparison_table(found, comparison, by)))
    elif output == "json":
        show_json([topic.to_dict() for topic in found])
    else:
        show(chain(_heading(found), _topic_list(found)))


def _cell(text: str, columns: int) -> str:
    """The text cut or padded to a width on screen."""
    from rich.cells import cell_len, set_cell_size

    text = style(" ".join(text.split()))
    return set_cell_size(
        text if cell_len(text) <= columns else set_cell_size(text, columns - 1).rstrip() + "…", columns
    )


def _heading(found: Topics) -> Iterator[str]:
    if found and found.within:
        divided = " and ".join(f"{number} ({label})" for number, label in found.within.items())
        yield from wrap(f"Subtopics of {divided}", width())
        yield ""


def _number(found: Topics, topic: Topic) -> str:
    """A subtopic's number is not shown, because --topic would take it for a topic's."""
    return style("  -  " if found.within else f"{topic.id:>3}  ", fg="green")


def _topic_list(found: Topics) -> Iterator[str]:
    total, examples = sum(topic.size for topic in found), 3 if len(found) <= 12 else 1
    for number, topic in enumerate(found):
        if number and examples > 1:
            yield ""
        size = f"{counted(topic.size)} {topic.size / total:6.1%}"
        label = _cell(topic.label, min(width(), 80) - len(size) - 6)
        yield _number(found, topic) + style(label, bold=True) + f" {size}"
        for paper in topic.typical[:examples]:
            yield "     " + style(_cell(paper.label, width() - 5).rstrip(), dim=True)


def _comparison_table(found: Topics, comparison: Comparison, by: str) -> Iterator[str]:
    first, second, totals = comparison.first, comparison.second, comparison.totals
    # The years before show whether a change is a trend.
    earlier = [year for year in totals if year < min(first, second)][-1:] if by == "year" else []
    shown = list(dict.fromkeys([*earlier, first, second]))
    heads = [str(name) for name in shown]
    if any(len(head) > _LONGEST_HEAD for head in heads):
        heads = list("AB"[: len(shown)])
        yield from (style(_cell(f"{head}: {name}", width()).rstrip()) for head, name in zip(heads, shown, strict=True))
    last = "change" if by == "year" else "more at"
    yield from wrap(f"Each topic's share of a {by}'s papers. The difference is in percentage points.", width())
    yield ""

    sizes = [f"{totals[name]:,}" for name in shown]
    column = 1 + max(map(len, [*heads, *sizes, "100.0%"]))
    tail = 8 if by == "year" else column + 6
    room = min(width() - 5 - column * len(shown) - tail, 50)

    def columns(cells: list[str]) -> str:
        return "".join(f"{cell:>{column}}" for cell in cells)

    yield style(f"{'':<{5 + room}}{columns(heads)}{last:>{tail}}", bold=True)
    yield style(f"     {_cell('papers', room)}{columns(sizes)}", dim=True)
    for row in comparison.rows:
        points = round(100 * row.difference, 1)
        difference = f"{points:+.1f}" if by == "year" else f"{heads[-1] if points > 0 else heads[0]} {abs(points):4.1f}"
        yield (
            _number(found, row.topic)
            + style(_cell(row.topic.label, room), bold=True)
            + columns([f"{row.shares[name]:.1%}" for name in shown])
            + style(f"{difference if points else '-':>{tail}}", fg="cyan" if points > 0 else "magenta")
        )
