"""The members' FAISS and tantivy indexes, searched as one."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from explorer.storage.derived.dense import DenseIndex
from explorer.storage.derived.keyword import KeywordIndex
from explorer.storage.several.keys import Numbering
from explorer.storage.sql.selection import Selection
from explorer.vectors.arrays import Keys, Scores, Vectors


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
        self, queries: Vectors, k: int, *, among: Selection | None = None, exact: bool = False
    ) -> tuple[Keys, Scores]:
        found = {
            member: index.search(queries, k, among=_share(among, member), exact=exact)
            for member, index in self._members.items()
        }
        keys = np.hstack([self._numbering.all_joint(member, keys) for member, (keys, _) in found.items()])
        cosines = np.hstack([cosines for _, cosines in found.values()])
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(keys, best, axis=1).clip(min=-1), np.take_along_axis(cosines, best, axis=1)


def joint_keywords(members: Mapping[int, KeywordIndex], numbering: Numbering) -> KeywordIndex:
    """One keyword index of all the members' segments, in joint keys."""
    segments = [
        replace(segment, step=numbering.members, offset=member)
        for member, index in members.items()
        for segment in index.segments
    ]
    return KeywordIndex(segments)
