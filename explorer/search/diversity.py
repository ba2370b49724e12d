"""Spreading the top hits over distinct ideas, by maximal marginal relevance (Carbonell and Goldstein, 1998)."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from explorer.search.ranking import Ranked

_POOL = 50
_REDUNDANCY_WEIGHT = 0.6


def diversified(ranked: Iterator[Ranked]) -> Iterator[Ranked]:
    """The same papers, reordered in blocks of a fixed size so that a paper's place does not depend on k.

    A hit's score becomes its relevance within the block, less its likeness to the closest hit above it.
    """
    offset = 0.0
    while pool := list(islice(ranked, _POOL)):
        vectors = np.stack([each.vector for each in pool])
        scores = np.array([each.score for each in pool])
        relevance = (1 - _REDUNDANCY_WEIGHT) * scores / (np.abs(scores).max() or 1)
        redundancy = np.zeros(len(pool))
        for _ in pool:
            gains = relevance - _REDUNDANCY_WEIGHT * redundancy
            best = int(gains.argmax())
            yield pool[best]._replace(score=float(gains[best]) + offset)
            relevance[best] = -np.inf
            redundancy = np.maximum(redundancy, vectors @ vectors[best])
        offset -= 2
