"""Placing texts in other languages among the English papers on their subject.

Rotated vectors alone will not do. A rotation is inexact, so their cosines to English papers are about half of what
English texts get. And those of one language share a direction, so such papers are all each other's neighbours.
"""

import numpy as np

from explorer.vectors.arrays import Vectors, unit

_PULL = 2
_PRIOR_PAPERS = 3  # the fewer papers a language has, the less of what they share is put down to the language


def pulled(vectors: Vectors, neighbours: Vectors) -> Vectors:
    """Each vector, moved towards its English neighbour. One that is unlike that neighbour hardly moves."""
    return unit(vectors + _PULL * _projected(vectors, neighbours))


def place(rotated: Vectors, neighbours: Vectors, centre: Vectors) -> Vectors:
    """Vectors for some papers in one language. `centre` is the mean of the index's English papers."""
    papers = unit(rotated - centre / 2)
    neighbours = unit(neighbours - centre) * neighbours.any(axis=1, keepdims=True)
    # What they share and their neighbours lack is their language, and not their subject.
    language = (papers - _projected(papers, neighbours)).sum(axis=0) / (len(papers) + _PRIOR_PAPERS)
    return unit(centre + np.sqrt(1 - centre @ centre) * pulled(unit(papers - language), neighbours))


def _projected(vectors: Vectors, onto: Vectors) -> Vectors:
    projections: Vectors = onto * (vectors * onto).sum(axis=-1, keepdims=True).clip(min=0)
    return projections
