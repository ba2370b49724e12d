"""Turning a sentence-transformer into ONNX graphs, and keeping only those that agree with it. Runs in the child."""

import tempfile
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from explorer.arrays import Vectors, unit
from explorer.embedding.pipeline import encode, load_pipeline
from explorer.embedding.prepared import TOKENIZER, Prepared, write_manifest
from explorer.embedding.probes import PROBES
from explorer.embedding.runtime import Graph, optimise
from explorer.embedding.tokens import Tokens
from explorer.embedding.tracing import trace

LEAST_AGREEMENT = {"fp32": 0.9999, "int8": 0.98}


def export_model(name: str, revision: str, folder: Path) -> None:
    """Prepare a model in a new folder. One that will not export is recorded as having no graphs."""
    pipeline = load_pipeline(name, revision, "cpu")
    expected = np.vstack([encode(pipeline, PROBES[:2], query=True), encode(pipeline, PROBES[2:], query=False)])
    folder.mkdir()
    window = _save_tokenizer(pipeline, folder)
    prompts = pipeline.prompts
    prepared = Prepared(folder, revision, expected.shape[1], window, prompts["query"], prompts["document"], {})
    texts = [prompts["query" if place < 2 else "document"] + probe for place, probe in enumerate(PROBES)]
    graphs = {}
    for precision in ("fp32", "int8") if window else ():
        with suppress(Exception):  # tracing someone else's architecture can fail in any way at all
            graphs[precision] = _export_graph(pipeline, prepared, precision, texts, expected)
        if precision not in graphs:
            for path in folder.glob(f"{precision}.*"):
                path.unlink()
            break
    write_manifest(replace(prepared, graphs=graphs))


def agreement(found: Vectors, expected: Vectors) -> float:
    """The mean cosine once the common direction is removed: in models such as E5, any two texts have a high one."""
    centre = expected.mean(axis=0)
    return float((unit(found - centre) * unit(expected - centre)).sum(axis=1).mean())


def _save_tokenizer(pipeline: SentenceTransformer, folder: Path) -> int | None:
    """Returns the window. A model's own tokenizer file may cut and pad at a length that `encode` does not use."""
    tokenizer = getattr(getattr(pipeline[0], "tokenizer", None), "backend_tokenizer", None)
    window = pipeline.max_seq_length
    if tokenizer is None or not isinstance(window, int):
        return None
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.save(str(folder / TOKENIZER), pretty=False)
    return window


def _export_graph(
    pipeline: SentenceTransformer, prepared: Prepared, precision: str, texts: list[str], expected: Vectors
) -> float:
    """Write one graph and check it. Returns the CPU seconds that it takes for the longest text."""
    tokens = Tokens(prepared)
    inputs = [tokens.ids(text) for text in texts]
    target = prepared.folder / f"{precision}.onnx"
    with tempfile.TemporaryDirectory(dir=prepared.folder) as scratch:
        trace(pipeline, inputs, Path(scratch) / "traced.onnx", int8=precision == "int8")
        optimise(Path(scratch) / "traced.onnx", target)
    graph = Graph(target, packed=True)
    if not agreement(np.stack([graph.embed(ids) for ids in inputs]), expected) >= LEAST_AGREEMENT[precision]:
        raise ArithmeticError(f"the {precision} graph disagrees with the model")
    started = time.process_time()
    graph.embed(inputs[-1])
    return time.process_time() - started
