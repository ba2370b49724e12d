"""The two things that can embed texts: a graph in this process, and sentence-transformers in a child."""

import numpy as np

from explorer.embedding.model import Model
from explorer.embedding.prepared import Prepared
from explorer.embedding.runtime import Graph
from explorer.embedding.tokens import Tokens
from explorer.errors import ModelUnavailable
from explorer.text.unicode import without_surrogates
from explorer.vectors.arrays import Vectors


class GraphEngine:
    """Embeds on the calling thread, so run one thread for each core. `quick_start` loads sooner and embeds slower."""

    def __init__(self, model: Model, prepared: Prepared, *, quick_start: bool = False) -> None:
        try:
            self.graph = Graph(prepared.graph(model.precision), packed=not quick_start)
            self.tokens = Tokens(prepared, quick_start=quick_start)
        except Exception as error:  # neither library has an error class of its own to catch
            raise ModelUnavailable(
                f"The prepared model in {prepared.folder} cannot be loaded.\nDelete that folder, and it is made again."
            ) from error

    def embed(self, texts: list[str], *, query: bool = False) -> Vectors:
        """Unit vectors of papers or of queries, each cut at the window."""
        return np.stack([self.graph.embed(ids) for ids in self.tokens.ids(texts, query=query)])

    def close(self) -> None:
        """A graph holds nothing but memory."""


class TorchEngine:
    """Embeds in a child process: on a GPU, or on the CPU for a model that has no graph."""

    def __init__(self, model: Model, prepared: Prepared, *, device: str = "cpu") -> None:
        from explorer.embedding.child import Child

        self.tokens = Tokens(prepared) if prepared.window else None
        # Tokenising would hold a GPU up, so it is done here on every core, if a graph's check has tested `Tokens`.
        self._send_tokens = bool(prepared.graphs)
        self._target = {"name": model.name, "revision": model.revision, "device": device}
        self._child = Child()

    def embed(self, texts: list[str], *, query: bool = False) -> Vectors:
        """Unit vectors of papers or of queries, each cut at the window."""
        if self.tokens and self._send_tokens:
            return self._child.vectors("embed_tokens", **self._target, ids=self.tokens.ids(texts, query=query))
        return self._child.vectors("embed", **self._target, texts=list(map(without_surrogates, texts)), query=query)

    def close(self) -> None:
        """End the child."""
        self._child.close()


Engine = GraphEngine | TorchEngine
