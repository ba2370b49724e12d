"""The topics of an index: what they are called, what is in them, and how venues and years differ."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, overload

import numpy as np
from numpy.typing import NDArray

from explorer.errors import InvalidArgument, MissingExtra
from explorer.notices import Notice, notice
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.text.markup import fold
from explorer.text.phrases import stem
from explorer.topics.comparison import Comparison, compare
from explorer.topics.grouping import Grouping, group, subgroup
from explorer.vectors.arrays import Keys

if TYPE_CHECKING:
    import pandas as pd

    from explorer.storage.store import Store

Facet = Literal["venue", "year"]

MOST_TOPICS = 500
NO_TOPIC = 0
"""Topics are numbered from 1. This stands for a paper that is not embedded yet."""

_SMALL_SHARE = 0.2


@dataclass(frozen=True)
class Topic:
    """`paper_ids` run from the most typical paper to the least, and `typical` holds the first three papers.
    `venues` and `years` count the papers that have one."""

    id: int
    label: str
    size: int
    paper_ids: tuple[str, ...] = field(repr=False)
    typical: tuple[Paper, ...] = field(repr=False)
    venues: Mapping[str, int] = field(repr=False, hash=False)
    years: Mapping[int, int] = field(repr=False, hash=False)

    def counts(self, by: Facet) -> Mapping[Any, int]:
        if by not in ("venue", "year"):
            raise InvalidArgument(f"Topics are compared by venue or by year, not by {by!r}.")
        return self.venues if by == "venue" else self.years

    def to_dict(self) -> dict[str, Any]:
        """The topic as JSON values."""
        return {
            "id": self.id,
            "label": self.label,
            "size": self.size,
            "paper_ids": list(self.paper_ids),
            "typical": [{"id": paper.id, "title": paper.label} for paper in self.typical],
            "venues": dict(self.venues),
            "years": {str(year): count for year, count in self.years.items()},
        }


class Topics(Sequence[Topic]):
    """Topics, largest first."""

    def __init__(self, topics: Sequence[Topic], grouping: Grouping) -> None:
        self._topics, self._grouping = tuple(topics), grouping
        self.within: dict[int, str] = {}
        """For subtopics, the number and name of each topic that was divided."""
        self.notices: list[Notice] = []

    @overload
    def __getitem__(self, position: int) -> Topic: ...
    @overload
    def __getitem__(self, position: slice) -> Topics: ...
    def __getitem__(self, position: int | slice) -> Topic | Topics:
        if not isinstance(position, slice):
            return self._topics[position]
        part = copy(self)
        part._topics = self._topics[position]
        return part

    def __len__(self) -> int:
        return len(self._topics)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and self._topics == tuple(other)

    def __repr__(self) -> str:
        return f"Topics({list(self._topics)})"

    def of(self, keys: Keys) -> NDArray[np.int64]:
        """The id of each paper's topic, or NO_TOPIC."""
        known, ids = self._grouping.keys, np.full(len(keys), NO_TOPIC)
        found = np.isin(keys, known)
        ids[found] = self._grouping.labels[np.searchsorted(known, np.asarray(keys)[found])] + 1
        return ids

    def totals(self, by: Facet) -> dict[Any, int]:
        """How many papers each venue has, largest first, or each year, in order."""
        totals = sum((Counter(topic.counts(by)) for topic in self), Counter[Any]())
        return dict(sorted(totals.items(), key=lambda item: item[0] if by == "year" else (-item[1], item[0])))

    def shares(self, by: Facet) -> dict[int, dict[Any, float]]:
        """For each topic's id, the fraction of each venue's or year's papers that are in that topic."""
        totals = self.totals(by)
        return {topic.id: {name: topic.counts(by).get(name, 0) / n for name, n in totals.items()} for topic in self}

    def compare(self, by: Facet, between: tuple[str | int, str | int] | None = None) -> Comparison:
        """How two venues or years differ: by default the two largest venues, or the last two years."""
        return compare(self, by, between)

    def to_dataframe(self, *, by: Facet | None = None) -> pd.DataFrame:
        """A row for each topic, with its most typical paper or, given `by`, its share of each venue or year."""
        try:
            import pandas as pd
        except ImportError as error:
            raise MissingExtra("A DataFrame", "notebook") from error
        more = self.shares(by) if by else {topic.id: {"typical": topic.typical[0].label} for topic in self}
        rows = [{"id": topic.id, "label": topic.label, "size": topic.size, **more[topic.id]} for topic in self]
        return pd.DataFrame(rows, columns=None if rows else ["id", "label", "size"])

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: object) -> str:
            return f"<tr>{''.join(f'<{tag} {_LEFT}>{html.escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

        head = row("th", "Topic", "Name", "Papers", "Most typical")
        body = "".join(row("td", topic.id, topic.label, f"{topic.size:,}", topic.typical[0].label) for topic in self)
        # The classes keep MathJax from reading a $ in a title as mathematics.
        return f'<table class="tex2jax_ignore mathjax_ignore"><thead>{head}</thead><tbody>{body}</tbody></table>'


