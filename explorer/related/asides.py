"""Keeping a place for a passage on another subject, which the rest of a long draft would drown."""

from collections.abc import Iterator

import numpy as np

from explorer.search.background import unrelated_cosine
from explorer.search.query import Query
from explorer.search.ranking import Ranked, Scope, ranking, scored
from explorer.storage.searchable import SearchView

_EVERY = 10
_NEAREST = 3  # papers for each passage, since the first may be cited
_FAR, _CLOSE = 0.35, 0.5  # shares of the model's range of cosines


def ranking_with_asides(view: SearchView, query: Query, scope: Scope) -> Iterator[Ranked]:
    """Every tenth place may go to a paper that is close to a passage from which all hits so far are far.

    It takes the score of the paper that comes next.
    """
    unrelated = unrelated_cosine(view)
    far, close = (unrelated + share * (1 - unrelated) for share in (_FAR, _CLOSE))
    keys, cosines = view.dense.search(query.vectors, _NEAREST, among=scope.among, exact=scope.exact)
    is_offered = (cosines >= max(close, scope.min_similarity or 0)) & (scope.mode != "keyword")
    is_unserved = np.ones(len(query.vectors), np.bool_)
    given, place = set(scope.without), 1

    def give(hit: Ranked) -> Ranked:
        nonlocal place
        place += 1
        given.update([hit.key, *view.copies(hit.key)])
        is_unserved[query.vectors @ hit.vector >= far] = False
        return hit

    for hit in ranking(view, query, scope):
        if place % _EVERY == 0 and hit.key not in given:
            waiting = is_offered & is_unserved[:, None]
            best_first = keys[waiting][np.argsort(-cosines[waiting], kind="stable")].tolist()
            if aside := next((key for key in best_first if given.isdisjoint([key, *view.copies(key)])), None):
                yield give(scored(view, query, np.array([aside]), scope.mode)[0].rescored(hit.score))
        if hit.key not in given:
            yield give(hit)
