"""What a ranked call returns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from explorer.paper import Paper
from explorer.search.why import Why

if TYPE_CHECKING:
    from pandas import DataFrame


@dataclass(frozen=True)
class Hit:
    """`score` orders this list only. `similarity` is the cosine to the query, and None while a paper awaits its vector.

    A job with more to say subclasses this: its fields join the JSON, and `group` and `note` are shown to people.
    """

    paper: Paper
    rank: int
    score: float
    similarity: float | None
    why: Why = field(repr=False, compare=False)

    @property
    def group(self) -> str:
        """The heading that the hit belongs under, if any."""
        return ""

    @property
    def note(self) -> str:
        """One more line about the hit, if any."""
        return ""

    def details(self) -> dict[str, Any]:
        """What the hit adds to its paper, as JSON values."""
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in ("paper", "why")}
        return {name: _plain(value) for name, value in values.items()} | {"why": self.why.to_dict()}

    def to_dict(self) -> dict[str, Any]:
        return self.paper.to_dict() | self.details()


class Hits(list[Hit]):
    """A list of hits, best first, that shows as a table in a notebook."""

    def __init__(
        self, hits: Iterable[Hit] = (), *, nothing_close: bool = False, taken_keys: Iterable[str] = ()
    ) -> None:
        super().__init__(hits)
        self.nothing_close = nothing_close
        """Whether even the best hit is far from the query, by this index's own standards."""
        self.taken_keys = frozenset(taken_keys)
        """The user's own cite keys, which BibTeX written from these hits must not repeat."""

    def to_dataframe(self) -> DataFrame:
        from explorer.search.display import to_dataframe

        return to_dataframe([hit.to_dict() for hit in self], first=("rank", "similarity", "score"))

    def __repr__(self) -> str:
        lines = (f"{hit.rank:>3}  {hit.similarity or 0:.2f}  {hit.paper.id}  {hit.paper.label}" for hit in self)
        return "\n".join(lines) or "[]"

    def _repr_html_(self) -> str:
        from explorer.search.display import hits_html

        return hits_html(self)


def _plain(value: Any) -> Any:
    if isinstance(value, Paper):
        return {"id": value.id, "title": value.label}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value
