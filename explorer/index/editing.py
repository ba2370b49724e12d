"""The changes that a user makes by hand."""

from __future__ import annotations

from explorer.filters import parse_mark
from explorer.index.arguments import Ids, names_of
from explorer.index.opening import Opening
from explorer.ingest import editing
from explorer.paper import Paper


class Editing(Opening):
    def remove(self, ids: Ids) -> list[Paper]:
        """Remove papers, and return them. If any id is unknown, none is removed."""
        return editing.remove(self.store, names_of(ids))

    def mark(self, ids: Ids, mark: str | None) -> list[Paper]:
        """Remember papers as "liked", "disliked" or "seen", and return them. None or "none" forgets."""
        return editing.set_mark(self.store, names_of(ids), parse_mark(mark))
