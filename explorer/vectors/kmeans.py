"""Spherical k-means, by FAISS, and the centres of labelled vectors."""

import faiss
import numpy as np
from numpy.typing import NDArray

from explorer.vectors.arrays import Vectors, unit

Labels = NDArray[np.int64]


def kmeans(vectors: Vectors, count: int, *, tries: int = 1, rounds: int = 40) -> Labels:
    """The tightest of several seeded groupings into `count` groups, none empty. There must be that many vectors."""
    found = faiss.Kmeans(
        vectors.shape[1],
        count,
        spherical=True,
        niter=rounds,
        nredo=tries,
        init_method=faiss.ClusteringInitMethod_KMEANS_PLUS_PLUS,
        min_points_per_centroid=1,  # or FAISS prints advice
        max_points_per_centroid=len(vectors),  # or it fits a sample
    )
    found.train(vectors)
    labels: Labels = found.assign(vectors)[1]
    # Identical vectors all go to one centre, which can leave others with none.
    for empty in np.flatnonzero(np.bincount(labels, minlength=count) == 0):
        labels[np.argmax(labels == np.bincount(labels).argmax())] = empty
    return labels


def centres_of(vectors: Vectors, labels: Labels) -> Vectors:
    """The mean direction of each group, in the order of the labels."""
    return unit(sums_of(vectors, labels))


def sums_of(vectors: Vectors, labels: Labels) -> Vectors:
    members: Vectors = (labels == np.arange(labels.max(initial=-1) + 1)[:, None]).astype(np.float32)
    return members @ vectors
