"""How close papers are to a set of examples, in memory that does not grow with papers times examples."""

from collections.abc import Iterator

import numpy as np

from explorer.vectors.arrays import Keys, Scores, Vectors

MOST_AT_ONCE = 500_000
"""The number of cosines that may be held at one time."""


def affinity(vectors: Vectors, examples: Vectors, *, nearest: int = 3) -> Scores:
    """Mean cosine to each paper's nearest examples, so that a minority interest is not averaged away."""
    nearest = min(nearest, len(examples))
    blocks = (np.partition(block, -nearest, axis=1)[:, -nearest:] for block in _cosines(vectors, examples))
    return np.concatenate([block.mean(axis=1) for block in blocks], dtype=np.float32)


def nearest_examples(vectors: Vectors, examples: Vectors) -> tuple[Keys, Scores]:
    """For each paper, the row of its nearest example, and the cosine to it."""
    best = [(block.argmax(axis=1), block.max(axis=1)) for block in _cosines(vectors, examples)]
    rows, cosines = zip(*best, strict=True)
    return np.concatenate(rows), np.concatenate(cosines, dtype=np.float32)


def _cosines(vectors: Vectors, examples: Vectors) -> Iterator[np.ndarray]:
    # Summed in double precision, so that a paper's score does not depend on which others are scored with it.
    columns = examples.T.astype(np.float64)
    step = max(1, MOST_AT_ONCE // max(examples.shape))
    for start in range(0, max(len(vectors), 1), step):
        yield vectors[start : start + step].astype(np.float64) @ columns
