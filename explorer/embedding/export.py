"""Turning a sentence-transformer into ONNX graphs, and keeping only those that agree with it. Runs in the child."""

import tempfile
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sentence_transformers import SentenceTransformer

from explorer.embedding.pipeline import encode, load_pipeline
from explorer.embedding.prepared import TOKEN_VECTORS, Prepared, write_manifest
from explorer.embedding.probes import PAPERS, QUERIES
from explorer.embedding.quantising import quantise
from explorer.embedding.runtime import Graph, optimise
from explorer.embedding.tokens import Tokens
from explorer.embedding.vocabularies import save_tokenizer
from explorer.vectors.arrays import Vectors, unit

LEAST_AGREEMENT = {"fp32": 0.9999, "int8": 0.98}

_LARGE_VOCABULARY = 100_000  # tokens


def export_model(name: str, revision: str, folder: Path) -> None:
    """Prepare a model in a new folder. One that will not export is recorded as having no graphs."""
    pipeline = load_pipeline.__wrapped__(name, revision, "cpu")  # not the shared copy, since tracing changes it
    expected = np.vstack([encode(pipeline, QUERIES, query=True), encode(pipeline, PAPERS, query=False)])
    folder.mkdir()
    tokenizer: Any = getattr(getattr(pipeline[0], "tokenizer", None), "backend_tokenizer", None)
    window = pipeline.max_seq_length if tokenizer is not None else None
    prefixes = pipeline.prompts["query"] or "", pipeline.prompts["document"] or ""
    prepared = Prepared(folder, revision, expected.shape[1], window, *prefixes, graphs={})
    graphs = {}
    if window:
        save_tokenizer(tokenizer, folder)
        try:
            for precision, seconds in _faithful_graphs(pipeline, prepared, expected):
                graphs[precision] = seconds
        except (OSError, MemoryError):
            raise  # a fault of this machine must not be recorded as a model that cannot be exported
        except Exception:
            pass  # tracing an unknown architecture can raise anything; the model then runs through torch
    for path in folder.iterdir():
        if (path.stem in LEAST_AGREEMENT and path.stem not in graphs) or (path.name == TOKEN_VECTORS and not graphs):
            path.unlink()
    write_manifest(replace(prepared, graphs=graphs))


def agreement(found: Vectors, expected: Vectors) -> float:
    """The mean cosine once the common direction is removed: in models such as E5, any two texts have a high one."""
    centre = expected.mean(axis=0)
    return float((unit(found - centre) * unit(expected - centre)).sum(axis=1).mean())


def _faithful_graphs(
    pipeline: SentenceTransformer, prepared: Prepared, expected: Vectors
) -> Iterator[tuple[str, float]]:
    """Write the graphs. Yields each precision that passes its check, with its seconds for the longest text."""
    tokens = Tokens(prepared)
    inputs = tokens.ids(QUERIES, query=True) + tokens.ids(PAPERS, query=False)

    def check(source: Path, precision: str) -> float | None:
        target = prepared.folder / f"{precision}.onnx"
        optimise(source, target, approximate=precision == "int8")
        graph = Graph(target, packed=True)
        found = [graph.embed(ids) for ids in inputs[:-1]]
        started = time.perf_counter()  # Windows counts a thread's own time in steps of 16 ms, so that can be 0
        found.append(graph.embed(inputs[-1]))
        seconds = time.perf_counter() - started
        return seconds if agreement(np.stack(found), expected) >= LEAST_AGREEMENT[precision] else None

    with tempfile.TemporaryDirectory(dir=prepared.folder) as scratch:
        traced, quantised = Path(scratch) / "traced.onnx", Path(scratch) / "quantised.onnx"
        # Tracing records only the steps that its sample needs, and a short text needs no sliding-window mask.
        _trace(pipeline, max(inputs, key=len), traced, prepared.folder)
        if (seconds := check(traced, "fp32")) is None:
            return
        yield "fp32", seconds
        for scale_each_token in (False, True):  # the faster form first
            quantise(traced, quantised, scale_each_token=scale_each_token)
            if (seconds := check(quantised, "int8")) is not None:
                yield "int8", seconds
                return


class _OneText(torch.nn.Module):
    """The whole pipeline, pooling included. A lone text has no padding, so the graph spends no time on a mask."""

    def __init__(self, pipeline: SentenceTransformer) -> None:
        super().__init__()
        self.pipeline = pipeline

    def forward(self, ids: torch.Tensor, token_vectors: torch.Tensor | None = None) -> Any:
        if token_vectors is not None:
            transformer: Any = self.pipeline[0].auto_model
            transformer.get_input_embeddings().forward = lambda _: token_vectors
        return self.pipeline({"input_ids": ids})["sentence_embedding"]


def _trace(pipeline: SentenceTransformer, sample: list[int], target: Path, folder: Path) -> None:
    """A large vocabulary's vectors become a file in `folder`, and an input of the graph.

    They are nine tenths of a small multilingual model. Inside the graph, every step of the export would copy them.
    """
    transformer: Any = pipeline[0].auto_model
    transformer.set_attn_implementation("eager")
    inputs, lookup = {"ids": torch.tensor([sample])}, transformer.get_input_embeddings()
    with torch.no_grad():
        if type(lookup) is torch.nn.Embedding and lookup.num_embeddings > _LARGE_VOCABULARY:
            np.save(folder / TOKEN_VECTORS, lookup.weight.half().numpy())
            inputs["token_vectors"] = lookup(inputs["ids"])
            transformer.set_input_embeddings(torch.nn.Identity())
        torch.onnx.export(
            _OneText(pipeline).eval(),
            tuple(inputs.values()),
            str(target),
            input_names=list(inputs),
            dynamic_axes={name: {1: "tokens"} for name in inputs},
            opset_version=17,
            dynamo=False,
        )
