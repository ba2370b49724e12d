"""Whether even the best hit is far away. What counts as far is read off the index and its model."""

from functools import cache

import numpy as np

from explorer.embedding.model import Model
from explorer.search.background import FEWEST_PAPERS, background
from explorer.storage.store import View
from explorer.vectors.arrays import Vectors

_PAPERS_TRIED = 31
_TEXT_SHARE = 0.5
_UNRELATED = (
    "glacier retreat in the Andes",
    "contract law reform",
    "baroque organ music",
    "kidney transplant outcomes",
)


def text_is_far(view: View, vector: Vectors, best: float) -> bool:
    """A query from another field is far both from its best hit and from the average paper.

    Those two cosines are added, and set against a paper's usual cosine to its nearest neighbour. All are counted from
    the model's cosine for unrelated texts, which is near 0 for some models and 0.7 for others.
    """
    sample = background(view)
    if len(sample.keys) < FEWEST_PAPERS:
        return False
    zero = _unrelated_cosine(view.model)
    closeness = (best - zero) + (float(vector @ sample.centre) - zero)
    # The first test spares most queries the neighbour search.
    return closeness < _TEXT_SHARE * (1 - zero) and closeness < _TEXT_SHARE * (_neighbour_cosine(view) - zero)


def paper_is_far(view: View, best: float) -> bool:
    """Whether a paper's best hit is more like a random pair of the index's papers than like a nearest neighbour."""
    sample = background(view)
    random_pair = float(sample.centre @ sample.centre)
    if len(sample.keys) < FEWEST_PAPERS or 2 * best >= random_pair + 1:
        return False
    return 2 * best < random_pair + _neighbour_cosine(view)


def _neighbour_cosine(view: View) -> float:
    sample = background(view)
    if sample.neighbour_cosine is None:
        _, cosines = view.dense.search(sample.vectors[:_PAPERS_TRIED], 2)
        sample.neighbour_cosine = float(np.sort(cosines[:, 1])[len(cosines) // 2])
    return sample.neighbour_cosine


@cache
def _unrelated_cosine(model: Model) -> float:
    from explorer.embedding.encoder import load_encoder  # a query by id does without

    vectors = load_encoder(model).queries(_UNRELATED)
    return float((vectors @ vectors.T)[~np.eye(len(vectors), dtype=bool)].mean())
