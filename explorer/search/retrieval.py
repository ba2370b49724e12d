"""Finding the papers that are worth scoring: the best from FAISS, the best from tantivy, and those with evidence."""

from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np

from explorer.search.candidates import Candidates
from explorer.search.query import Query
from explorer.storage.derived.dense import EXACT_UP_TO
from explorer.storage.searchable import SearchView
from explorer.storage.sql.selection import Selection
from explorer.vectors.arrays import Keys, Scores, Vectors, unit
from explorer.vectors.cosines import MOST_AT_ONCE

Mode = Literal["hybrid", "dense", "keyword"]

_EXAMPLES_SEARCHED = 30
_MANY_TERMS = 20
_COSINE_ERROR = 0.02  # of an approximate index
_NO_KEYS = np.empty(0, np.int64)


@dataclass(frozen=True)
class Scope:
    """How to search, and among which papers."""

    mode: Mode = "hybrid"
    among: Selection | None = None
    without: Collection[int] = ()
    exact: bool = False
    min_similarity: float | None = None


def retrieve(view: SearchView, query: Query, scope: Scope, depth: int) -> tuple[Candidates, bool]:
    """Each side's best `depth` papers in scope, and whether no other paper could be a hit.

    Those of `scope.without` are among them, and do not count towards the depth.
    """
    wanted = depth + len(scope.without)
    with ThreadPoolExecutor(1) as beside:  # tantivy and FAISS both release the interpreter's lock
        searching = beside.submit(_matching, view, query, scope, wanted)
        near = _nearest(view, query, scope, wanted)
        near_examples, has_all_similar = _near_each_example(view, query, scope, wanted)
    matching, bm25 = searching.result()
    named = np.array([*query.authors.values, *query.votes.values], np.int64)
    named = named[scope.among.holds(named)] if scope.among else named
    # np.unique would import numpy.ma, which takes as long as the search itself.
    keys = np.array(sorted({*np.concatenate([near, near_examples, matching, named]).tolist()}), np.int64)
    # A paper that waits for its vector is found by its words, so both lists must have ended.
    is_complete = has_all_similar or max(len(near), len(matching)) < wanted
    candidates = Candidates(view, query, keys, known_bm25=dict(zip(matching.tolist(), bm25.tolist(), strict=True)))
    return candidates, is_complete


def _matching(view: SearchView, query: Query, scope: Scope, k: int) -> tuple[Keys, Scores]:
    """It runs in another thread, outside the snapshot, so it must not read the database."""
    if scope.mode == "dense" or not query.terms:
        return _NO_KEYS, np.empty(0, np.float32)
    papers = view.keyword.paper_count
    # The short cut is for the slow cases only. For a few words and no filter, it would lose good hits.
    is_slow = len(query.terms) > _MANY_TERMS or (scope.among is not None and len(scope.among.keys) < papers / 10)
    quick = papers > EXACT_UP_TO and is_slow and scope.mode == "hybrid" and not scope.exact
    return view.keyword.search(query.terms, k, among=scope.among, quick=quick)


def _nearest(view: SearchView, query: Query, scope: Scope, k: int) -> Keys:
    if scope.mode == "keyword":
        return _NO_KEYS
    aim = query.vectors.mean(axis=0) + sum(each.weight * each.vectors.mean(axis=0) for each in query.steering)
    keys: Keys = _search(view, scope, unit(aim)[None], k)[0][0]
    return keys[keys >= 0]


def _near_each_example(view: SearchView, query: Query, scope: Scope, k: int) -> tuple[Keys, bool]:
    """A paper near one example may be far from their mean. Also, whether these are all that reach `min_similarity`."""
    if scope.min_similarity is not None:
        found, has_all, step = [], True, max(1, MOST_AT_ONCE // k)
        for start in range(0, len(query.vectors), step):
            keys, cosines = _search(view, scope, query.vectors[start : start + step], k)
            similar = (keys >= 0) & (cosines >= scope.min_similarity - _COSINE_ERROR)
            found.append(np.unique(keys[similar]))
            has_all &= not similar[:, -1].any()
        return np.concatenate(found), has_all
    if scope.mode == "keyword" or len(query.vectors) == 1:
        return _NO_KEYS, False
    # Every passage of a draft is searched, but a library's papers repeat each other, so a sample serves.
    vectors = query.vectors[:: 1 if query.task == "draft" else -(-len(query.vectors) // _EXAMPLES_SEARCHED)]
    keys = _search(view, scope, vectors, -(-3 * k // max(len(vectors), _EXAMPLES_SEARCHED)))[0]
    return keys[keys >= 0], False


def _search(view: SearchView, scope: Scope, vectors: Vectors, k: int) -> tuple[Keys, Scores]:
    return view.dense.search(vectors, k, among=scope.among, exact=scope.exact)
