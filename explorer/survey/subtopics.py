"""How a subject divides, what to read first in each part, and which parts are new."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.paper import Paper
from explorer.text.group_names import name_groups
from explorer.vectors.arrays import Scores, Vectors, unit
from explorer.vectors.clustering import cluster

_MOST = 8  # as many as fit one screen
_FEWEST_PAPERS = 4  # for each subtopic, on average
# In the order of reading, these are added to the cosine to the subtopic's centre.
_ON_SUBJECT_WEIGHT = 0.2
_CITED_WEIGHT = 0.06
_RECENT_YEARS = 2
_GROWTH = 3


@dataclass(frozen=True)
class Subtopic:
    """`papers` are in the order to read them: first those that are typical of it, and that the subject cites.

    It is `new` if its share of the subject's papers has lately tripled.
    """

    label: str
    papers: tuple[Paper, ...] = field(repr=False)
    new: bool = False

    @property
    def size(self) -> int:
        return len(self.papers)

    @property
    def paper_ids(self) -> list[str]:
        return [paper.id for paper in self.papers]

    @property
    def years(self) -> dict[int, int]:
        return count_years(self.papers)

    def to_dict(self) -> dict[str, Any]:
        years = {str(year): count for year, count in self.years.items()}
        return {"label": self.label, "size": self.size, "paper_ids": self.paper_ids, "new": self.new, "years": years}


def divide(
    papers: Sequence[Paper], vectors: Vectors, weights: Scores, times_cited: NDArray[np.int64], subject: Sequence[str]
) -> list[tuple[Subtopic, list[int]]]:
    """The subtopics, largest first, each with its papers' rows.

    `subject` has the subject's names. They tell no part from another, but serve if there are too few papers to divide.
    """
    count = min(round(len(papers) ** 0.36), len(papers) // _FEWEST_PAPERS, _MOST)
    labels = cluster(differences(vectors), count, even=True)
    groups = []
    for label in range(labels.max() + 1):
        rows = np.flatnonzero(labels == label)
        merit = vectors[rows] @ unit(vectors[rows].sum(axis=0))
        merit += _ON_SUBJECT_WEIGHT * weights[rows] + _CITED_WEIGHT * np.log1p(times_cited[rows])
        groups.append(rows[np.argsort(-merit, kind="stable")].tolist())
    members = [tuple(papers[row] for row in rows) for rows in groups]
    names = name_groups(members, avoid=[*subject, *subject[0].split()]) if len(groups) > 1 else subject[:1]
    years = count_years(papers)
    subtopics = (Subtopic(name, own, is_new(count_years(own), years)) for name, own in zip(names, members, strict=True))
    return list(zip(subtopics, groups, strict=True))


def differences(vectors: Vectors) -> Vectors:
    """Less their mean, a subject's vectors hold only what tells its papers apart."""
    return unit(vectors - vectors.mean(axis=0))


def count_years(papers: Sequence[Paper]) -> dict[int, int]:
    return dict(sorted(Counter(paper.year for paper in papers if paper.year).items()))


def is_new(own: Mapping[int, int], subject: Mapping[int, int]) -> bool:
    """Compare the subject's last two years with those before; or its last year, if little is older than two."""
    for span in range(_RECENT_YEARS, 0, -1):
        older = [year for year in subject if year <= max(subject) - span]
        older_share = sum(subject[year] for year in older) / max(sum(subject.values()), 1)
        # Unless a few older papers were to be expected, their absence says nothing.
        if older_share * sum(own.values()) >= _GROWTH:
            before = sum(own.get(year, 0) for year in older)
            return (sum(own.values()) - before) / (1 - older_share) >= _GROWTH * before / older_share
    return False
