"""An index's papers in order of merit for each interest of a library."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from explorer.paper import Paper
from explorer.recommend.interests import find_interests
from explorer.recommend.library import Library
from explorer.recommend.wording import Wording
from explorer.search.background import background
from explorer.search.citations import with_co_citations
from explorer.search.farness import paper_is_far
from explorer.search.query import Query, paper_query, steered
from explorer.search.ranking import Ranked, Scope, ranking
from explorer.search.searching import example_query
from explorer.storage.store import View
from explorer.text.group_names import name_groups
from explorer.vectors.arrays import Scores
from explorer.vectors.cosines import nearest_examples

_BACKGROUND_FOR_NAMES = 100
_MOST_CANDIDATES, _FEWEST_CANDIDATES = 600, 150
_EXAMPLES_READ = 200
_DISLIKES_USED = 200
_DISLIKE_WEIGHT = -0.5
_SEARCH_WEIGHT = 0.4  # of the search's own score, where wording has 1
_LEAST_WORDING_SPREAD = 0.003  # so that a few chance words do not decide, as between texts in two languages


@dataclass(frozen=True, eq=False)
class Queue:
    """The papers for one interest, best first. `close` is how many of them are close to one of its `examples`."""

    name: str
    examples: list[Paper]
    query: Query
    ranked: Iterator[Ranked]
    close: float


def queues_for(view: View, library: Library, disliked: Sequence[int], scope: Scope) -> list[Queue]:
    """A queue for each interest, the largest first."""
    interests = find_interests(library.vectors, background(view).centre)
    groups = [[library.papers[row] for row in rows] for rows in interests]
    names = name_groups(groups, background=view.db.papers(background(view).keys[:_BACKGROUND_FOR_NAMES]))
    disliked = disliked[-_DISLIKES_USED:]
    away, unlike = example_query(view, disliked) if disliked else None, view.db.papers(disliked)
    wording, queues = Wording(), []
    for name, examples, rows in zip(names, groups, interests, strict=True):
        query = paper_query(view.keyword, examples, library.vectors[rows])
        query = steered(query, away, _DISLIKE_WEIGHT) if away else query
        query = with_co_citations(view, query, [key for row in rows if (key := library.keys[row]) is not None], scope)
        ranked = ranking(view, query, scope)
        count = max(_FEWEST_CANDIDATES, round(_MOST_CANDIDATES * math.sqrt(len(rows) / len(library.papers))))
        first = list(islice(ranked, count))
        close = _are_close(view, query, first)
        if scope.mode == "hybrid" and first:
            shared = _shared_wording(view, wording, first, examples[:: math.ceil(len(rows) / _EXAMPLES_READ)], unlike)
            first = _reordered(first, shared, close)
        queues.append(
            Queue(name, examples, query, chain(first, ranked), math.inf if first and all(close) else sum(close))
        )
    return queues


def _shared_wording(
    view: View, wording: Wording, candidates: list[Ranked], like: list[Paper], unlike: list[Paper]
) -> Scores:
    texts = view.db.texts([each.key for each in candidates])
    examples = [(paper.title, paper.abstract) for paper in (*like, *unlike)]
    # The root mean square rewards a strong match with one example more than weak ones with many.
    squares = wording.cosines([texts[each.key] for each in candidates], examples) ** 2
    shared: Scores = np.sqrt(squares[:, : len(like)].mean(axis=1))
    return shared + _DISLIKE_WEIGHT * np.sqrt(squares[:, len(like) :].mean(axis=1)) if unlike else shared


def _reordered(candidates: list[Ranked], shared_wording: Scores, close: list[bool]) -> list[Ranked]:
    """Each score is divided by its spread among the candidates. Citations keep their weight beside the text's total."""
    text, citations = np.array([(each.dense + each.keyword, each.citations) for each in candidates]).T
    search = (_SEARCH_WEIGHT * text + (1 + _SEARCH_WEIGHT) * citations) / max(text.std(), 1e-6)
    scores = search + shared_wording / max(shared_wording.std(), _LEAST_WORDING_SPREAD)
    # Close papers come first, or one rare word could lift a paper from another field to the top.
    return [candidates[row] for row in np.lexsort((-scores, np.logical_not(close)))]


def _are_close(view: View, query: Query, candidates: list[Ranked]) -> list[bool]:
    """While papers still wait for their vectors, there is no telling, and all count as close."""
    if view.pending or not candidates:
        return [True] * len(candidates)
    _, similarities = nearest_examples(np.stack([each.vector for each in candidates]), query.vectors)
    return [not paper_is_far(view, similarity) for similarity in similarities.tolist()]
