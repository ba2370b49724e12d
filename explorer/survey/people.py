"""The people who work on a subject, or could review a paper. Each close paper votes for its authors."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from html import escape
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from explorer.errors import MissingExtra
from explorer.notices import Notice, notice
from explorer.paper import Paper
from explorer.storage.searchable import DatabaseReader
from explorer.survey.names import Name, authors_by_paper, linked_by_coauthors, may_be_same, name_of, names_of

if TYPE_CHECKING:
    from pandas import DataFrame

_YEARLY_DECAY = 0.75
_OLD = 8  # years, after which a paper loses no more
_SLIGHT = 0.03  # of a person's best paper's weight: a paper that adds less is not listed


@dataclass(frozen=True)
class Person:
    """`papers` are those that earned the score, the closest first."""

    name: str
    score: float
    papers: tuple[Paper, ...] = field(repr=False)

    @property
    def paper_ids(self) -> list[str]:
        return [paper.id for paper in self.papers]

    def to_dict(self) -> dict[str, Any]:
        return {"name": self.name, "score": round(self.score, 6), "paper_ids": self.paper_ids}


class People(list[Person]):
    """A list of people, best first, that shows as a table in a notebook."""

    CAVEAT = "A name is only a name: two people may share one, and one person may have several."

    def __init__(self, people: Iterable[Person] = ()) -> None:
        super().__init__(people)
        self.notices: list[Notice] = []

    def to_dataframe(self) -> DataFrame:
        rows = [person.to_dict() | {"closest_paper": person.papers[0].label} for person in self]
        return data_frame(rows, ["name", "score", "paper_ids", "closest_paper"])

    def to_csv(self) -> str:
        from explorer.survey.text_formats import people_csv

        return people_csv(self)

    def to_markdown(self) -> str:
        from explorer.survey.text_formats import people_markdown

        return people_markdown(self)

    def _repr_html_(self) -> str:
        def row(tag: str, *cells: object) -> str:
            return "<tr>" + "".join(f'<{tag} style="text-align:left">{escape(str(c))}</{tag}>' for c in cells) + "</tr>"

        rows = (row("td", each.name, f"{each.score:.2f}", len(each.papers), each.papers[0].label) for each in self)
        table = f"<thead>{row('th', 'Name', 'Score', 'Papers', 'The closest')}</thead><tbody>{''.join(rows)}</tbody>"
        # The classes keep MathJax from reading a $ in a title as mathematics.
        return f'<table class="tex2jax_ignore mathjax_ignore">{table}</table><p>{self.CAVEAT}</p>'


def data_frame(rows: Sequence[Mapping[str, Any]], columns: Sequence[str]) -> DataFrame:
    try:
        import pandas
    except ImportError:
        raise MissingExtra("A DataFrame", "notebook") from None
    return pandas.DataFrame(list(rows), columns=list(columns))


class Conflicts:
    """The people to leave out. Any name that could be theirs is left out too, which is the safer mistake."""

    def __init__(self, db: DatabaseReader, *, named: Iterable[str] = (), reviewed: Iterable[Paper] = ()) -> None:
        """`reviewed` are papers whose authors are left out, with all those authors' co-authors."""
        names: set[Name] = set()
        for written in named:
            names.add(name := name_of(written))
            if not (name and authors_by_paper(db, name, any_spelling=True)):
                text = f"No author in this index is called {written[:80]!r}, so that conflict leaves nobody out."
                notice("unknown_conflict", text, name=written)
        for paper in reviewed:
            if not (authors := names_of(paper.authors)):
                text = f"{paper.id or paper.label} names no authors, so they and their co-authors cannot be left out."
                notice("no_authors", text, remedy="Name them with conflict=.", id=paper.id)
            for author in authors:
                names.update([author], *authors_by_paper(db, author, any_spelling=True).values())
        self._by_word: dict[str, list[Name]] = defaultdict(list)
        for name in filter(None, names):
            for word in {name[0], name[-1]}:
                self._by_word[word].append(name)

    def __contains__(self, name: Name) -> bool:
        return any(may_be_same(name, other) for other in self._by_word.get(name[-1], ()))


def evidence_of_interest(papers: Sequence[Paper]) -> NDArray[np.float64]:
    """How much each paper says of what one of its authors works on now: less if it is old, or has many authors."""
    years = [paper.year for paper in papers if paper.year] or [0]
    usual, latest = np.quantile(years, [0.5, 0.9])  # not the very latest, which may be a typing error
    ages = np.clip([latest - (paper.year or usual) for paper in papers], 0, _OLD)
    evidence: NDArray[np.float64] = _YEARLY_DECAY**ages / np.sqrt([max(len(paper.authors), 1) for paper in papers])
    return evidence


def rank_people(
    db: DatabaseReader, papers: Mapping[int, Paper], weights: Mapping[int, float], k: int, without: Conflicts | None
) -> People:
    """The k people with the most weight of papers."""
    votes: dict[Name, dict[int, float]] = defaultdict(dict)
    spellings: dict[Name, Counter[str]] = defaultdict(Counter)
    for key in sorted(papers, key=lambda key: (-weights[key], key)):
        for name, written in names_of(papers[key].authors).items():
            votes[name][key] = weights[key]
            spellings[name][written] += 1

    people: list[Person] = []
    for name in sorted(votes, key=lambda name: -sum(votes[name].values())):
        # Telling namesakes apart only lowers a score, so nobody further down can catch up.
        if len(people) == k and sum(votes[name].values()) <= people[-1].score:
            break
        if without is None or name not in without:
            own = _of_one_person(db, name, votes[name])
            listed = tuple(papers[key] for key in own if own[key] >= _SLIGHT * max(own.values()))
            people.append(Person(spellings[name].most_common(1)[0][0], sum(own.values()), listed))
            people = sorted(people, key=lambda person: -person.score)[:k]
    return People(people)


def _of_one_person(db: DatabaseReader, name: Name, votes: dict[int, float]) -> dict[int, float]:
    """A name's votes, heaviest first, with those discounted that may be for a namesake.

    The group of papers with the most votes counts in full. The more groups the name has in the index, the likelier it
    is that another group is another person.
    """
    if len(votes) == 1:
        return votes
    groups = linked_by_coauthors(name, authors_by_paper(db, name))
    best = max(groups, key=lambda keys: sum(votes.get(key, 0) for key in keys))
    own = {key: weight if key in best else weight / len(groups) for key, weight in votes.items()}
    return dict(sorted(own.items(), key=lambda item: -item[1]))
