"""The indexes that one server shows."""

import shlex
import threading
from collections.abc import Sequence

from explorer.errors import InvalidArgument, UnknownIndex
from explorer.index import PaperIndex
from explorer.web.jobs import Jobs
from explorer.web.live_map import LiveMap

SAMPLES = "seeds"


class Served:
    """The indexes that the server was started with, and those of the user's that were opened since.

    Requests name an index by the name that its hits carry, and never by a path.
    """

    def __init__(self, indexes: Sequence[PaperIndex], *, named: bool = True) -> None:
        """`named` is false if the user named no index. The samples then stand in, until the default one is made."""
        paths = [index.path for index in indexes]
        first, *libraries = indexes
        self.indexes = dict(zip(PaperIndex.labels(paths), indexes, strict=True))
        self.jobs = Jobs()
        self._given, self._named = list(self.indexes), named
        self._together = PaperIndex.open(paths) if libraries else None
        self._maps = {
            name: LiveMap(index.map(on_top=libraries if index is first else ())) for name, index in self.indexes.items()
        }
        self._opening = threading.Lock()
        # Where papers go that are added from the samples' page. It is not on disk until then.
        self._own = PaperIndex(PaperIndex.locate())
        self._chose_samples = SAMPLES in self._given and (named or self._own.path == first.path)

    def open(self, name: str, *, create: bool = False) -> None:
        """Serve another of the user's named indexes."""
        if name in self.indexes:
            return
        if set(name) & set("/\\") or not name:
            raise InvalidArgument("Give the index a plain name, with no slash.")
        if not create and name not in PaperIndex.names():
            raise UnknownIndex(f"You have no index {name[:200]!r}.")
        self._include(name, PaperIndex.open(name, create=create))

    def name(self, name: str | None) -> str:
        """The name that a request gave, or else the first index's."""
        if name and name not in self.indexes:
            raise UnknownIndex(f"This server has no index {name[:200]!r}. It has {', '.join(self.indexes)}.")
        return name or self.in_place_of(self._given[0]) or self._given[0]

    def is_samples(self, name: str) -> bool:
        """Whether this index is the sample papers, shown for want of the user's own."""
        return name == SAMPLES and not self._chose_samples

    def in_place_of(self, name: str) -> str | None:
        """For the samples: the user's own index, once there is one."""
        if not (self.is_samples(name) and self._own.exists):
            return None
        self._include(self._own.path.name, self._own)
        return self._own.path.name

    def one(self, name: str | None) -> PaperIndex:
        return self.indexes[self.name(name)]

    def searched(self, name: str | None) -> PaperIndex:
        """The index with this name, or else all that the server was started with."""
        return self.one(name) if name or self._together is None else self._together

    def changed(self, name: str | None) -> PaperIndex:
        if not name and self._together is not None:
            raise InvalidArgument(f"A change is made to one index. Give `index`: {' or '.join(self._given)}.")
        return self.one(name)

    def added_to(self, name: str | None) -> tuple[str, PaperIndex]:
        """Where papers go, and its name. They never join the samples."""
        index, name = self.changed(name), self.name(name)
        return (self._own.path.name, self._own) if self.is_samples(name) else (name, index)

    def libraries_of(self, name: str) -> list[str]:
        """The indexes that are drawn on this one's map."""
        return self._given[1:] if name == self._given[0] else []

    def map(self, name: str | None) -> LiveMap:
        return self._maps[self.name(name)]

    @property
    def command(self) -> str:
        """The command that starts this server again, from any folder."""
        options = [index_option(self.indexes[name]) for name in self._given if self._named]
        return " ".join(["paper-explorer serve", *options])

    def _include(self, name: str, index: PaperIndex) -> None:
        with self._opening:
            if name not in self.indexes:
                self._maps[name] = LiveMap(index.map())
                self.indexes = self.indexes | {name: index}  # a new dict, since other threads iterate over the old


def index_option(index: PaperIndex) -> str:
    """The words that name this index in a command."""
    name = index.path.name
    has_name = name in PaperIndex.names() and PaperIndex.locate(name).resolve() == index.path
    return shlex.join(["-i", name if has_name else str(index.path)])
