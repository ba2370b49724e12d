"""Real papers for benchmarks, from `../shared`, and their vectors, which are embedded once and then cached."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

from explorer.embedding.model import DEFAULT_MODEL, resolve_model
from explorer.evaluation.relevance import read_corpus
from explorer.formats.records.fields import to_paper
from explorer.paper import Paper
from explorer.storage.remembered import remembered_vectors
from explorer.vectors.arrays import Vectors, unit

SHARED = Path(__file__).resolve().parents[2] / "shared"


def corpus(*names: str) -> list[Paper]:
    """Every row of the named corpora, such as "icml-2025", duplicates included."""
    files = ((SHARED / "corpora" / f"{name}.jsonl.gz").read_bytes() for name in names)
    return [to_paper(json.loads(line)) for data in files for line in gzip.decompress(data).splitlines()]


def eval_corpus(name: str) -> list[Paper]:
    """The papers of a relevance set, such as "scifact"."""
    return read_corpus(SHARED / "eval" / name)


def vectors_for(papers: Iterable[Paper], model: str = DEFAULT_MODEL, *, precision: str | None = None) -> Vectors:
    return unit(remembered_vectors(resolve_model(model, precision=precision), [paper.text for paper in papers]))
