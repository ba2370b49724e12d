"""The child process that runs openTSNE (Poličar, Stražar and Zupan, 2024).

openTSNE imports scikit-learn, which brings its own OpenMP runtime, as FAISS does, and two can crash together on macOS.
So this module imports nothing else of the package's. It reads the arguments of `optimise` as one pickle, and writes a
pickle for each thing that it yields.
"""

import pickle
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

_STEP = 25


def optimise(
    start: NDArray[np.float64],
    neighbours: tuple[NDArray[np.int64], NDArray[np.float64]],
    perplexity: float,
    phases: list[tuple[int, int]],
    pinned: int,
) -> Iterator[int | NDArray[np.float32]]:
    """Run each phase's exaggeration for its number of steps. Yields the steps done so far, and at last the points."""
    from openTSNE import TSNEEmbedding, affinity, nearest_neighbors, tsne

    divergence = tsne.kl_divergence_bh if len(start) < 15_000 else tsne.kl_divergence_fft

    def without_pull_on_pinned(*args: Any, **options: Any) -> Any:
        error, gradient = divergence(*args, **options)
        gradient[:pinned] = 0
        return error, gradient

    embedding = TSNEEmbedding(
        np.ascontiguousarray(start),
        affinity.PerplexityBasedNN(
            knn_index=nearest_neighbors.PrecomputedNeighbors(*neighbours), perplexity=perplexity
        ),
        negative_gradient_method=without_pull_on_pinned,
        theta=0.8,  # keeps as many neighbours as the default 0.5, in 60% of the time
        max_step_norm=5,
        random_state=0,
    )
    done = 0
    for exaggeration, steps in phases:
        for _ in range(steps // _STEP):
            embedding.optimize(_STEP, exaggeration=exaggeration, momentum=0.8, inplace=True)
            yield (done := done + _STEP)
    yield np.array(embedding, dtype=np.float32)


if __name__ == "__main__":
    replies, sys.stdout = sys.stdout.buffer, sys.stderr  # whatever a library prints must not get among the pickles
    for reply in optimise(*pickle.load(sys.stdin.buffer)):
        pickle.dump(reply, replies)
        replies.flush()
