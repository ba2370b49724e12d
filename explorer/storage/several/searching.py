"""The members' FAISS and tantivy indexes, searched as one."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from explorer.storage.derived.dense import DenseIndex
from explorer.storage.derived.keyword import KeywordIndex, idf_of
from explorer.storage.several.keys import Numbering
from explorer.storage.sql.selection import Selection
from explorer.vectors.arrays import Keys, Scores, Vectors

_REMEMBERED_TERMS = 50_000


@dataclass(frozen=True, eq=False)
class JointSelection(Selection):
    """A selection in joint keys, with the share that each member made of it."""

    shares: Sequence[Selection]


def _share(among: Selection | None, member: int) -> Selection | None:
    return among.shares[member] if isinstance(among, JointSelection) else among


class SeveralDense:
    def __init__(self, members: Mapping[int, DenseIndex], numbering: Numbering) -> None:
        self._members, self._numbering = members, numbering

    def search(
        self, queries: Vectors, k: int, *, among: Selection | None = None, exact: bool = False, quick: bool = False
    ) -> tuple[Keys, Scores]:
        found = {
            member: index.search(queries, k, among=_share(among, member), exact=exact, quick=quick)
            for member, index in self._members.items()
        }
        keys = np.hstack([self._numbering.all_joint(member, keys) for member, (keys, _) in found.items()])
        cosines = np.hstack([cosines for _, cosines in found.values()])
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(keys, best, axis=1).clip(min=-1), np.take_along_axis(cosines, best, axis=1)


class SeveralKeywords:
    """BM25 as one index would give it: a term weighs by its IDF in all the members, not in the paper's own."""

    def __init__(self, members: Mapping[int, KeywordIndex], numbering: Numbering) -> None:
        self._members, self._numbering = members, numbering
        self._sizes = {member: index.paper_count for member, index in members.items()}
        self._counts: dict[str, dict[int, int]] = {}
        self.paper_count = sum(self._sizes.values())

    def frequencies(self, terms: Iterable[str]) -> dict[str, int]:
        return dict(+Counter({term: sum(counts.values()) for term, counts in self._counted(terms).items()}))

    def idf(self, terms: Iterable[str]) -> dict[str, float]:
        return {term: idf_of(count, self.paper_count) for term, count in self.frequencies(terms).items()}

    def containing(self, text: str) -> Keys:
        found = (self._numbering.all_joint(member, index.containing(text)) for member, index in self._members.items())
        return np.concatenate(list(found))

    def search(
        self, weights: Mapping[str, float], k: int, *, among: Selection | None = None, quick: bool = False
    ) -> tuple[Keys, Scores]:
        found = {
            member: self._members[member].search(own, k, among=_share(among, member), quick=quick)
            for member, own in self._rescaled(weights).items()
        }
        keys = np.concatenate([self._numbering.all_joint(member, keys) for member, (keys, _) in found.items()])
        scores = np.concatenate([scores for _, scores in found.values()])
        best = np.argsort(-scores, kind="stable")[:k]
        return keys[best], scores[best]

    def score(self, weights: Mapping[str, float], keys: Keys) -> Scores:
        scores, rescaled = np.zeros(len(keys), np.float32), self._rescaled(weights)
        for member, rows, own in self._numbering.split(keys):
            scores[rows] = self._members[member].score(rescaled[member], own)
        return scores

    def holds(self, terms: Sequence[str], keys: Keys) -> NDArray[np.bool_]:
        held = np.zeros((len(keys), len(terms)), np.bool_)
        for member, rows, own in self._numbering.split(keys):
            held[rows] = self._members[member].holds(terms, own)
        return held

    def _rescaled(self, weights: Mapping[str, float]) -> dict[int, dict[str, float]]:
        """For each member, weights that replace the IDF that it will apply with the overall one."""
        rescaled: dict[int, dict[str, float]] = {member: {} for member in self._members}
        for term, counts in self._counted(weights).items():
            overall = weights[term] * idf_of(sum(counts.values()), self.paper_count)
            for member, count in counts.items():
                rescaled[member][term] = overall / idf_of(count, self._sizes[member])
        return rescaled

    def _counted(self, terms: Iterable[str]) -> dict[str, dict[int, int]]:
        """For each term, how many papers have it in each member that has any."""
        if len(self._counts) > _REMEMBERED_TERMS:
            self._counts = {}
        known, wanted = self._counts, list(terms)
        new: dict[str, dict[int, int]] = {term: {} for term in wanted if term not in known}
        if new:
            for member, index in self._members.items():
                for term, count in index.frequencies(new).items():
                    new[term][member] = count
            known.update(new)
        return {term: known[term] for term in wanted}
