"""An index at a glance."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from explorer.embedding.model import Model
from explorer.paper import Mark
from explorer.storage import locations
from explorer.storage.sql.schema import FORMAT_VERSION
from explorer.storage.store import Store


@dataclass(frozen=True)
class Info:
    """`venues` is by size and `years` by date; both leave out the papers that have none."""

    path: Path
    model: Model | None
    papers: int
    pending: int
    venues: dict[str, int]
    years: dict[int, int]
    other_indexes: list[str]
    format_version: int = FORMAT_VERSION
    marks: dict[str, int] = field(default_factory=dict)
    collections: dict[str, int] = field(default_factory=dict)
    with_references: int = 0
    """How many papers have a reference list."""
    version: str = ""
    """Changes whenever anything about any paper does."""

    def to_dict(self) -> dict[str, Any]:
        model = dict(vars(self.model)) if self.model else {"name": None}
        return {"name": self.path.name, **vars(self), "path": str(self.path), "model": model.pop("name"), **model}


def describe(store: Store) -> Info:
    db = store.db
    with db.snapshot():
        venues = sorted(db.tally("venue").items(), key=lambda pair: -pair[1])
        return Info(
            path=store.folder,
            model=store.model,
            papers=db.count(),
            pending=db.pending_count(),
            venues={venue: count for venue, count in venues if venue},
            years={year: count for year, count in db.tally("year").items() if year},
            other_indexes=locations.names(without=store.folder),
            format_version=db.format_version(),
            marks={mark: len(db.marked_keys(mark)) for mark in get_args(Mark)},
            collections=db.collections(),
            with_references=db.count_with_references(),
            version=db.version(),
        )
