"""The indexes that one server shows."""

from __future__ import annotations

import shlex
from collections.abc import Sequence
from functools import cached_property

from explorer.errors import InvalidArgument, UnknownIndex
from explorer.index import PaperIndex
from explorer.web.live_map import LiveMap


class Served:
    """Requests name an index by its folder's name, and so can reach no index but these."""

    def __init__(self, indexes: Sequence[PaperIndex]) -> None:
        self.indexes = {index.path.name: index for index in indexes}
        if len(self.indexes) < len({index.path for index in indexes}):
            raise InvalidArgument("Two of these indexes are in folders with the same name. Rename one of them.")
        self._maps = {
            name: LiveMap(index.map(on_top=[other for other in self.indexes.values() if other is not index]))
            for name, index in self.indexes.items()
        }

    def one(self, name: str | None) -> PaperIndex:
        """The index with this name, or else the first."""
        if not name:
            return next(iter(self.indexes.values()))
        if name not in self.indexes:
            raise UnknownIndex(f"This server has no index {name[:200]!r}. It has {', '.join(self.indexes)}.")
        return self.indexes[name]

    def searched(self, name: str | None) -> PaperIndex:
        """The index with this name, or else all of them together."""
        return self.one(name) if name or len(self.indexes) == 1 else self._together

    def map(self, name: str | None) -> LiveMap:
        return self._maps[self.one(name).path.name]

    @property
    def command(self) -> str:
        """The command that serves these indexes, from any folder."""
        return " ".join(["paper-explorer serve", *map(index_option, self.indexes.values())])

    @cached_property
    def _together(self) -> PaperIndex:
        return PaperIndex.open([index.path for index in self.indexes.values()])


def index_option(index: PaperIndex) -> str:
    """The words that name this index in a command."""
    name = index.path.name
    has_name = name in PaperIndex.names() and PaperIndex.locate(name).resolve() == index.path
    return shlex.join(["-i", name if has_name else str(index.path)])
