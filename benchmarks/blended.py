"""Synthetic papers for sizes that cannot be embedded here. Each is blended from three real ones, text and vector alike.

They have real words, venues and authors, dates spread evenly from 1996 to 2025, and vectors that lie where real ones
do. Each has 30 references, and one in 70 is in a collection. They are no test of quality.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from benchmarks.data import SHARED, corpus, vectors_for
from explorer.paper import Paper
from explorer.vectors.arrays import Vectors, unit

_SHARES = (5, 3, 2)  # a paper, one of its neighbours, and any other
_BLOCK = 5_000


def real_papers(names: str) -> tuple[list[Paper], Vectors]:
    """The papers that have text, and their vectors, from the corpora that patterns such as "icml-2025,iclr-*" name."""
    paths = (path for name in names.split(",") for path in (SHARED / "corpora").glob(f"{name}.jsonl.gz"))
    papers = [paper for paper in corpus(*sorted(path.name.removesuffix(".jsonl.gz") for path in paths)) if paper.text]
    return papers, vectors_for(papers)


@dataclass(frozen=True)
class Blend:
    real: list[Paper]
    parents: NDArray[np.int64]
    vectors: NDArray[np.float16]
    cited: NDArray[np.int32]
    """A row of papers' numbers for each paper. Those past the last paper stand for works outside the index."""

    def papers(self) -> Iterator[dict[str, object]]:
        for number, rows in enumerate(self.parents):
            first, second, third = (self.real[row] for row in rows)
            year = 1996 + number * 7 % 30
            yield {
                "id": f"synthetic-{number}",
                "title": f"{_cut(first.title, 0, 0.6)} {_cut(second.title, 0.6, 1)} {number}",
                "abstract": " ".join(
                    (_cut(first.abstract, 0, 0.5), _cut(second.abstract, 0.5, 0.8), _cut(third.abstract, 0.8, 1))
                )
                + f" Synthetic paper {number}.",
                "authors": [*first.authors[:2], *second.authors[-1:], *third.authors[:1]],
                "venue": first.venue,
                "year": year,
                "date": f"{year}-{1 + number // 30 % 12:02}-{1 + number // 360 % 28:02}",
                "collections": ["review"] if number % 70 == 0 else [],
                "references": [f"synthetic-{other}" for other in self.cited[number].tolist()],
            }


def blend(real: list[Paper], vectors: Vectors, count: int) -> Blend:
    random = np.random.default_rng(0)
    neighbours = np.empty((len(real), 5), dtype=np.int64)
    for block in np.array_split(random.permutation(len(real)), -(-len(real) // _BLOCK)):
        cosines = vectors[block] @ vectors[block].T
        np.fill_diagonal(cosines, -1)
        neighbours[block] = block[np.argpartition(-cosines, 5, axis=1)[:, :5]]
    first, third = random.integers(len(real), size=(2, count))
    parents = np.column_stack([first, neighbours[first, random.integers(5, size=count)], third])
    blended = np.empty((count, vectors.shape[1]), dtype=np.float16)
    for start in range(0, count, _BLOCK):
        rows = parents[start : start + _BLOCK]
        shares = random.dirichlet(_SHARES, len(rows)).astype(np.float32)
        blended[start : start + _BLOCK] = unit(np.einsum("ij,ijk->ik", shares, vectors[rows]))
    return Blend(real, parents, blended, _citations(first, random))


def _citations(subjects: NDArray[np.int64], random: np.random.Generator) -> NDArray[np.int32]:
    """Ten references to papers on the same subject, ten that favour a few famous papers, and ten to outside works."""
    count = len(subjects)
    by_subject = np.argsort(subjects, kind="stable")
    near = by_subject[(np.argsort(by_subject)[:, None] + random.integers(-50, 50, (count, 10))) % count]
    famous = count ** np.sqrt(random.random((count, 10))) - 1
    outside = random.integers(count, 3 * count, (count, 10))
    return np.hstack([part.astype(np.int32) for part in (near, famous, outside)])


def _cut(text: str, start: float, end: float) -> str:
    """A part of a text, from word to word."""
    first, last = (text.find(" ", int(share * len(text))) % (len(text) + 1) if share else 0 for share in (start, end))
    return text[first:last].strip()
