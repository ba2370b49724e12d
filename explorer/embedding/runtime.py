"""Running ONNX graphs on the CPU."""

import os
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from explorer.embedding.prepared import TOKEN_VECTORS
from explorer.vectors.arrays import Vectors, unit

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; without it, onnxruntime reports on its use
import onnxruntime

_CPU = ["CPUExecutionProvider"]


class Graph:
    """A loaded graph. It embeds one text a call, on the caller's thread, and any number of threads may call it.

    One text a call needs no padding, and keeps int8's activation scales from depending on other texts.
    Repacking the weights (`packed`) speeds every call up, but takes longer than it saves on a single query.
    """

    def __init__(self, path: Path, *, packed: bool) -> None:
        options = _options(onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)  # `optimise` has done it already
        options.enable_mem_pattern = False  # it would keep a plan for each length of text
        options.add_session_config_entry("session.disable_prepacking", "0" if packed else "1")
        self._session = onnxruntime.InferenceSession(str(path), options, providers=_CPU)
        self._inputs = [each.name for each in self._session.get_inputs()]
        if "token_vectors" in self._inputs:
            self._token_vectors = np.load(path.with_name(TOKEN_VECTORS), mmap_mode="r")

    def embed(self, ids: Sequence[int]) -> Vectors:
        """The unit vector of one text's tokens."""
        row = np.array([ids], dtype=np.int64)
        given = {name: row if name == "ids" else self._token_vectors[row].astype(np.float32) for name in self._inputs}
        (vectors,) = self._session.run(None, given)
        return unit(vectors[0])


def optimise(source: Path, target: Path, *, approximate: bool) -> None:
    """Save a graph with its operators fused, and its weights in a file beside it that loading only has to map."""
    # The level above this one lays weights out for one kind of CPU, and a cluster's workers may have another.
    options = _options(onnxruntime.GraphOptimizationLevel.ORT_ENABLE_EXTENDED)
    options.optimized_model_filepath = str(target)
    options.add_session_config_entry("session.disable_prepacking", "1")
    options.add_session_config_entry("session.optimized_model_external_initializers_file_name", f"{target.stem}.bin")
    options.add_session_config_entry("optimization.enable_gelu_approximation", "1" if approximate else "0")
    # This fusion is four times slower than the two operators that it replaces.
    onnxruntime.InferenceSession(str(source), options, providers=_CPU, disabled_optimizers=["SkipLayerNormFusion"])


def _options(level: onnxruntime.GraphOptimizationLevel) -> onnxruntime.SessionOptions:
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = level
    options.intra_op_num_threads = 1
    options.log_severity_level = 4  # failures are raised anyway
    return options
