"""The members' databases, as far as ranking and listing read them."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import chain
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from explorer.identity.identifiers import public_ids
from explorer.paper import Mark, Paper
from explorer.storage.several.copies import Copies
from explorer.storage.several.keys import Numbering
from explorer.storage.sql.database import Database, chunks
from explorer.vectors.arrays import Keys, Vectors

Value = TypeVar("Value")


class SeveralDatabases:
    """A `DatabaseReader`. Each method means what `Database`'s of that name does, in joint keys."""

    def __init__(self, members: Sequence[Database]) -> None:
        self.members, self.numbering = members, Numbering(len(members))
        self._copies = "", Copies(members)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        with ExitStack() as stack:
            for db in self.members:
                stack.enter_context(db.snapshot())
            yield

    def setting(self, name: str) -> Any:
        return next((value for db in self.members if (value := db.setting(name)) is not None), None)

    def state(self) -> str:
        return " ".join(db.state() for db in self.members)

    def version(self) -> str:
        return " ".join(db.version() for db in self.members)

    def copies(self) -> Copies:
        """Call this inside a snapshot. What has been found is remembered until a member changes."""
        state, copies = self._copies
        if state != (current := self.state()):
            self._copies = _, copies = current, Copies(self.members)
        return copies

    # Which papers there are

    def count(self) -> int:
        """Copies included."""
        return sum(db.count() for db in self.members)

    def foreign_vector_count(self) -> int:
        return sum(db.foreign_vector_count() for db in self.members)

    def last_key(self) -> int:
        return max(self.numbering.joint(member, db.last_key()) for member, db in enumerate(self.members))

    def keys(self) -> Keys:
        return self._from_all(Database.keys)

    def embedded_keys(self) -> Keys:
        return self._from_all(Database.embedded_keys)

    def marked_keys(self, mark: Mark) -> Keys:
        return self._from_all(lambda db: db.marked_keys(mark))

    def collections(self) -> dict[str, int]:
        return dict(sum((Counter(db.collections()) for db in self.members), Counter()))

    def keys_in_collections(self, names: Collection[str]) -> Keys:
        return self._from_all(lambda db: db.keys_in_collections(names))

    def keys_with(self, blocking_keys: Collection[int], *, most: int = 50) -> list[int]:
        """One copy of each paper, so that a name which fits both copies is not ambiguous."""
        return self.without_copies(self._from_all(lambda db: db.keys_with(blocking_keys, most=most)))

    def authors_with(self, groups: Sequence[Sequence[str]], most: int) -> dict[int, list[str]]:
        return self._joined(db.authors_with(groups, most) for db in self.members)

    def ids_near(self, name: str) -> list[str]:
        return list(dict.fromkeys(chain.from_iterable(db.ids_near(name) for db in self.members)))

    def tally(self, column: Literal["venue", "year"]) -> dict[Any, int]:
        """Copies included."""
        return dict(sum((Counter(db.tally(column)) for db in self.members), Counter()))

    def without_copies(self, keys: Keys) -> list[int]:
        """The first copy of each paper, member by member and in the order of adding."""
        kept: dict[int, None] = {}
        with self.snapshot():
            copies = self.copies()
            for chunk in chunks(np.array(sorted(keys.tolist(), key=self.numbering.own), np.int64), 2000):
                for key, others in copies.of(chunk).items():
                    if kept.keys().isdisjoint(others):
                        kept[key] = None
        return list(kept)

    def with_copies(self, keys: Iterable[int]) -> dict[int, tuple[int, ...]]:
        """Each paper's own key, and then its copies'."""
        with self.snapshot():
            return {key: (key, *others) for key, others in self.copies().of(keys).items()}

    # What they hold

    def papers_by_key(self, keys: Iterable[int]) -> dict[int, Paper]:
        """A paper with no mark of its own has that of its first copy that has one."""
        with self.snapshot():
            papers = self._by_key(keys, Database.papers_by_key)
            if not any(db.value("SELECT 1 FROM papers WHERE mark IS NOT NULL") for db in self.members):
                return papers
            copies = self.copies().of(key for key, paper in papers.items() if not paper.mark)
            others = self._by_key(chain.from_iterable(copies.values()), Database.papers_by_key)
        for key, keys_of_copies in copies.items():
            if mark := next(filter(None, (others[each].mark for each in keys_of_copies)), None):
                papers[key] = replace(papers[key], mark=mark)
        return papers

    def texts(self, keys: Iterable[int]) -> dict[int, tuple[str, str]]:
        return self._by_key(keys, Database.texts)

    def other_titles(self, keys: Iterable[int]) -> dict[int, list[str]]:
        return self._by_key(keys, Database.other_titles)

    def facets(self, keys: Keys) -> list[tuple[str, str, int | None]]:
        found = self._by_key(keys, lambda db, own: dict(zip(own.tolist(), db.facets(own), strict=True)))
        return [found[key] for key in keys.tolist()]

    def papers(self, keys: Keys | Sequence[int]) -> list[Paper]:
        found = self.papers_by_key(keys)
        return [found[int(key)] for key in keys]

    def stream(self, keys: Keys) -> Iterator[tuple[int, Paper]]:
        """A paper that is in two members comes once."""
        for chunk in chunks(np.array(self.without_copies(keys), np.int64), 2000):
            papers = self.papers_by_key(chunk)
            yield from ((key, papers[key]) for key in chunk.tolist() if key in papers)

    def vectors(self, keys: Keys | Sequence[int]) -> Vectors:
        vectors = np.zeros((len(keys), (self.setting("model") or {"dimension": 0})["dimension"]), np.float32)
        for member, rows, own in self.numbering.split(keys):
            if (found := self.members[member].vectors(own)).size:  # a new index has no model, and so no dimension
                vectors[rows] = found
        return vectors

    # Citations, which cross from one member to another

    def has_references(self) -> bool:
        return any(db.has_references() for db in self.members)

    def count_with_references(self) -> int:
        """Copies included."""
        return sum(db.count_with_references() for db in self.members)

    def references_of(self, keys: Iterable[int]) -> dict[int, list[int | str]]:
        """A paper has the lists of all its copies, and cites every copy of a work, since a filter may pass only one."""
        citing = self.with_copies(keys)
        lists: dict[int, list[int | str]] = {}
        for member, _, own in self.numbering.split(set(chain.from_iterable(citing.values()))):
            for key, works in self.members[member].references_of(own).items():
                joint = [work if isinstance(work, str) else self.numbering.joint(member, work) for work in works]
                lists[self.numbering.joint(member, key)] = joint
        names = {work for works in lists.values() for work in works if isinstance(work, str)}
        elsewhere = {
            name: self.numbering.joint(member, key)
            for member, db in enumerate(self.members)
            for name, key in db.resolve_references(names).items()
        }
        lists = {key: [elsewhere.get(work, work) for work in works] for key, works in lists.items()}  # type: ignore[arg-type]
        cited = self.with_copies({work for works in lists.values() for work in works if isinstance(work, int)})
        joined = {key: [work for copy in copies for work in lists.get(copy, ())] for key, copies in citing.items()}
        return {
            key: list(
                dict.fromkeys(each for work in works for each in (cited[work] if isinstance(work, int) else [work]))
            )
            for key, works in joined.items()
            if works
        }

    def keys_cited_by(self, key: int) -> Keys:
        cited = [work for work in self.references_of([key]).get(key, []) if isinstance(work, int)]
        return np.array(sorted(cited), np.int64)

    def keys_citing_name(self, name: str) -> Keys:
        return self._from_all(lambda db: db.keys_citing_name(name))

    def keys_citing(self, key: int) -> Keys:
        copies = self.papers_by_key(self.with_copies([key])[key])
        names = {name for paper in copies.values() for name in (paper.id, *paper.aliases, *public_ids(paper))}
        return np.setdiff1d(np.concatenate([self.keys_citing_name(name) for name in names]), list(copies))

    def citers_of(self, keys: Iterable[int], most: int = 200) -> dict[int, list[int]]:
        return {int(key): self.without_copies(self.keys_citing(int(key))[-most:]) for key in keys}

    def times_cited(self, keys: Iterable[int]) -> NDArray[np.int64]:
        """A citing paper that is in two members counts twice."""
        wanted = [int(key) for key in keys]
        copies = self.with_copies(wanted)
        names = self._by_key(
            chain.from_iterable(copies.values()),
            lambda db, own: dict(zip(own.tolist(), db.citable_as(own), strict=True)),
        )
        groups = [[name for copy in copies[key] for name in names[copy]] for key in wanted]
        counts: NDArray[np.int64] = np.sum([db.count_citing(groups) for db in self.members], axis=0)
        return counts

    def _from_all(self, read: Callable[[Database], Iterable[int]]) -> Keys:
        each = [self.numbering.all_joint(member, read(db)) for member, db in enumerate(self.members)]
        return np.sort(np.concatenate(each))

    def _by_key(self, keys: Iterable[int], read: Callable[[Database, Keys], Mapping[int, Value]]) -> dict[int, Value]:
        shares = {member: own for member, _, own in self.numbering.split(keys)}
        return self._joined(
            read(db, shares[member]) if member in shares else {} for member, db in enumerate(self.members)
        )

    def _joined(self, answers: Iterable[Mapping[int, Value]]) -> dict[int, Value]:
        return {
            self.numbering.joint(member, key): value
            for member, answer in enumerate(answers)
            for key, value in answer.items()
        }
