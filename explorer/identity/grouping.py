"""Clustering many records into papers, with the same result in any order."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import combinations, groupby, pairwise, product
from typing import TypeVar

from explorer.identity.blocking import WeakBlockingKey, blocking_keys_of
from explorer.identity.comparing import Verdict, judge
from explorer.identity.description import Description, is_preprint
from explorer.identity.pairs import Pair
from explorer.identity.titles import read_title, title_letters
from explorer.paper import Paper

BY_HAND = "merged by hand"

_MAX_BLOCK_SIZE = 16  # a larger block is divided by the next of these, before each record is compared with each
_SUB_BLOCKING_KEYS: tuple[Callable[[Description], Hashable], ...] = (
    lambda each: (title_letters(each.title.text), each.people[0][-1] if each.people else "", each.paper.year),
    lambda each: (each.place.volume, each.place.page, each.paper.doi),
    lambda each: each.facts,
)


@dataclass(frozen=True)
class Group:
    """The positions of one paper's records and, where there are several, why each of them belongs."""

    members: tuple[int, ...]
    reasons: dict[int, str]


def group(
    records: Sequence[Paper],
    *,
    together: Iterable[Collection[int]] = (),
    apart: Iterable[Collection[int]] = (),
    oversized: Collection[int] = (),
) -> list[Group]:
    """Every record is in one group. Groups come in the order of their first records.

    No group holds two records with evidence against each other, and a record that fits two different papers equally
    well joins neither. The user's decisions come first: each set of positions in `together` ends in one group, and no
    two of a set in `apart` do. `oversized` has the weak blocking keys that too many other records share.
    """
    clustering = _Clustering(records, oversized)
    for number, positions in enumerate(apart):
        for position in positions:
            clustering.papers[position].splits.add(number)
    for positions in together:
        for first, second in pairwise(positions):
            clustering.join(first, second, BY_HAND)
    clustering.join_matches()
    reasons = clustering.reasons
    papers = (tuple(sorted(paper.members)) for paper in dict.fromkeys(clustering.papers))
    return [Group(members, {each: reasons[each] for each in members if each in reasons}) for members in papers]


def doubtful_pairs(papers: Sequence[Paper]) -> list[tuple[int, int, str]]:
    """The positions of papers that may be one, with the evidence. That includes a match that `group` held back."""
    clustering = _Clustering(papers)
    verdicts = ((first, second, clustering.verdict(first, second)) for first, second in sorted(clustering.candidates()))
    return [(first, second, each.reason) for first, second, each in verdicts if each.kind != "different"]


@dataclass(eq=False)
class _Paper:
    """Records that are one paper so far, by the rules or by the user's word."""

    members: list[int]
    splits: set[int] = field(default_factory=set)
    """The sets in `apart` that it has a record of."""


@dataclass(eq=False)
class _Cluster:
    """Records of one paper that do not contradict each other. Only a merge by hand gives a paper several clusters."""

    members: list[int]
    representatives: dict[Hashable, int] = field(default_factory=dict)
    """One member for each different set of facts, so that a thousand copies cost no more to check than one."""


_Set = TypeVar("_Set", _Paper, _Cluster)


