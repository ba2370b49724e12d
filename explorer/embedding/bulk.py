"""Embedding many papers: on every core, on a GPU or on a cluster, while the caller writes the results."""

from collections import deque
from collections.abc import Callable, Generator, Iterable
from contextlib import AbstractContextManager, closing
from itertools import chain
from typing import Protocol, TypeVar

import numpy as np

from explorer.embedding.devices import check_device, check_device_name
from explorer.embedding.model import Model
from explorer.vectors.arrays import Vectors

T = TypeVar("T")


class Workers(Protocol):
    """Somewhere to embed."""

    def start(self, texts: list[str]) -> Callable[[], Vectors]:
        """Set a batch going, and return the function that waits for its vectors."""

    def depth(self) -> int:
        """The number of batches in flight that keeps every worker busy."""


def check_target(model: Model, *, device: str = "auto", cluster: str | None = None) -> None:
    """Raise at once if `embed_batches` could not use this device or cluster."""
    check_device_name(device)
    if cluster is None:
        check_device(device)
    else:
        from explorer.embedding.cluster import connect

        connect(cluster).close()


def embed_batches(
    model: Model,
    batches: Iterable[tuple[T, list[str]]],
    *,
    total: int,
    device: str = "auto",
    cluster: str | None = None,
) -> Generator[tuple[T, Vectors], None, None]:
    """Yield each batch's tag with the unit vectors of its texts, which are cut at the model's window.

    `batches` is read on the calling thread, a bounded number ahead. `total` is the number of texts, and decides only
    whether a GPU is worth starting. Closing the generator stops all work.
    """
    check_device_name(device)
    remaining = iter(batches)
    if (first := next(remaining, None)) is None:
        return
    nothing = np.empty((0, model.dimension), dtype=np.float32)
    flying: deque[tuple[T, Callable[[], Vectors]]] = deque()
    with _open_workers(model, total, device, cluster) as workers:
        for tag, texts in chain([first], remaining):
            flying.append((tag, workers.start(texts) if texts else nothing.copy))
            while len(flying) > workers.depth():
                oldest, wait = flying.popleft()
                yield oldest, wait()
        for tag, wait in flying:
            yield tag, wait()


def _open_workers(model: Model, total: int, device: str, cluster: str | None) -> AbstractContextManager[Workers]:
    if cluster is not None:
        from explorer.embedding.cluster import open_cluster

        return open_cluster(model, cluster, device=device)
    from explorer.embedding.local import LocalWorkers

    return closing(LocalWorkers(model, total=total, device=device))
