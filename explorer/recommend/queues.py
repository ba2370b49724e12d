"""An index's papers in order of merit for each interest of a library."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from explorer.paper import Paper
from explorer.recommend.interests import find_interests
from explorer.recommend.library import Library
from explorer.recommend.wording import Text, Wording
from explorer.search.background import background
from explorer.search.citations import with_co_citations
from explorer.search.features import part_of
from explorer.search.off_topic import paper_is_far
from explorer.search.query import Query, paper_query
from explorer.search.ranking import Ranked, Scope, ranking
from explorer.search.searching import away_from
from explorer.storage.searchable import SearchView
from explorer.text.group_names import name_groups
from explorer.vectors.arrays import Scores
from explorer.vectors.cosines import nearest_examples

_BACKGROUND_FOR_NAMES = 100
_MOST_CANDIDATES, _FEWEST_CANDIDATES = 600, 150
_EXAMPLES_READ = 200
_DISLIKES_USED = 200
_SEARCH_WEIGHT = 0.3  # of the search's own score, where wording has 1
_LEAST_WORDING_SPREAD = 0.003  # so that a few chance words do not decide, as between texts in two languages


@dataclass(frozen=True, eq=False)
class Queue:
    """The papers for one interest, best first. `close` is how many of them are close to one of its `examples`."""

    name: str
    examples: list[Paper]
    query: Query
    ranked: Iterator[Ranked]
    close: float


def queues_for(view: SearchView, library: Library, disliked: Sequence[int], scope: Scope) -> list[Queue]:
    """A queue for each interest, the largest first."""
    interests = find_interests(library.vectors, background(view).centre)
    groups = [[library.papers[row] for row in rows] for rows in interests]
    names = name_groups(groups, background=view.db.papers(background(view).keys[:_BACKGROUND_FOR_NAMES]))
    disliked = disliked[-_DISLIKES_USED:]
    unlike = view.db.papers(disliked)
    wording, queues = Wording(), []
    for name, examples, rows in zip(names, groups, interests, strict=True):
        query = away_from(view, paper_query(view.keyword, examples, library.vectors[rows]), disliked)
        query = with_co_citations(view, query, [key for row in rows if (key := library.keys[row]) is not None], scope)
        ranked = ranking(view, query, scope)
        count = max(_FEWEST_CANDIDATES, round(_MOST_CANDIDATES * math.sqrt(len(rows) / len(library.papers))))
        first = list(islice(ranked, count))
        similarities = _similarities(query, first)
        if scope.mode == "hybrid" and first:
            texts, like = (
                view.db.texts([each.key for each in first]),
                examples[:: math.ceil(len(rows) / _EXAMPLES_READ)],
            )
            shared = wording.scores([texts[each.key] for each in first], _texts(like), _texts(unlike))
            first = _reordered(first, shared, _are_related(view, similarities))
        queues.append(Queue(name, examples, query, chain(first, ranked), _count_close(view, similarities)))
    return queues


def _texts(papers: list[Paper]) -> list[Text]:
    return [(paper.title, paper.abstract) for paper in papers]


def _similarities(query: Query, candidates: list[Ranked]) -> Scores:
    vectors = np.array([each.vector for each in candidates], np.float32).reshape(-1, query.vectors.shape[1])
    return nearest_examples(vectors, query.vectors)[1]


def _reordered(candidates: list[Ranked], shared_wording: Scores, related: NDArray[np.bool_]) -> list[Ranked]:
    """Each score is divided by its spread among the candidates. Citations keep their weight beside the text's total."""
    citations = np.array([part_of(each.features, "citations") for each in candidates])
    text = np.array([each.score for each in candidates]) - citations
    search = (_SEARCH_WEIGHT * text + (1 + _SEARCH_WEIGHT) * citations) / max(text.std(), 1e-6)
    scores = search + shared_wording / max(shared_wording.std(), _LEAST_WORDING_SPREAD)
    # Unrelated papers come last, or one rare word could lift a paper from another field to the top.
    return [candidates[row] for row in np.lexsort((-scores, ~related))]


def _are_related(view: SearchView, similarities: Scores) -> NDArray[np.bool_]:
    """Which similarities are at least a quarter of the way from a random pair's to the best one."""
    centre = background(view).centre
    above_random = similarities - centre @ centre
    related: NDArray[np.bool_] = above_random >= above_random.max() / 4
    return related


def _count_close(view: SearchView, similarities: Scores) -> float:
    """Infinite if every candidate is close, or if some papers still wait for the vectors that would tell."""
    far = 0 if view.pending else sum(paper_is_far(view, similarity) for similarity in similarities.tolist())
    return len(similarities) - far if far or not len(similarities) else math.inf
