"""How much of their wording papers share with some examples: TF-IDF over words and pairs of words.

The keyword index knows only single terms, and takes their IDF from the whole index. Here the IDF comes from the papers
at hand, so the words that all of a field uses count for little, and its narrower phrases for much.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from explorer.text.terms import words_of
from explorer.vectors.arrays import Scores

_DISLIKE_WEIGHT = 0.5
_FEATURES_AT_ONCE = 4096


def shared_wording(candidates: Sequence[str], liked: Sequence[str], disliked: Sequence[str]) -> Scores:
    """Each candidate's likeness to the liked texts, less part of its likeness to the disliked ones."""
    # The root mean square rewards a strong match with one example more than weak ones with many.
    squares = tfidf_cosines(candidates, [*liked, *disliked]) ** 2
    likeness: Scores = np.sqrt(squares[:, : len(liked)].mean(axis=1))
    if disliked:
        likeness -= _DISLIKE_WEIGHT * np.sqrt(squares[:, len(liked) :].mean(axis=1))
    return likeness


def tfidf_cosines(candidates: Sequence[str], examples: Sequence[str]) -> Scores:
    """A row for each candidate, and a column for each example."""
    features, counts = zip(*map(_feature_counts, [*candidates, *examples]), strict=True)
    row = np.repeat(np.arange(len(features)), [len(each) for each in features])
    _, feature, frequency = np.unique(np.concatenate(features), return_inverse=True, return_counts=True)
    weight = (1 + np.log(np.concatenate(counts))) * np.log((len(features) + 1) / frequency)[feature]
    weight /= np.sqrt(np.bincount(row, weights=weight**2))[row]

    # Only a feature that both a candidate and an example have adds to a cosine, and few do.
    in_examples = np.bincount(feature[row >= len(candidates)], minlength=len(frequency))
    is_shared = (in_examples > 0) & (in_examples < frequency)
    column = np.where(is_shared, is_shared.cumsum() - 1, -1)[feature]
    cosines = np.zeros((len(candidates), len(examples)), np.float32)
    for start in range(0, is_shared.sum(), _FEATURES_AT_ONCE):
        block = np.zeros((len(features), _FEATURES_AT_ONCE), np.float32)
        inside = (column >= start) & (column < start + _FEATURES_AT_ONCE)
        block[row[inside], column[inside] - start] = weight[inside]
        cosines += block[: len(candidates)] @ block[len(candidates) :].T
    return cosines


@lru_cache(maxsize=4000)  # the next interest, and the next round of marking, have mostly the same candidates
def _feature_counts(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The hash of each of a text's words and pairs of words, and how often it occurs."""
    words = np.array([hash(word) for word in words_of(text)], np.int64)
    pairs = 31 * words[:-1] + words[1:]  # wraps around, as a hash may
    return np.unique(np.append(words, pairs), return_counts=True)
