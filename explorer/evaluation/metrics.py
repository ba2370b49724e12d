"""How good a ranking is, by trec_eval's definitions."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

Grades = Mapping[str, float]
"""How relevant each judged paper is to one query."""


class Estimate(NamedTuple):
    """A mean over queries, and its 95% interval."""

    mean: float
    low: float
    high: float


def ndcg(ranking: Sequence[str], grades: Grades, depth: int = 10) -> float:
    def gain(values: Sequence[float]) -> float:
        return sum(max(value, 0) / math.log2(rank + 1) for rank, value in enumerate(values[:depth], 1))

    ideal = gain(sorted(grades.values(), reverse=True))
    return gain([grades.get(name, 0) for name in ranking[:depth]]) / ideal if ideal else 0


def recall(ranking: Sequence[str], relevant: set[str], depth: int = 100) -> float:
    return len(relevant.intersection(ranking[:depth])) / len(relevant) if relevant else 0


def average_precision(ranking: Sequence[str], relevant: set[str]) -> float:
    ranks = (rank for rank, name in enumerate(ranking, 1) if name in relevant)
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant) if relevant else 0


def estimate(values: Sequence[float]) -> Estimate:
    """The interval is a seeded percentile bootstrap."""
    random, sample = np.random.default_rng(0), np.asarray(values)
    low, high = np.quantile([random.choice(sample, len(sample)).mean() for _ in range(2000)], [0.025, 0.975])
    return Estimate(float(sample.mean()), float(low), float(high))
