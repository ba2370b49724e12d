"""Embedding queries. A process that answers one query spends longer loading than embedding, so loading is lean."""

import atexit
import threading
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from explorer.embedding.engines import Engine, GraphEngine, TorchEngine
from explorer.embedding.model import Model, prepare
from explorer.vectors.arrays import Vectors, unit

# A search as a new process stays within these limits. Past them, loading the faster engine pays.
_QUICK_CALLS = 3
_QUICK_CHARACTERS = 4_000


class Encoder:
    """A loaded model, which threads may share."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._prepared = prepare(model)
        self._calls = 0
        self._first_engine: Engine
        if self._prepared.graphs:
            self._first_engine = GraphEngine(model, self._prepared, quick_start=True)
        else:
            self._first_engine = TorchEngine(model, self._prepared)
            atexit.register(self._first_engine.close)

    def query(self, text: str) -> Vectors:
        """The unit vector of a query. One longer than the window is the mean of its windows, weighted by length."""
        vector: Vectors = self.queries([text])[0]
        return vector

    def queries(self, texts: Sequence[str]) -> Vectors:
        """What `query` gives for each text, using every core."""
        if not texts:
            return np.empty((0, self.model.dimension), dtype=np.float32)
        self._calls += 1
        few = sum(map(len, texts)) <= _QUICK_CHARACTERS
        has_graph = bool(self._prepared.graphs)
        engine = self._first_engine if not has_graph or (few and self._calls <= _QUICK_CALLS) else self._fast_engine
        windows = [engine.tokens.windows(text) if engine.tokens else [(text, 1)] for text in texts]
        pieces, lengths = zip(*(window for each in windows for window in each), strict=True)
        vectors = _on_every_core(engine, pieces) if has_graph and not few else engine.embed(list(pieces), query=True)
        weighted = vectors * np.array(lengths, dtype=np.float32)[:, None]
        return unit(np.add.reduceat(weighted, np.cumsum([0, *map(len, windows[:-1])])))

    @cached_property
    def _fast_engine(self) -> GraphEngine:
        return GraphEngine(self.model, self._prepared)


def _on_every_core(engine: Engine, queries: Sequence[str]) -> Vectors:
    from concurrent.futures import ThreadPoolExecutor

    from explorer.embedding.devices import core_count

    with ThreadPoolExecutor(core_count()) as pool:
        return np.vstack(list(pool.map(partial(engine.embed, query=True), ([query] for query in queries))))


_loaded: dict[Model, Encoder] = {}
_loading = threading.Lock()


def load_encoder(model: Model) -> Encoder:
    """The one encoder of a model in this process. A thread that asks while another loads it waits for that one."""
    with _loading:
        if model not in _loaded:
            _loaded[model] = Encoder(model)
        return _loaded[model]
