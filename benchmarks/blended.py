"""Synthetic papers for sizes that cannot be embedded here. Each is blended from three real ones, text and vector alike.

They have real words, venues and authors, years spread evenly from 1996 to 2025, and vectors that lie where real ones
do. They are no test of quality.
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
    """The papers that have text in the corpora that a pattern such as * names, and their vectors."""
    found = sorted(path.name.removesuffix(".jsonl.gz") for path in (SHARED / "corpora").glob(f"{names}.jsonl.gz"))
    papers = [paper for paper in corpus(*found) if paper.text]
    return papers, vectors_for(papers)


@dataclass(frozen=True)
class Blend:
    real: list[Paper]
    parents: NDArray[np.int64]
    vectors: NDArray[np.float16]

    def papers(self) -> Iterator[dict[str, object]]:
        for number, rows in enumerate(self.parents):
            first, second, third = (self.real[row] for row in rows)
            yield {
                "id": f"synthetic-{number}",
                "title": f"{_cut(first.title, 0, 0.6)} {_cut(second.title, 0.6, 1)} {number}",
                "abstract": " ".join(
                    (_cut(first.abstract, 0, 0.5), _cut(second.abstract, 0.5, 0.8), _cut(third.abstract, 0.8, 1))
                )
                + f" Synthetic paper {number}.",
                "authors": [*first.authors[:2], *second.authors[-1:], *third.authors[:1]],
                "venue": first.venue,
                "year": 1996 + number * 7 % 30,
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
    return Blend(real, parents, blended)


def _cut(text: str, start: float, end: float) -> str:
    """A part of a text, from word to word."""
    first, last = (text.find(" ", int(share * len(text))) % (len(text) + 1) if share else 0 for share in (start, end))
    return text[first:last].strip()
