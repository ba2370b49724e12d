"""Embedding on the workers of a Dask cluster. They are sent the prepared model, so they need no shared disk."""

import shutil
import tempfile
import time
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from explorer.embedding.model import Model, prepare
from explorer.embedding.prepared import Prepared
from explorer.errors import ExplorerError, MissingExtra, ModelUnavailable
from explorer.notices import notice
from explorer.vectors.arrays import Vectors

try:
    from distributed import Client, Future, WorkerPlugin, get_worker
    from distributed.comm.addressing import get_address_host_port
except ImportError as error:
    raise MissingExtra("A cluster", "cluster") from error

CONNECT_SECONDS = 3.0
WORKER_SECONDS = 120.0  # how long a cluster may be without workers, as while they are queued or restarted


class _ModelOnWorkers(WorkerPlugin):
    """Loads the model once on each worker, including those that join or restart in the middle of a run."""

    def __init__(self, model: Model, prepared: Prepared, device: str) -> None:
        self.name = f"paper-explorer-{uuid.uuid4().hex}"
        self.model, self.device = model, device
        self.prepared = replace(prepared, folder=Path())
        self.use_graph = bool(prepared.graphs) and device == "cpu"
        wanted = prepared.files(model.precision if self.use_graph else None)
        self.files = {path.name: path.read_bytes() for path in wanted}

    def setup(self, worker: Any) -> None:
        from explorer.embedding.engines import Engine, GraphEngine, TorchEngine

        self.folder = Path(tempfile.mkdtemp(dir=worker.local_directory))
        for name, content in self.files.items():
            (self.folder / name).write_bytes(content)
        prepared = replace(self.prepared, folder=self.folder)
        self.engine: Engine = (
            GraphEngine(self.model, prepared)
            if self.use_graph
            else TorchEngine(self.model, prepared, device=self.device)
        )
        self.files = {}

    def teardown(self, worker: Any) -> None:
        self.engine.close()
        shutil.rmtree(self.folder, ignore_errors=True)


def _embed(plugin: str, texts: list[str]) -> Vectors:
    worker: Any = get_worker()
    vectors: Vectors = worker.plugins[plugin].engine.embed(texts)
    return vectors


def connect(address: str) -> Client:
    """A client of a running scheduler."""
    try:
        if not get_address_host_port(address)[0]:  # given no address, a client would start a cluster of its own
            raise ValueError(address)
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError, TypeError) as error:
        raise ModelUnavailable(
            f"No Dask scheduler answers at {address}.\n"
            "Start one with `dask scheduler` and give its address, such as tcp://scheduler:8786."
        ) from error


class Cluster:
    """A scheduler whose workers hold the model."""

    def __init__(self, client: Client, plugin: str) -> None:
        self._client, self._plugin = client, plugin
        self._threads, self._counted = 0, -float("inf")

    def start(self, texts: list[str]) -> Callable[[], Vectors]:
        """Send a batch off, and return the function that waits for it. Dask reruns what a lost worker held."""
        with _explained():
            # A partial is opaque to Dask, which would otherwise search the texts for names of tasks.
            future = self._client.submit(partial(_embed, self._plugin, texts), key=f"embed-{uuid.uuid4().hex}")
        return partial(self._wait, future)

    def depth(self) -> int:
        """The number of batches in flight that leaves no thread of the present workers idle."""
        return 2 * max(self._count_threads(), 1)

    def _count_threads(self) -> int:
        if time.monotonic() - self._counted > 1:
            with _explained():
                self._threads, self._counted = sum(self._client.nthreads().values()), time.monotonic()
        return self._threads

    def _wait(self, future: Future[Vectors]) -> Vectors:
        idle = 0
        while idle < WORKER_SECONDS:
            with _explained(), suppress(TimeoutError):
                return future.result(timeout=1)
            idle = 0 if self._count_threads() else idle + 1
            if idle == 3:
                notice("no_workers", "The cluster has no workers. Waiting for one to join.")
        raise ModelUnavailable("The cluster has no workers.\nStart some with `dask worker ADDRESS`, and try again.")


@contextmanager
def open_cluster(model: Model, address: str, *, device: str) -> Iterator[Cluster]:
    """Put the model on a cluster's workers for the length of the block. With `device` auto, they use their CPUs."""
    plugin = _ModelOnWorkers(model, prepare(model), "cpu" if device == "auto" else device)
    client = connect(address)
    try:
        with _explained():
            client.register_plugin(plugin)
        yield Cluster(client, plugin.name)
    finally:
        if client.status == "running":
            with suppress(Exception):  # a lost scheduler must not hide the reason for leaving
                client.unregister_worker_plugin(plugin.name)
        client.close(timeout=CONNECT_SECONDS)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ExplorerError:
        raise
    except ImportError as error:
        raise ModelUnavailable(
            f"The cluster lacks a library ({error}).\nInstall paper-explorer[cluster] on the scheduler and each worker."
        ) from error
    except (Exception, CancelledError) as error:  # whatever a worker raises is raised again here
        cause = (str(error).strip() or type(error).__name__).splitlines()[0][:200]
        raise ModelUnavailable(f"The cluster failed: {cause}\nRun the same command again to resume.") from error
