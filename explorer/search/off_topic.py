"""Whether even the best hit is far from the query. What counts as far is read off the index and its model."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from explorer.notices import notice
from explorer.search.background import FEWEST_PAPERS, background, unrelated_cosine
from explorer.search.hit import Hit
from explorer.search.query import Query
from explorer.search.ranking import Scope, ranking, to_hits
from explorer.search.why import STRONG_MATCH
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Vectors

JUDGED = 10
"""How many hits decide whether anything is close, whatever k is."""

_PAPERS_TRIED = 31
_LOW_SIMILARITY = 0.35


def text_is_far(view: SearchView, vector: Vectors, best: float) -> bool:
    """A query from another field is far both from its best hit and from the average paper.

    Those two cosines are added, and set against half of a paper's usual cosine to its nearest neighbour. All are
    counted from the model's cosine for unrelated texts.
    """
    sample = background(view)
    if len(sample.keys) < FEWEST_PAPERS:
        return False
    zero = unrelated_cosine(view)
    closeness = (best - zero) + (float(vector @ sample.centre) - zero)
    # The first test spares most queries the neighbour search.
    return 2 * closeness < 1 - zero and 2 * closeness < _neighbour_cosine(view) - zero


def paper_is_far(view: SearchView, best: float) -> bool:
    """Whether a paper's best hit is more like a random pair of the index's papers than like a nearest neighbour."""
    sample = background(view)
    random_pair = float(sample.centre @ sample.centre)
    if len(sample.keys) < FEWEST_PAPERS or 2 * best >= random_pair + 1:
        return False
    return 2 * best < random_pair + _neighbour_cosine(view)


def has_exact_match(view: SearchView, query: Query) -> bool:
    """Whether a paper has all of a text's words. That is close enough, since a model knows no new acronym."""
    return bool(query.subjects and len(view.keyword.having(query.subjects)))


def found_by_words(hit: Hit, unrelated: float) -> bool:
    """Whether a hit matches the query's words well although its similarity is low, as with an acronym."""
    is_low = hit.similarity is not None and hit.similarity - unrelated < _LOW_SIMILARITY * (1 - unrelated)
    return is_low and hit.why.word_match >= STRONG_MATCH


def best_similarity(hits: Sequence[Hit]) -> float:
    return max((hit.similarity or 0 for hit in hits), default=0)


def note_far(
    view: SearchView, query: Query, scope: Scope, hits: Sequence[Hit], is_far: Callable[[Sequence[Hit]], bool]
) -> None:
    """Say why the hits are far: the filters leave out the close papers, or the index has none."""
    best = round(best_similarity(hits), 6)
    unfiltered = islice(ranking(view, query, replace(scope, mode="dense", among=None), 2 * JUDGED), JUDGED)
    if scope.among and (not is_far(to_hits(view, query, unfiltered)) or has_exact_match(view, query)):
        text = f"The filters leave out the close papers: among those that pass, the best similarity is {best:.2f}."
        notice("narrow_filter", text, remedy="Widen or remove a filter.", best=best)
        return
    text = f"Nothing in this index is close: the best similarity is {best:.2f}."
    if query.task == "draft":
        notice(
            "nothing_close",
            f"No hit is close to the draft (best similarity {best:.2f}). The index may not cover its field.",
            best=best,
        )
    elif any(found_by_words(hit, unrelated_cosine(view)) for hit in hits):
        notice("nothing_close", f"{text} Some hits do have your words.", best=best)
    else:
        threshold = min(1, math.floor(10 * best + 1) / 10)
        remedy = f"To leave out such hits, pass min_similarity={threshold}."
        notice("nothing_close", text, remedy=remedy, best=best, threshold=threshold)


def _neighbour_cosine(view: SearchView) -> float:
    sample = background(view)
    if sample.neighbour_cosine is None:
        _, cosines = view.dense.search(sample.vectors[:_PAPERS_TRIED], 2)
        sample.neighbour_cosine = float(np.sort(cosines[:, 1])[len(cosines) // 2])
    return sample.neighbour_cosine
