"""Keys that say which member a paper is in."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from explorer.vectors.arrays import Keys


@dataclass(frozen=True)
class Numbering:
    """The members' keys are interleaved, so a paper keeps its joint key while any member grows."""

    members: int

    def joint(self, member: int, key: int) -> int:
        return key * self.members + member

    def own(self, key: int) -> tuple[int, int]:
        """The member that has a paper, and the paper's key there."""
        return key % self.members, key // self.members

    def all_joint(self, member: int, keys: Iterable[int]) -> Keys:
        """A negative key, which stands for no paper, stays negative."""
        return _array(keys) * self.members + member

    def share(self, member: int, keys: Iterable[int]) -> Keys:
        """A member's own keys for those of the papers that it has."""
        own, members = np.divmod(_array(keys), self.members)
        share: Keys = own[members == member]
        return share

    def split(self, keys: Iterable[int]) -> Iterator[tuple[int, Keys, Keys]]:
        """For each member that has some of the papers: its number, their positions, and their keys there."""
        own, members = np.divmod(_array(keys), self.members)
        for member in range(self.members):
            if len(rows := np.flatnonzero(members == member)):
                yield member, rows, own[rows]


def _array(keys: Iterable[int]) -> Keys:
    return keys if isinstance(keys, np.ndarray) else np.fromiter(keys, np.int64)
