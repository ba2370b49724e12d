"""An index's papers in order of merit for each interest of a library."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np
from numpy.typing import NDArray

from explorer.recommend.library import Library
from explorer.recommend.wording import shared_wording
from explorer.search.background import background
from explorer.search.citations import with_co_citations
from explorer.search.features import part_of
from explorer.search.off_topic import paper_is_far
from explorer.search.query import Query, paper_query
from explorer.search.ranking import Ranked, Scope, ranking
from explorer.search.searching import MARKS_USED, away_from
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Scores
from explorer.vectors.cosines import nearest_examples

_MOST_CANDIDATES, _FEWEST_CANDIDATES = 600, 150
_SEARCH_WEIGHT = 0.3  # of the search's own score, where wording has 1
_LEAST_WORDING_SPREAD = 0.003  # so that a few chance words do not decide, as between texts in two languages


@dataclass(eq=False)
class Queue:
    """The papers most like some `rows` of a library. Nothing is searched until the queue is first asked."""

    view: SearchView
    scope: Scope
    library: Library
    rows: NDArray[np.intp]
    disliked: Sequence[int]
    share: float
    """Its claim to places in the list."""

    @cached_property
    def query(self) -> Query:
        view, library = self.view, self.library
        query = paper_query(view.keyword, [library.papers[row] for row in self.rows], library.vectors[self.rows])
        keys = [key for row in self.rows if (key := library.keys[row]) is not None]
        return with_co_citations(view, away_from(view, query, self.disliked), keys, self.scope)

    @property
    def ranked(self) -> Iterator[Ranked]:
        """Best first. It is used up as it is read."""
        return self._searched[0]

    @property
    def close(self) -> float:
        """How many of its papers are close to one of the examples; infinite if all the candidates are."""
        return self._searched[1]

    @cached_property
    def _searched(self) -> tuple[Iterator[Ranked], float]:
        count = max(_FEWEST_CANDIDATES, round(_MOST_CANDIDATES * math.sqrt(len(self.rows) / len(self.library.papers))))
        ranked = ranking(self.view, self.query, self.scope, depth=2 * count)
        if not (first := list(islice(ranked, count))):
            return ranked, 0
        similarities = nearest_examples(np.stack([each.vector for each in first]), self.query.vectors)[1]
        if self.scope.mode == "hybrid":
            first = _reordered(first, self._wording(first), _are_related(self.view, similarities))
        far = 0 if self.view.pending else sum(paper_is_far(self.view, each) for each in similarities.tolist())
        return chain(first, ranked), len(first) - far if far else math.inf

    def _wording(self, candidates: list[Ranked]) -> Scores:
        def texts(keys: Sequence[int]) -> list[str]:
            found = self.view.db.texts(keys)
            return [" ".join(found[key]) for key in keys]

        liked = [self.library.papers[row].text for row in self.rows[:: math.ceil(len(self.rows) / MARKS_USED)]]
        return shared_wording(texts([each.key for each in candidates]), liked, texts(self.disliked[-MARKS_USED:]))


def queues_for(
    view: SearchView, scope: Scope, library: Library, interests: NDArray[np.int64], disliked: Sequence[int]
) -> list[Queue]:
    """A queue for each interest, in their order, and then one for the whole library if any paper is disliked.

    Without dislikes, the shares follow the interests' sizes. Each dislike lessens the share of the interest that it is
    nearest to, and adds to that of the whole library: the more one turns down, the more it matters what all the liked
    papers have in common and the disliked ones lack.
    """
    sizes = np.bincount(interests)
    nearest = interests[nearest_examples(view.db.vectors(disliked), library.vectors)[0]]
    shares = sizes * sizes / (sizes + np.bincount(nearest, minlength=len(sizes)))
    groups = [(np.flatnonzero(interests == number), share) for number, share in enumerate(shares.tolist())]
    if disliked and len(sizes) > 1:
        groups.append((np.arange(len(interests)), len(disliked)))
    return [Queue(view, scope, library, rows, disliked, share) for rows, share in groups]


def _reordered(candidates: list[Ranked], wording: Scores, related: NDArray[np.bool_]) -> list[Ranked]:
    """Each score is divided by its spread among the candidates. Citations keep their weight beside the text's total."""
    citations = np.array([part_of(each.features, "citations") for each in candidates])
    text = np.array([each.score for each in candidates]) - citations
    search = (_SEARCH_WEIGHT * text + (1 + _SEARCH_WEIGHT) * citations) / max(text.std(), 1e-6)
    scores = search + wording / max(wording.std(), _LEAST_WORDING_SPREAD)
    # Unrelated papers come last, or one rare word could lift a paper from another field to the top.
    return [candidates[row] for row in np.lexsort((-scores, ~related))]


def _are_related(view: SearchView, similarities: Scores) -> NDArray[np.bool_]:
    """Which similarities are at least a quarter of the way from a random pair's to the best one."""
    centre = background(view).centre
    above_random = similarities - centre @ centre
    related: NDArray[np.bool_] = above_random >= above_random.max() / 4
    return related
