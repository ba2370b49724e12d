"""Placing papers in other languages among the English papers on their subject.

Rotated vectors alone will not do. Those of one language share a direction, so they are all each other's neighbours.
And a rotation is inexact, so their cosines to English papers are lower than those of English papers to each other.
"""

import numpy as np

from explorer.vectors.arrays import Vectors, unit

_PRIOR_PAPERS = 3  # the fewer papers a language has, the less of what they share is put down to the language
_TEMPERATURE = 0.015
_PULL = 2  # times the cosine, so that a paper with no English one on its subject stays where it is
_AT_ONCE = 256


def place(rotated: Vectors, english: Vectors) -> Vectors:
    """Vectors for some papers in one language, given their rotated ones and those of the index's English papers."""
    centre = english.sum(axis=0) / (len(english) + _PRIOR_PAPERS)
    neighbours = unit(english - centre)
    papers = unit(rotated - centre / 2)
    # What they share and their English neighbours lack is their language, and not their subject.
    language = (papers - _explained(papers, neighbours)).sum(axis=0) / (len(papers) + _PRIOR_PAPERS)
    papers = unit(papers - language)
    papers = unit(papers + _PULL * _explained(papers, neighbours))
    return unit(centre + np.sqrt(1 - centre @ centre) * papers)


def _explained(papers: Vectors, neighbours: Vectors) -> Vectors:
    """Each paper's projection on the mean of its nearest neighbours."""
    projections = np.zeros_like(papers)
    for start in range(0, len(papers) if len(neighbours) else 0, _AT_ONCE):
        some = papers[start : start + _AT_ONCE]
        cosines = some @ neighbours.T
        means = unit(np.exp((cosines - cosines.max(axis=1, keepdims=True)) / _TEMPERATURE) @ neighbours)
        projections[start : start + _AT_ONCE] = means * (some * means).sum(axis=1, keepdims=True).clip(min=0)
    return projections
