"""The two things that can embed texts: a graph in this process, and sentence-transformers in a child."""

from functools import cached_property

import numpy as np

from explorer.arrays import Vectors
from explorer.embedding.model import Model
from explorer.embedding.prepared import Prepared
from explorer.embedding.runtime import Graph
from explorer.embedding.tokens import Tokens, well_formed
from explorer.errors import ModelUnavailable


class GraphEngine:
    """Embeds on the calling thread, so that one thread a core uses them all."""

    def __init__(self, model: Model, prepared: Prepared, *, packed: bool = True) -> None:
        self._prepared = prepared
        try:
            self.tokens = Tokens(prepared)
            self._graph = Graph(prepared.graph(model.precision), packed=packed)
        except Exception as error:  # neither library has an error class of its own to catch
            raise ModelUnavailable(
                f"The prepared model in {prepared.folder} cannot be loaded.\nDelete that folder, and it is made again."
            ) from error

    def embed(self, texts: list[str], *, query: bool = False) -> Vectors:
        """Unit vectors of papers or of queries, each cut at the window."""
        prefix = self._prepared.query_prefix if query else self._prepared.paper_prefix
        return np.stack([self._graph.embed(self.tokens.ids(prefix + text)) for text in texts])

    def close(self) -> None:
        """A graph holds nothing but memory."""


class TorchEngine:
    """Embeds in a child process: on a GPU, or on the CPU for a model that has no graph."""

    def __init__(self, model: Model, prepared: Prepared, *, device: str = "cpu") -> None:
        from explorer.embedding.child import Child

        self._prepared = prepared
        self._target = {"name": model.name, "revision": model.revision, "device": device}
        self._child = Child()

    @cached_property
    def tokens(self) -> Tokens | None:
        """None if the model has no window to cut queries for."""
        return Tokens(self._prepared) if self._prepared.window else None

    def embed(self, texts: list[str], *, query: bool = False) -> Vectors:
        """Unit vectors of papers or of queries, each cut at the window."""
        return self._child.vectors("embed", **self._target, texts=[well_formed(text) for text in texts], query=query)

    def close(self) -> None:
        """End the child."""
        self._child.close()


Engine = GraphEngine | TorchEngine