_LEFT = 'style="text-align:left"'


def find_topics(
    store: Store,
    *,
    count: int | None = None,
    within: int | str | None = None,
    among: Keys | None = None,
    progress: Progress = silent,
) -> Topics:
    """Group the embedded papers into `count` topics, by default a number that suits the index's size.

    This becomes the saved grouping, unless `within` names one of its topics to divide instead.
    `among` limits the papers that are counted and listed, not the grouping.
    """
    if count is not None and (not isinstance(count, int | np.integer) or not 1 <= count <= MOST_TOPICS):
        raise InvalidArgument(f"The number of topics must be from 1 to {MOST_TOPICS}, not {count!r}.")
    with store.snapshot():
        if within is None:
            grouping = group(store, int(count or 0), progress)
            if among is not None and 0 < len(among) <= _SMALL_SHARE * len(grouping.keys):
                _note_small_part(len(among), len(grouping.keys))
            return _describe(store, grouping, among)
        saved = group(store, "as before", progress)
        numbers = _numbers_of(saved, within)
        parts = subgroup(store, saved.keys[np.isin(saved.labels + 1, numbers)], int(count or 0), progress)
        topics = _describe(store, parts, among)
        topics.within = {number: str(saved.names[number - 1]) for number in numbers}
        return topics


def _note_small_part(passing: int, total: int) -> None:
    notice(
        "small_part",
        f"These are the topics of all {total:,} papers, counted for the {passing:,} that pass the filters. "
        "A survey divides one subject into subtopics of its own.",
        remedy='For that, call survey("SUBJECT").',
        count=passing,
    )


def current_topics(store: Store, *, within: Keys | None = None, progress: Progress = silent) -> Topics:
    """The grouping that was last asked for, so that a topic's number means the same in every command."""
    with store.snapshot():
        return _describe(store, group(store, "as before", progress), within)


def topic_keys(store: Store, topic: int | str) -> Keys:
    """The papers of a current topic, given by its number or its label. Words select every label that has them all."""
    with store.snapshot():
        grouping = group(store, "as before", store.progress)
    return grouping.keys[np.isin(grouping.labels + 1, _numbers_of(grouping, topic))]


def _numbers_of(grouping: Grouping, topic: int | str) -> list[int]:
    present = {int(label) + 1: str(grouping.names[label]) for label in np.flatnonzero(np.bincount(grouping.labels))}
    text = str(topic).strip().removeprefix("#")
    if text.removeprefix("-").isdecimal():
        chosen = [number for number in present if str(number) == text.lstrip("0")]
    else:
        chosen = [number for number, name in present.items() if name.casefold() == text.casefold()]
        chosen = chosen or [number for number, name in present.items() if set() < _words(text) <= _words(name)]
    if not chosen:
        close = [f"{number} ({name})" for number, name in present.items() if _roots(text) & _roots(name)]
        hint = f"Did you mean {' or '.join(close[:2])}? " if close else ""
        raise InvalidArgument(f"No topic {text[:80]!r} in this index.\n{hint}List them with: paper-explorer topics")
    return chosen


def _words(text: str) -> set[str]:
    return {stem(word).removesuffix("s") for word in fold(text.replace("-", " ").replace(",", " ")).split()}


def _roots(text: str) -> set[str]:
    return {word[:5] for word in _words(text)}


def _describe(store: Store, grouping: Grouping, among: Keys | None) -> Topics:
    order = np.lexsort((-grouping.closeness, grouping.labels))
    if among is not None:
        order = order[np.isin(grouping.keys[order], among)]
    labels, starts = np.unique(grouping.labels[order], return_index=True)
    topics = []
    for label, keys in zip(labels.tolist(), np.split(grouping.keys[order], starts[1:]), strict=False):
        ids, venues, years = zip(*store.db.facets(keys), strict=True)
        topics.append(
            Topic(
                id=label + 1,
                label=str(grouping.names[label]),
                size=len(keys),
                paper_ids=ids,
                typical=tuple(store.db.papers(keys[:3])),
                venues=dict(Counter(filter(None, venues)).most_common()),
                years=dict(sorted(Counter(filter(None, years)).items())),
            )
        )
    return Topics(sorted(topics, key=lambda topic: -topic.size), grouping)
