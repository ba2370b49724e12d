"""Keeping a place for a passage on another subject, which the rest of a long draft would drown."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from explorer.search.background import unrelated_cosine
from explorer.search.query import Query
from explorer.search.ranking import Ranked
from explorer.storage.searchable import SearchView

_POOL = 200
_EVERY = 10
_LEAST_GAIN = 0.25  # of the model's range of cosines


def with_asides(view: SearchView, query: Query, ranked: Iterator[Ranked]) -> Iterator[Ranked]:
    """Every tenth place may go to the paper that is much closer to some passage than any hit so far.

    It takes the score of the paper whose place it takes.
    """
    waiting = list(islice(ranked, _POOL))
    cosines = [query.vectors @ each.vector for each in waiting]
    least_gain = _LEAST_GAIN * (1 - unrelated_cosine(view))
    closest = np.full(len(query.vectors), unrelated_cosine(view))
    for place in range(1, len(waiting) + 1):
        row, score = 0, waiting[0].score
        if place % _EVERY == 0 and (gains := (cosines - closest).max(axis=1)).max() >= least_gain:
            row = int(gains.argmax())
        closest = np.maximum(closest, cosines.pop(row))
        yield waiting.pop(row).rescored(score)
    yield from ranked
