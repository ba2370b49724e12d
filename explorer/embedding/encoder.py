"""Embedding queries. A process that answers one query spends longer loading than embedding, so loading is lean."""

import atexit
import threading
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from explorer.embedding.engines import Engine, GraphEngine, TorchEngine
from explorer.embedding.model import Model, prepare
from explorer.vectors.arrays import Vectors, unit

_FEW = 4  # windows that are done sooner than more threads and repacked weights can be made ready


class Encoder:
    """A loaded model, which threads may share."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self._prepared = prepare(model)
        self._engine: Engine
        if self._prepared.graphs:
            self._engine = GraphEngine(model, self._prepared, packed=False)
        else:
            self._engine = TorchEngine(model, self._prepared)
            atexit.register(self._engine.close)

    def query(self, text: str) -> Vectors:
        """The unit vector of a query. One longer than the window is the mean of its windows, weighted by length."""
        vector: Vectors = self.queries([text])[0]
        return vector

    def queries(self, texts: Sequence[str]) -> Vectors:
        """What `query` gives for each text, using every core."""
        if not texts:
            return np.empty((0, self.model.dimension), dtype=np.float32)
        tokens = self._engine.tokens
        windows = [tokens.windows(text) if tokens else [(text, 1)] for text in texts]
        pieces, lengths = zip(*(window for each in windows for window in each), strict=True)
        weighted = self._embed(list(pieces)) * np.array(lengths, dtype=np.float32)[:, None]
        return unit(np.add.reduceat(weighted, np.cumsum([0, *map(len, windows[:-1])])))

    def _embed(self, pieces: list[str]) -> Vectors:
        if len(pieces) <= _FEW or not self._prepared.graphs:
            return self._engine.embed(pieces, query=True)
        from concurrent.futures import ThreadPoolExecutor

        from explorer.embedding.devices import core_count

        with ThreadPoolExecutor(core_count()) as pool:
            return np.vstack(list(pool.map(partial(self._packed.embed, query=True), ([piece] for piece in pieces))))

    @cached_property
    def _packed(self) -> GraphEngine:
        return GraphEngine(self.model, self._prepared)


_loaded: dict[Model, Encoder] = {}
_loading = threading.Lock()


def load_encoder(model: Model) -> Encoder:
    """The one encoder of a model in this process. A thread that asks while another loads it waits for that one."""
    with _loading:
        if model not in _loaded:
            _loaded[model] = Encoder(model)
        return _loaded[model]
