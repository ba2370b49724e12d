"""The indexes that one server shows."""

import shlex
from collections.abc import Sequence

from explorer.errors import UnknownIndex
from explorer.index import PaperIndex
from explorer.web.live_map import LiveMap


class Served:
    """Requests name an index by the name that its hits carry, and so can reach no index but these."""

    def __init__(self, indexes: Sequence[PaperIndex]) -> None:
        paths = [index.path for index in indexes]
        self.indexes = dict(zip(PaperIndex.labels(paths), indexes, strict=True))
        self._together = PaperIndex.open(paths) if len(paths) > 1 else indexes[0]
        self._maps = {
            name: LiveMap(index.map(on_top=[other for other in self.indexes.values() if other is not index]))
            for name, index in self.indexes.items()
        }

    def name(self, name: str | None) -> str:
        """The name that a request gave, or else the first index's."""
        if name and name not in self.indexes:
            raise UnknownIndex(f"This server has no index {name[:200]!r}. It has {', '.join(self.indexes)}.")
        return name or next(iter(self.indexes))

    def one(self, name: str | None) -> PaperIndex:
        return self.indexes[self.name(name)]

    def searched(self, name: str | None) -> PaperIndex:
        """The index with this name, or else all of them together."""
        return self.one(name) if name else self._together

    def map(self, name: str | None) -> LiveMap:
        return self._maps[self.name(name)]

    @property
    def command(self) -> str:
        """The command that serves these indexes, from any folder."""
        return " ".join(["paper-explorer serve", *map(index_option, self.indexes.values())])


def index_option(index: PaperIndex) -> str:
    """The words that name this index in a command."""
    name = index.path.name
    has_name = name in PaperIndex.names() and PaperIndex.locate(name).resolve() == index.path
    return shlex.join(["-i", name if has_name else str(index.path)])
