"""The papers that one transaction reads and changes, held in memory so that only their net change is written."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from explorer.identity.blocking import WeakBlockingKey, id_blocking_key
from explorer.identity.naming import distinct_id, natural_id
from explorer.paper import Mark, Paper
from explorer.storage.entry import Entry, Part, Version, paper_of
from explorer.storage.sql.history import Recorder
from explorer.vectors.arrays import Vectors

_MAX_BLOCK_SIZE = 1000
"""Only the latest papers of a block are read, so that 100,000 "Editorial"s do not take quadratic time."""


class Workspace:
    """It also gives out ids. An id never moves: one that a paper answers to is not given to another."""

    def __init__(self, recorder: Recorder) -> None:
        self._recorder, self._db = recorder, recorder.db
        self.before: dict[int, Entry] = {}
        self.after: dict[int, Entry | None] = {}
        self.oversized: set[int] = set()
        """The weak blocking keys that too many papers have. Such a block is not read, and counts as empty."""
        self._blocks: dict[int, Sequence[int]] = {}
        self._owners: dict[str, int] = {}
        self._last_key = self._db.last_key()

    def load(self, keys: Iterable[int]) -> None:
        if unread := set(keys) - self.before.keys():
            for key, entry in self._db.entries(unread).items():
                self.before[key] = entry
                self._claim(key, entry.paper)

    def look_up(self, blocking_keys: Iterable[int]) -> None:
        """Load the stored papers that have these blocking keys, all in one go."""
        if unknown := {each for each in blocking_keys if each not in self._blocks}:
            weak = {each for each in unknown if isinstance(each, WeakBlockingKey)}
            found = self._db.blocks(unknown - weak, most=_MAX_BLOCK_SIZE)
            for blocking_key, keys in self._db.blocks(weak, most=WeakBlockingKey.MAX_BLOCK_SIZE + 1).items():
                if len(keys) > WeakBlockingKey.MAX_BLOCK_SIZE:
                    self.oversized.add(blocking_key)
                else:
                    found[blocking_key] = keys
            self._blocks |= dict.fromkeys(unknown, ()) | found
            self.load(key for keys in found.values() for key in keys)

    def block(self, blocking_key: int) -> Sequence[int]:
        """The papers that had a blocking key when the transaction began."""
        if blocking_key not in self._blocks:
            self.look_up([blocking_key])
        return self._blocks[blocking_key]

    def owner(self, name: str) -> int | None:
        """The paper that has this id or alias."""
        self.block(id_blocking_key(name))
        return self._owners.get(name)

    def is_from_earlier(self, version: Version) -> bool:
        """Whether a record was stored before the change in progress."""
        return version.reading not in (0, self._recorder.readings.get(version.source))

    def put(self, key: int | None, parts: Sequence[Part], mark: Mark | None) -> tuple[int, Paper]:
        """Make a paper of these parts. With no key it is new, and gets the id that its first part came with."""
        first, paper = parts[0], paper_of(parts)
        if key is None:
            key = self._last_key = self._last_key + 1
            first = replace(first, name=self._free_name(first))
        names = dict.fromkeys((*(name for part in parts for name in part.names), *paper.aliases))
        aliases = tuple(name for name in names if name != first.name and self.owner(name) in (None, key))
        if (paper.id, paper.aliases, paper.mark) != (first.name, aliases, mark):
            paper = replace(paper, id=first.name, aliases=aliases, mark=mark)
        self.after[key] = Entry(paper, (first, *parts[1:]))
        self._claim(key, paper)
        return key, paper

    def release(self, key: int, part: Part) -> None:
        """Free the aliases of a part that leaves a paper, so that it can take them along."""
        for name in part.names:
            if self._owners.get(name) == key and name != self.before[key].paper.id:
                del self._owners[name]

    def remove(self, key: int) -> None:
        self.after[key] = None
        for name in (self.before[key].paper.id, *self.before[key].paper.aliases):
            if self._owners.get(name) == key:
                del self._owners[name]

    def write(self, vectors: Mapping[int, Vectors] | None = None) -> list[int]:
        """Returns the keys of the papers whose text is new."""
        return self._recorder.write(self.before, self.after, vectors)

    def _claim(self, key: int, paper: Paper) -> None:
        for name in (paper.id, *paper.aliases):
            self._owners[name] = key

    def _free_name(self, part: Part) -> str:
        record = part.versions[0].paper
        name = part.name or natural_id(record)
        if self.owner(name) is not None:
            name = distinct_id(record)
            # Records can differ in nothing that `distinct_id` reads, such as only in their pages.
            name += f"-{self._last_key}" if self.owner(name) is not None else ""
            while self.owner(name) is not None:
                name += "x"
        return name


def strongest_mark(marks: Iterable[Mark | None]) -> Mark | None:
    """The first of the marks, except that liking or disliking says more than having seen."""
    return min(filter(None, marks), key=lambda mark: mark == "seen", default=None)
