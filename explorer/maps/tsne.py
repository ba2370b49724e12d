"""t-SNE, by openTSNE (Poličar, Stražar and Zupan, 2024)."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from explorer.errors import MissingExtra
from explorer.progress import Progress
from explorer.vectors.arrays import Vectors
from explorer.vectors.neighbours import nearest_others

Points = NDArray[np.float32]

_PERPLEXITY = 20
_FEWEST = 5
_STEP = 25
_TASK = "Laying out the map"


def fit(vectors: Vectors, progress: Progress) -> Points:
    """A point for each vector. Starting from principal components keeps distant groups apart, and is repeatable."""
    start = _principal_components(vectors)
    if len(vectors) < _FEWEST:
        return (start * 10).astype(np.float32)
    return _optimise(vectors, start * 1e-4 / start.std(), [(12, 125), (1, 400)], 0, progress)


def settle(vectors: Vectors, start: Points, *, pinned: int, progress: Progress) -> Points:
    """Move the points from `start` to where they fit, except the first `pinned` ones."""
    if len(vectors) < _FEWEST:
        return start
    # A little exaggeration draws a new subject's papers together, out of the old groups that they started in.
    moved = _optimise(vectors, start.astype(np.float64), [(4, 50), (1, 150)], pinned, progress)
    # openTSNE centres all the points after every step.
    return np.concatenate([start[:pinned], moved[pinned:] + (start[0] - moved[0])])


def _principal_components(vectors: Vectors) -> NDArray[np.float64]:
    centred = vectors - vectors.mean(axis=0)
    axes = np.linalg.eigh((centred.T @ centred).astype(np.float64))[1][:, [-1, -2]]
    axes *= np.sign(axes.sum(axis=0))
    points: NDArray[np.float64] = centred @ axes
    # t-SNE cannot separate points that start in the very same place.
    return points + np.random.default_rng(0).normal(scale=1e-3, size=points.shape)


def _optimise(
    vectors: Vectors, start: NDArray[np.float64], phases: list[tuple[int, int]], pinned: int, progress: Progress
) -> Points:
    """Run each phase's exaggeration for its number of steps."""
    done, total = 0, sum(steps for _, steps in phases)
    progress(_TASK, done, total)
    try:
        from openTSNE import TSNEEmbedding, affinity, nearest_neighbors, tsne
    except ImportError as error:
        raise MissingExtra("The map", "explore") from error

    perplexity = min(_PERPLEXITY, len(vectors) ** 0.5 * 0.8, (len(vectors) - 1) / 3)
    rows, cosines = nearest_others(vectors, int(3 * perplexity) + 1)
    graph = nearest_neighbors.PrecomputedNeighbors(rows, np.sqrt(np.maximum(2 - 2 * cosines, 0), dtype=np.float64))

    divergence = tsne.kl_divergence_bh if len(vectors) < 15_000 else tsne.kl_divergence_fft
    embedding = TSNEEmbedding(
        np.ascontiguousarray(start),
        affinity.PerplexityBasedNN(knn_index=graph, perplexity=perplexity),
        negative_gradient_method=_pinning(divergence, pinned),
        theta=0.8,  # keeps as many neighbours as the default 0.5, in 60% of the time
        max_step_norm=5,
        random_state=0,
    )
    for exaggeration, steps in phases:
        for _ in range(steps // _STEP):
            embedding.optimize(_STEP, exaggeration=exaggeration, momentum=0.8, inplace=True)
            progress(_TASK, done := done + _STEP, total)
    return np.array(embedding, dtype=np.float32)


def _pinning(divergence: Callable[..., Any], pinned: int) -> Callable[..., Any]:
    def without_pull_on_pinned(*args: Any, **options: Any) -> Any:
        error, gradient = divergence(*args, **options)
        gradient[:pinned] = 0
        return error, gradient

    return without_pull_on_pinned
