"""t-SNE: the starting points and the neighbours are found here, and a child process moves the points."""

import os
import pickle
import subprocess
import sys
import tempfile
from importlib.util import find_spec
from typing import IO, cast

import numpy as np
from numpy.typing import NDArray

from explorer.errors import ExplorerError, MissingExtra
from explorer.progress import Progress
from explorer.vectors.arrays import Vectors
from explorer.vectors.neighbours import nearest_others

Points = NDArray[np.float32]

_PERPLEXITY = 20
_FEWEST = 5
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
    if not find_spec("openTSNE"):
        raise MissingExtra("The map", "explore")
    total = sum(steps for _, steps in phases)
    progress(_TASK, 0, total)
    perplexity = min(_PERPLEXITY, len(vectors) ** 0.5 * 0.8, (len(vectors) - 1) / 3)
    rows, cosines = nearest_others(vectors, int(3 * perplexity) + 1)
    neighbours = rows, np.sqrt(np.maximum(2 - 2 * cosines, 0), dtype=np.float64)

    with tempfile.TemporaryFile() as arguments, tempfile.TemporaryFile() as log:
        pickle.dump((start, neighbours, perplexity, phases, pinned), arguments)
        arguments.seek(0)
        command = [sys.executable, "-P", "-m", "explorer.maps.tsne_worker"]
        environment = os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
        with subprocess.Popen(command, stdin=arguments, stdout=subprocess.PIPE, stderr=log, env=environment) as child:
            try:
                while isinstance(reply := pickle.load(cast(IO[bytes], child.stdout)), int):
                    progress(_TASK, reply, total)
                return cast(Points, reply)
            except (EOFError, pickle.UnpicklingError):
                log.seek(0)
                *_, cause = ["Its process was stopped.", *log.read().decode(errors="replace").splitlines()]
                raise ExplorerError(f"The map could not be laid out. {cause}") from None
            finally:
                child.kill()
