"""Whether even the best hit is far away. What counts as far is read off the index and its model."""

import math
from collections.abc import Sequence

import numpy as np

from explorer.notices import notice
from explorer.search.background import FEWEST_PAPERS, background, unrelated_cosine
from explorer.search.hit import Hit
from explorer.storage.store import View
from explorer.vectors.arrays import Vectors

_PAPERS_TRIED = 31
_TEXT_SHARE = 0.5
_LOW_SIMILARITY = 0.35
_STRONG_MATCH = 0.3


def text_is_far(view: View, vector: Vectors, best: float) -> bool:
    """A query from another field is far both from its best hit and from the average paper.

    Those two cosines are added, and set against a paper's usual cosine to its nearest neighbour. All are counted from
    the model's cosine for unrelated texts.
    """
    sample = background(view)
    if len(sample.keys) < FEWEST_PAPERS:
        return False
    zero = unrelated_cosine(view)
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


def found_by_words(hit: Hit, unrelated: float) -> bool:
    """Whether a hit matches the query's words well although its similarity is low, as with an acronym."""
    room = 1 - unrelated
    is_low = hit.similarity is not None and hit.similarity - unrelated < _LOW_SIMILARITY * room
    return is_low and hit.why.keyword > _STRONG_MATCH * room


def best_similarity(hits: Sequence[Hit]) -> float:
    return max((hit.similarity or 0 for hit in hits), default=0)


def note_nothing_close(view: View, hits: Sequence[Hit]) -> None:
    """A least similarity is advised only if it would drop no hit that matches the query's words well."""
    best, unrelated = best_similarity(hits), unrelated_cosine(view)
    text = f"Nothing in this index is close: the best similarity is {best:.2f}."
    if any(found_by_words(hit, unrelated) for hit in hits):
        notice("nothing_close", f"{text} Some hits do have your words.", best=round(best, 6))
    else:
        threshold = min(1, math.floor(10 * best + 1) / 10)
        remedy = f"To leave out such hits, pass min_similarity={threshold}."
        notice("nothing_close", text, remedy=remedy, best=round(best, 6), threshold=threshold)


def note_narrow_filter(hits: Sequence[Hit]) -> None:
    best = best_similarity(hits)
    text = f"The filters leave out the close papers: among those that pass, the best similarity is {best:.2f}."
    notice("narrow_filter", text, remedy="Widen or remove a filter.", best=round(best, 6))


def _neighbour_cosine(view: View) -> float:
    sample = background(view)
    if sample.neighbour_cosine is None:
        _, cosines = view.dense.search(sample.vectors[:_PAPERS_TRIED], 2)
        sample.neighbour_cosine = float(np.sort(cosines[:, 1])[len(cosines) // 2])
    return sample.neighbour_cosine
