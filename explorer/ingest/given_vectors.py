"""Vectors that arrive with their records: which can be stored, and whether the index's own model made them."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from explorer.embedding.bulk import embed_batches
from explorer.embedding.model import Model
from explorer.paper import Record, Skipped

_TRIED = 5
_LEAST_COSINE = 0.8
"""A model's int8 and fp32 vectors of one abstract have 0.99. Those of its close relatives have about 0.4 to 0.7."""


def with_usable_vectors(records: Iterable[Record | Skipped], model: Model) -> list[Record | Skipped]:
    """A vector that is damaged, or that names another model, is dropped, and its paper is embedded as usual."""
    return [
        each if isinstance(each, Skipped) or _is_usable(each, model) else replace(each, vector=None) for each in records
    ]


def are_foreign(records: Sequence[Record | Skipped], model: Model) -> bool:
    """Whether the vectors that name no model are unlike this model's, judged by embedding a few of their papers."""
    unnamed = [
        (each.paper, each.vector)
        for each in records
        if isinstance(each, Record) and each.vector is not None and not each.model and each.paper.text
    ]
    tried = unnamed[:: len(unnamed) // _TRIED + 1]
    # The user may have embedded only the titles or only the abstracts.
    batches = [(given, list({paper.text, paper.title, paper.abstract} - {""})) for paper, given in tried]
    cosines = [
        (own @ given).max() for given, own in embed_batches(model, batches, total=3 * len(batches), device="cpu")
    ]
    return bool(cosines and np.median(cosines) < _LEAST_COSINE)


def _is_usable(record: Record, model: Model) -> bool:
    if (vector := record.vector) is None:
        return True
    return (
        record.model in ("", model.identity)
        and vector.shape == (model.dimension,)
        and bool(0.9 < vector @ vector < 1.1)
    )