class _Clustering:
    def __init__(self, records: Sequence[Paper], oversized: Collection[int] = ()) -> None:
        self._records, self._oversized = records, oversized
        blurbs = _blurbs(records)
        self._described = [Description(paper, has_blurb=paper.abstract in blurbs) for paper in records]
        self._verdicts: dict[tuple[int, int], Verdict] = {}
        self._content = cache(self._content_of)
        self._clusters = [_Cluster([position]) for position in range(len(records))]
        self.papers = [_Paper([position]) for position in range(len(records))]
        self.reasons: dict[int, str] = {}

    def verdict(self, first: int, second: int) -> Verdict:
        key = (first, second) if first < second else (second, first)
        if key not in self._verdicts:
            self._verdicts[key] = judge(Pair(self._described[first], self._described[second]))
        return self._verdicts[key]

    def candidates(self) -> set[tuple[int, int]]:
        sharing = defaultdict(list)
        for position, paper in enumerate(self._records):
            for key in blocking_keys_of(paper):
                sharing[key].append(position)
        blocks = {
            tuple(positions)
            for key, positions in sharing.items()
            if len(positions) > 1
            and key not in self._oversized
            and not (isinstance(key, WeakBlockingKey) and len(positions) > WeakBlockingKey.MAX_BLOCK_SIZE)
        }
        return {pair for block in blocks for pair in self._pairs_in(block, _SUB_BLOCKING_KEYS)}

    def join_matches(self) -> None:
        """The best attested matches first. Among equals the records' content decides, never their positions."""
        matches = [pair for pair in self.candidates() if self.verdict(*pair).kind == "same"]
        matches.sort(key=lambda pair: (-self.verdict(*pair).strength, sorted(map(self._content, pair))))
        undecided: list[tuple[int, int]] = []
        for _, equals in groupby(matches, key=lambda pair: self.verdict(*pair).strength):
            possible = [pair for pair in (*undecided, *equals) if self._can_join(*pair)]
            ambiguous = self._ambiguous(possible)
            undecided = [pair for pair in possible if pair in ambiguous]
            for pair in possible:
                if pair not in ambiguous and self._can_join(*pair):
                    self.join(*pair, self.verdict(*pair).reason)

    def join(self, first: int, second: int, reason: str) -> None:
        if self._can_join(first, second):
            sides = [self._representatives(self._clusters[each]) for each in (first, second)]
            fewer, more = sorted(sides, key=len)
            for facts, position in fewer.items():
                more[facts] = min(position, more.get(facts, position), key=self._content)
            _unite(self._clusters, first, second).representatives = more
        splits = self.papers[first].splits | self.papers[second].splits
        _unite(self.papers, first, second).splits = splits
        self.reasons.setdefault(first, reason)
        self.reasons.setdefault(second, reason)

    def _ambiguous(self, matches: list[tuple[int, int]]) -> set[tuple[int, int]]:
        """The matches in which one side fits a third paper too, which the other side cannot join."""
        fits: dict[_Cluster, set[_Cluster]] = defaultdict(set)
        for first, second in matches:
            fits[self._clusters[first]].add(self._clusters[second])
            fits[self._clusters[second]].add(self._clusters[first])

        def has_rival(one: _Cluster, other: _Cluster) -> bool:
            return any(self._conflict(other, third) for third in fits[one] if third is not other)

        sides = {pair: (self._clusters[pair[0]], self._clusters[pair[1]]) for pair in matches}
        return {pair for pair, (one, other) in sides.items() if has_rival(one, other) or has_rival(other, one)}

    def _can_join(self, first: int, second: int) -> bool:
        ours, theirs = self._clusters[first], self._clusters[second]
        return ours is not theirs and not self._conflict(ours, theirs)

    def _conflict(self, ours: _Cluster, theirs: _Cluster) -> bool:
        paper, other_paper = self.papers[ours.members[0]], self.papers[theirs.members[0]]
        if paper is not other_paper and not paper.splits.isdisjoint(other_paper.splits):
            return True
        pairs = product(self._representatives(ours).values(), self._representatives(theirs).values())
        return any(self.verdict(*pair).against for pair in pairs)

    def _representatives(self, cluster: _Cluster) -> dict[Hashable, int]:
        if not cluster.representatives:
            cluster.representatives[self._described[cluster.members[0]].facts] = cluster.members[0]
        return cluster.representatives

    def _pairs_in(
        self, block: Sequence[int], sub_keys: Sequence[Callable[[Description], Hashable]]
    ) -> Iterator[tuple[int, int]]:
        """All pairs of a few records. Of many, only those that share a sub-key too, to keep time linear."""
        if len(block) <= _MAX_BLOCK_SIZE:
            yield from combinations(block, 2)
            return
        for first, second in pairwise(sorted(block, key=self._content)):
            if not sub_keys or "" != self._records[first].id == self._records[second].id:
                yield min(first, second), max(first, second)
        if sub_keys:
            parts = defaultdict(list)
            for position in block:
                parts[sub_keys[0](self._described[position])].append(position)
            for part in parts.values():
                yield from self._pairs_in(part, sub_keys[1:])

    def _content_of(self, position: int) -> tuple[str, str, str]:
        paper = self._records[position]
        return paper.id, paper.title, repr(paper)


def _unite(sets: list[_Set], first: int, second: int) -> _Set:
    """`sets` has the set of each position. Move the smaller of two into the larger."""
    small, large = sorted((sets[first], sets[second]), key=lambda each: len(each.members))
    if small is not large:
        large.members += small.members
        for position in small.members:
            sets[position] = large
    return large


def _blurbs(records: Sequence[Paper]) -> set[str]:
    """An abstract under three or more titles is a book's blurb or a publisher's notice, and joins no records."""
    sharing = defaultdict(list)
    for paper in records:
        if paper.abstract and paper.title:
            sharing[paper.abstract].append(paper)
    return {
        abstract
        for abstract, papers in sharing.items()
        if len(papers) > 2
        and len({paper.id or paper.title for paper in papers}) > 2
        and len({title_letters(read_title(paper.title).text) for paper in papers if not is_preprint(paper)}) > 2
    }
