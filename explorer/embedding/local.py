"""Embedding papers on this machine: a thread for each core, or a few that feed a GPU."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from explorer.embedding.devices import check_device, core_count, find_gpus
from explorer.embedding.engines import Engine, GraphEngine, TorchEngine
from explorer.embedding.model import Model, prepare
from explorer.embedding.prepared import Prepared
from explorer.errors import ModelUnavailable
from explorer.notices import notice
from explorer.vectors.arrays import Vectors

GPU_START_SECONDS = 20.0  # importing torch and loading the model; the CPU finishes a shorter job first


class LocalWorkers:
    """Owns the threads and the engine of one job of `total` texts."""

    def __init__(self, model: Model, *, total: int, device: str) -> None:
        check_device(device)
        prepared = prepare(model)
        self._cores = core_count() if total > 1 else 1
        engine: Engine | None = None
        if device == "auto":
            seconds = prepared.graphs.get(model.precision, float("inf")) * total / self._cores
            if seconds > GPU_START_SECONDS and (gpus := find_gpus()):
                try:
                    engine = _start_gpu(model, prepared, gpus[0])
                except ModelUnavailable as error:
                    notice("gpu_failed", f"Embedding on the CPU, because the GPU failed. {str(error).splitlines()[0]}")
        elif device != "cpu":
            engine = _start_gpu(model, prepared, device)
        self._engine = engine or (GraphEngine(model, prepared) if prepared.graphs else TorchEngine(model, prepared))
        # With one text a task, even a small job uses every core, and Ctrl-C has to wait for one text only.
        self._by_text = isinstance(self._engine, GraphEngine)
        self._pool = ThreadPoolExecutor(self._cores if self._by_text else 3)

    def start(self, texts: list[str]) -> Callable[[], Vectors]:
        """Set a batch going, and return the function that waits for its vectors."""
        parts = [[text] for text in texts] if self._by_text else [texts]
        futures = [self._pool.submit(self._engine.embed, part) for part in parts]
        return lambda: np.vstack([future.result() for future in futures])

    def depth(self) -> int:
        """The number of batches in flight that keeps every core busy."""
        return 3 + self._cores // 32

    def close(self) -> None:
        """Drop the work that is left."""
        self._pool.shutdown(wait=False, cancel_futures=True)
        self._engine.close()  # before waiting, since a thread may be blocked on the child
        self._pool.shutdown()


def _start_gpu(model: Model, prepared: Prepared, device: str) -> TorchEngine:
    engine = TorchEngine(model, prepared, device=device)
    try:
        engine.embed(["a first text, to see that the device works"])
    except BaseException:
        engine.close()
        raise
    return engine
