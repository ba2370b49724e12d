"""Spherical k-means (Dhillon and Modha, 2001), seeded, in numpy alone."""

import numpy as np
from numpy.typing import NDArray

from explorer.vectors.arrays import Vectors, unit

Labels = NDArray[np.int64]


def kmeans(vectors: Vectors, count: int, *, tries: int = 1, rounds: int = 40) -> Labels:
    """The tightest of several groupings into `count` groups, none empty. There must be that many vectors."""
    random = np.random.default_rng(0)
    found = [_refine(vectors, _spread_out(vectors, count, random), rounds) for _ in range(tries)]
    return max(found, key=lambda labels: float(np.linalg.norm(sums_of(vectors, labels), axis=1).sum()))


def centres_of(vectors: Vectors, labels: Labels) -> Vectors:
    """The mean direction of each group, in the order of the labels."""
    return unit(sums_of(vectors, labels))


def sums_of(vectors: Vectors, labels: Labels) -> Vectors:
    members: Vectors = (labels == np.arange(labels.max(initial=-1) + 1)[:, None]).astype(np.float32)
    return members @ vectors


def _spread_out(vectors: Vectors, count: int, random: np.random.Generator) -> Vectors:
    """Greedy k-means++: draw a few vectors far from the centres so far, and keep the one that helps most."""
    chosen = []
    distances = np.full(len(vectors), 2.0)
    for _ in range(count):
        drawn = random.choice(len(vectors), 5, p=distances / distances.sum())
        options = np.clip(1 - vectors[drawn] @ vectors.T, 1e-9, distances)
        best = options.sum(axis=1).argmin()
        chosen.append(drawn[best])
        distances = options[best]
    return vectors[chosen]


def _refine(vectors: Vectors, centres: Vectors, rounds: int) -> Labels:
    labels = np.full(len(vectors), -1)
    for _ in range(rounds):
        previous, labels = labels, _assign(vectors, centres)
        if np.array_equal(previous, labels):
            break
        centres = centres_of(vectors, labels)
    return labels


def _assign(vectors: Vectors, centres: Vectors) -> Labels:
    """Each vector's nearest centre. A centre left with none takes the worst fit from the largest group."""
    cosines = vectors @ centres.T
    labels: Labels = cosines.argmax(axis=1)
    for empty in np.flatnonzero(np.bincount(labels, minlength=len(centres)) == 0):
        largest = np.bincount(labels).argmax()
        labels[np.where(labels == largest, cosines[:, largest], np.inf).argmin()] = empty
    return labels
