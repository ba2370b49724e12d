"""What became of each record."""

from dataclasses import asdict, dataclass, field
from typing import Any

from explorer.notices import Notice
from explorer.paper import Skipped


@dataclass(frozen=True)
class Merge:
    """A record that joined a paper which it had not been part of. `id` is the paper's."""

    id: str
    source: str
    position: int
    reason: str


@dataclass
class AddReport:
    """`added`, `updated`, `unchanged` and the `skipped` records sum to `read`."""

    added: int = 0
    updated: int = 0
    unchanged: int = 0
    skipped: list[Skipped] = field(default_factory=list)
    without_abstract: int = 0
    """Records whose paper is indexed by its title alone."""
    renamed: int = 0
    """New papers whose file gave them the id of a different paper, and that got one of their own."""
    embedded: int = 0
    notices: list[Notice] = field(default_factory=list)
    merged: list[Merge] = field(default_factory=list)

    @property
    def read(self) -> int:
        return self.added + self.updated + self.unchanged + len(self.skipped)

    def to_dict(self) -> dict[str, Any]:
        return {"read": self.read, **asdict(self)}
