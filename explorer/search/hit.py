"""One paper in a ranked list."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar

from explorer.paper import Paper
from explorer.search.why import Why

_Kind = TypeVar("_Kind", bound="Hit")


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
    index: str = field(default="", kw_only=True)
    """The name of the index that the paper is from, when several were searched."""
    query: str = field(default="", kw_only=True)
    """The query that the hit answers, when several were asked."""

    @property
    def group(self) -> str:
        """The heading that the hit belongs under, if any."""
        return self.query

    @property
    def note(self) -> str:
        """One more line about the hit, if any."""
        return " ".join(self.why.reasons)

    def extended(self, kind: type[_Kind], **more: Any) -> _Kind:
        """This hit as a subclass, with that class's own fields. Any other field that is given is replaced."""
        return kind(**{each.name: getattr(self, each.name) for each in fields(Hit)} | more)

    def details(self) -> dict[str, Any]:
        """What the hit adds to its paper, as JSON values."""
        left_out = {"paper", "why", *(name for name in ("index", "query") if not getattr(self, name))}
        values = {each.name: getattr(self, each.name) for each in fields(self) if each.name not in left_out}
        return {name: _plain(value) for name, value in values.items()} | {"why": self.why.to_dict()}

    def to_dict(self) -> dict[str, Any]:
        return self.paper.to_dict() | self.details()


def _plain(value: Any) -> Any:
    if isinstance(value, Paper):
        return {"id": value.id, "title": value.label}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value
