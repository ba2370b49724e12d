"""One paper in a ranked list."""

from dataclasses import dataclass, field, fields
from typing import Any

from explorer.paper import Paper
from explorer.search.why import Why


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


def _plain(value: Any) -> Any:
    if isinstance(value, Paper):
        return {"id": value.id, "title": value.label}
    if isinstance(value, tuple):
        return [_plain(each) for each in value]
    return round(value, 6) if isinstance(value, float) else value
