"""How much of their wording papers share with some examples: TF-IDF over terms and pairs of terms.

The keyword index knows only single terms, and weighs them by their rarity in the whole index. Here rarity is measured
among the candidates, so the words that all of a field uses count for little, and its narrower phrases for much.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.storage.derived.keyword import indexed_text
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Scores

Text = tuple[str, str]
"""A title and an abstract."""

_Counts = tuple[NDArray[np.int64], NDArray[np.int64]]


class Wording:
    """Remembers the texts that it has read, since several interests have candidates in common."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._read: dict[Text, _Counts] = {}

    def cosines(self, candidates: Sequence[Text], examples: Sequence[Text]) -> Scores:
        """A row for each candidate, and a column for each example."""
        features, counts = zip(*map(self._counts, [*candidates, *examples]), strict=True)
        row = np.repeat(np.arange(len(features)), [len(each) for each in features])
        _, feature, users = np.unique(np.concatenate(features), return_inverse=True, return_counts=True)
        weight = (1 + np.log(np.concatenate(counts))) * np.log((len(features) + 1) / users)[feature]
        weight /= np.sqrt(np.bincount(row, weights=weight**2))[row]

        # Only a feature that both sides have adds to a cosine, and those are few enough for a dense matrix.
        by_examples = np.bincount(feature[row >= len(candidates)], minlength=len(users))
        shared = (by_examples > 0) & (by_examples < users)
        matrix, kept = np.zeros((len(features), shared.sum()), np.float32), shared[feature]
        matrix[row[kept], (shared.cumsum() - 1)[feature[kept]]] = weight[kept]
        return matrix[: len(candidates)] @ matrix[len(candidates) :].T

    def _counts(self, text: Text) -> _Counts:
        """A number for each of a text's terms and pairs of terms, and how often it occurs."""
        if text not in self._read:
            numbers = self._numbers
            terms = np.array(
                [numbers.setdefault(each, len(numbers) + 1) for each in terms_of(indexed_text(*text))], np.int64
            )
            self._read[text] = np.unique(np.append(terms, (terms[:-1] << 32) + terms[1:]), return_counts=True)
        return self._read[text]
