"""The two searches: by text, and by example."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from explorer.embedding.model import Model
from explorer.errors import InvalidArgument
from explorer.filters import Filters
from explorer.notices import notice
from explorer.paper import Paper
from explorer.search.diversity import diversified
from explorer.search.farness import paper_is_far, text_is_far
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.query import Query, paper_query, query_text, steered, text_query
from explorer.search.ranking import Mode, Scope, check_request, ranking, to_hits
from explorer.storage.store import Store, View
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

_JUDGED = 10  # hits that decide whether anything is close, whatever k is

Example = int | Paper
"""An indexed paper's key, or a paper from outside."""


@dataclass(frozen=True)
class Request:
    """The options that every ranked call has."""

    k: int = 10
    mode: Mode = "hybrid"
    filters: Filters = field(default_factory=Filters)
    diverse: bool = False
    exact: bool = False
    feedback: bool = False
    min_similarity: float | None = None
    notices: bool = True
    prior: bool = False
    """Rank the work that the nearest papers build on."""

    def __post_init__(self) -> None:
        check_request(self.k, self.mode)

    def scope(self, view: View, without: Collection[int] = ()) -> Scope:
        return Scope(self.mode, view.select(self.filters), without, self.exact, self.min_similarity)


def search(store: Store, text: str, request: Request) -> Hits:
    text = query_text(text)
    if store.model is None:
        return Hits()
    with store.view() as view:
        vector = embed(view.model, [text])[0]

        def is_far(hits: Sequence[Hit], best: float) -> bool:
            # A model knows nothing of a new name or acronym, so a hit with every word of the query is close enough.
            wanted = set(terms_of(text))
            matches = (wanted and wanted <= set(terms_of(hit.paper.text)) for hit in hits)
            return text_is_far(view, vector, best) and not any(matches)

        return _answer(view, text_query(view.keyword, text, vector), request, is_far)


def similar(
    store: Store, like: Sequence[Example], unlike: Sequence[Example], about: str | None, request: Request
) -> Hits:
    if not like:
        raise InvalidArgument("Give at least one paper to be like.")
    if both := [each for each in like if each in unlike]:
        raise InvalidArgument(
            f"{len(both)} of the papers are given both as like and as unlike. Choose one or the other."
        )
    if store.model is None:
        return Hits()
    with store.view() as view:
        query = example_query(view, like)
        if about is not None:
            about = query_text(about)
            query = steered(query, text_query(view.keyword, about, embed(view.model, [about])[0]), 1)
        if unlike:
            query = steered(query, example_query(view, unlike), -0.75)
        without = [each for each in (*like, *unlike) if isinstance(each, int)]
        return _answer(view, query, request, lambda _, best: not about and paper_is_far(view, best), without)


def example_query(view: View, examples: Sequence[Example]) -> Query:
    """The model is loaded only for a paper that has no vector in the index."""
    keys = [each if isinstance(each, int) else -1 for each in examples]
    stored = view.db.papers_by_key(keys)
    papers = [stored[each] if isinstance(each, int) else each for each in examples]
    vectors = view.db.vectors(keys)
    if missing := np.flatnonzero(~vectors.any(axis=1)).tolist():
        vectors[missing] = embed(view.model, [papers[row].text for row in missing])
    return paper_query(view.keyword, papers, vectors)


def embed(model: Model, texts: Sequence[str]) -> Vectors:
    from explorer.embedding.encoder import load_encoder  # a query by id does without

    return load_encoder(model).queries(texts)


def _answer(
    view: View,
    query: Query,
    request: Request,
    is_far: Callable[[Sequence[Hit], float], bool],
    without: Collection[int] = (),
) -> Hits:
    if request.feedback:
        query = _with_marks(view, query)
    ranked = ranking(view, query, request.scope(view, without))
    ranked = islice(diversified(ranked) if request.diverse else ranked, min(max(request.k, _JUDGED), 2**31))
    hits = to_hits(view, query, ranked)
    note_pending(view)
    best = max((hit.similarity or 0 for hit in hits[:_JUDGED]), default=0)
    far = bool(hits) and not view.pending and is_far(hits[:_JUDGED], best)
    if far and request.notices and request.min_similarity is None:
        threshold = min(1, math.floor(10 * best + 1) / 10)
        notice(
            "nothing_close",
            f"Nothing in this index is close: the best similarity is {best:.2f}.",
            remedy=f"To leave out such hits, pass min_similarity={threshold}.",
            best=round(best, 6),
            threshold=threshold,
        )
    return Hits(hits[: request.k], nothing_close=far)


def note_pending(view: View) -> None:
    if view.pending:
        notice(
            "pending",
            f"{view.pending:,} papers still wait to be embedded, and are found by their words only.",
            remedy="If no add is running, call add([]) to finish.",
            count=view.pending,
        )


def _with_marks(view: View, query: Query) -> Query:
    """Marks nudge the query, and do not replace it."""
    if liked := view.db.marked_keys("liked").tolist()[-200:]:
        query = steered(query, example_query(view, liked), 0.4)
    return away_from_dislikes(view, query)


def away_from_dislikes(view: View, query: Query) -> Query:
    if disliked := view.db.marked_keys("disliked").tolist()[-200:]:
        query = steered(query, example_query(view, disliked), -0.5)
    return query
