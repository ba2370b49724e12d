"""How two venues or two years differ, topic by topic."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from explorer.errors import InvalidArgument
from explorer.text.markup import fold

if TYPE_CHECKING:
    from explorer.topics.topics import Facet, Topic, Topics


@dataclass(frozen=True)
class Row:
    """`shares` is the fraction of each venue's or year's papers that are in the topic."""

    topic: Topic
    shares: dict[Any, float]
    difference: float

    def to_dict(self) -> dict[str, Any]:
        shares = {str(name): round(share, 5) for name, share in self.shares.items()}
        return self.topic.to_dict() | {"shares": shares, "difference": round(self.difference, 5)}


@dataclass(frozen=True)
class Comparison:
    """A row's difference is its share of `second` less its share of `first`. The largest comes first."""

    first: Any
    second: Any
    totals: dict[Any, int]
    rows: list[Row]


def compare(topics: Topics, by: Facet, between: tuple[str | int, str | int] | None) -> Comparison:
    """Compare two venues or years: by default the two largest venues, or the last two years.

    Shares are compared rather than counts, since in a growing field every topic has more papers each year.
    With only one venue or year, it stands on both sides.
    """
    totals = topics.totals(by)
    if not totals:
        raise InvalidArgument(f"None of these papers has a {by}, so there is nothing to compare.")
    if between is not None and (isinstance(between, str) or len(between) != 2):
        raise InvalidArgument(f"Give exactly two {by}s to compare.")
    pair = [_named(str(name), totals, by) for name in between or ()] or (
        list(totals)[-2:] if by == "year" else list(totals)[:2]
    )
    first, second, shares = pair[0], pair[-1], topics.shares(by)
    rows = [Row(topic, shares[topic.id], shares[topic.id][second] - shares[topic.id][first]) for topic in topics]
    return Comparison(first, second, totals, sorted(rows, key=lambda row: -row.difference))


def _named(text: str, totals: dict[Any, int], by: Facet) -> Any:
    words = fold(text).split()
    found = [name for name in totals if str(name) == text]
    found = found or [name for name in totals if fold(str(name)).split() == words][:1]
    found = found or [name for name in totals if set(words) <= set(fold(str(name)).split())]
    if len(found) != 1:
        options = "; ".join(map(str, sorted(found or totals, key=lambda name: -totals[name])[:6]))
        raise InvalidArgument(
            f"{text!r} names {'more than one' if found else 'no'} {by} of these papers.\nTry: {options}"
        )
    return found[0]
