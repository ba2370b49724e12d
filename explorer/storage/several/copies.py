"""Which papers are in more than one member. Found only for the papers in hand, so opening costs nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from explorer.identity.comparing import compare
from explorer.paper import Paper
from explorer.storage.several.keys import Numbering
from explorer.storage.sql.database import Database
from explorer.storage.sql.sqlite import EACH, listed

_LARGEST_BLOCK = 50  # or ten thousand papers called "Editorial" would each be compared with all


class Copies:
    """For one state of the members. Copies are papers that `add` would have merged."""

    def __init__(self, members: Sequence[Database]) -> None:
        self._members, self._numbering = members, Numbering(len(members))
        self._known: dict[int, tuple[int, ...]] = {}

    def of(self, keys: Iterable[int]) -> dict[int, tuple[int, ...]]:
        """For each paper, the joint keys of its copies in the other members."""
        wanted = [int(key) for key in keys]
        if new := set(wanted) - self._known.keys():
            suspects = self._in_the_same_blocks(new)
            papers = self._papers({*suspects, *(other for others in suspects.values() for other in others)})
            for key in new:
                others = sorted(suspects.get(key, ()))
                self._known[key] = tuple(each for each in others if _same(papers[key], papers[each]))
        return {key: self._known[key] for key in wanted}

    def _in_the_same_blocks(self, keys: Iterable[int]) -> dict[int, set[int]]:
        suspects: dict[int, set[int]] = defaultdict(set)
        for member, _, own in self._numbering.split(keys):
            blocking_keys = self._members[member].rows(f"SELECT clue, key FROM clues WHERE key IN {EACH}", listed(own))
            for other, db in enumerate(self._members):
                blocks = {} if other == member else _blocks(db, {blocking_key for blocking_key, _ in blocking_keys})
                for blocking_key, key in blocking_keys:
                    if blocking_key in blocks:
                        found = self._numbering.all_joint(other, blocks[blocking_key]).tolist()
                        suspects[self._numbering.joint(member, key)].update(found)
        return suspects

    def _papers(self, keys: Iterable[int]) -> dict[int, Paper]:
        return {
            self._numbering.joint(member, key): paper
            for member, _, own in self._numbering.split(keys)
            for key, paper in self._members[member].papers_by_key(own).items()
        }


def _blocks(db: Database, blocking_keys: Iterable[int]) -> dict[int, list[int]]:
    blocks = defaultdict(list)
    for blocking_key, key in db.rows(f"SELECT clue, key FROM clues WHERE clue IN {EACH}", listed(blocking_keys)):
        blocks[blocking_key].append(key)
    return {blocking_key: keys for blocking_key, keys in blocks.items() if len(keys) <= _LARGEST_BLOCK}


def _same(one: Paper, other: Paper) -> bool:
    return one == other or compare(one, other).kind == "same"
