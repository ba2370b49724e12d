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

_UNLIKE_WEIGHT = 0.5
_RIDGE = 2
_FEATURES_AT_ONCE = 4096

_Counts = tuple[NDArray[np.int64], NDArray[np.int64]]


class Wording:
    """Remembers the texts that it has read, since several interests have candidates in common."""

    def __init__(self) -> None:
        self._numbers: dict[str, int] = {}
        self._read: dict[Text, _Counts] = {}

    def scores(self, candidates: Sequence[Text], like: Sequence[Text], unlike: Sequence[Text]) -> Scores:
        """The mean of two measures, on the scale of a cosine: likeness to the examples, and a learnt prediction."""
        cosines = self.cosines([*candidates, *like, *unlike])
        is_example = np.repeat([False, True, False], [len(candidates), len(like), len(unlike)])
        # The root mean square rewards a strong match with one example more than weak ones with many.
        squares = cosines[: len(candidates), len(candidates) :] ** 2
        likeness = np.sqrt(squares[:, : len(like)].mean(axis=1))
        if unlike:
            likeness -= _UNLIKE_WEIGHT * np.sqrt(squares[:, len(like) :].mean(axis=1))
        predicted = _predicted_without_each(cosines, is_example)[: len(candidates)]
        mean: Scores = (likeness + predicted * likeness.std() / max(predicted.std(), 1e-6)) / 2
        return mean

    def cosines(self, texts: Sequence[Text]) -> Scores:
        """Between each two of the texts."""
        features, counts = zip(*map(self._counts, texts), strict=True)
        row = np.repeat(np.arange(len(texts)), [len(each) for each in features])
        _, feature, users = np.unique(np.concatenate(features), return_inverse=True, return_counts=True)
        weight = (1 + np.log(np.concatenate(counts))) * np.log((len(texts) + 1) / users)[feature]
        weight /= np.sqrt(np.bincount(row, weights=weight**2))[row]

        # A feature that only one text has adds to no cosine, and most are of that kind.
        shared = users > 1
        column = np.where(shared, shared.cumsum() - 1, -1)[feature]
        cosines = np.zeros((len(texts), len(texts)), np.float32)
        for start in range(0, shared.sum(), _FEATURES_AT_ONCE):
            block = np.zeros((len(texts), _FEATURES_AT_ONCE), np.float32)
            inside = (column >= start) & (column < start + _FEATURES_AT_ONCE)
            block[row[inside], column[inside] - start] = weight[inside]
            cosines += block @ block.T
        np.fill_diagonal(cosines, 1)
        return cosines

    def _counts(self, text: Text) -> _Counts:
        """A number for each of a text's terms and pairs of terms, and how often it occurs."""
        if text not in self._read:
            numbers = self._numbers
            terms = np.array(
                [numbers.setdefault(each, len(numbers) + 1) for each in terms_of(indexed_text(*text))], np.int64
            )
            self._read[text] = np.unique(np.append(terms, (terms[:-1] << 32) + terms[1:]), return_counts=True)
        return self._read[text]


def _predicted_without_each(cosines: Scores, is_example: NDArray[np.bool_]) -> Scores:
    """For each text, whether it is an example, as kernel ridge regression predicts it from all the other texts.

    This learns the words that tell the examples from the candidates. The closed form needs one inverse for all texts.
    """
    inverse = np.linalg.inv(cosines + _RIDGE * np.eye(len(cosines), dtype=np.float32))
    predicted: Scores = is_example - inverse @ is_example / inverse.diagonal()
    return predicted
