"""The searches: by text, by vector and by example."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from numbers import Integral, Real
from typing import get_args

import numpy as np

from explorer.errors import InvalidArgument
from explorer.filters import Filters
from explorer.notices import notice
from explorer.paper import Paper
from explorer.search.authors import split_authors
from explorer.search.background import unrelated_cosine
from explorer.search.citations import for_prior_work, with_co_citations
from explorer.search.diversity import diversified
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.interpreting import embed_passages, interpret
from explorer.search.language_gap import are_english
from explorer.search.off_topic import JUDGED, best_similarity, found_by_words, note_far, paper_is_far, text_is_far
from explorer.search.query import Query, paper_query, query_text, steered
from explorer.search.ranking import Mode, Scope, ranking, to_hits
from explorer.storage.searchable import Searchable, SearchView
from explorer.storage.store import healing
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

MARKS_USED = 200
_LIKE_WEIGHT = 0.4
_DISLIKE_WEIGHT = -0.5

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
    use_marks: bool = False
    """Let liked and disliked papers nudge the order. To users this is `feedback`."""
    min_similarity: float | None = None
    notices: bool = True
    prior: bool = False
    """Rank the work that the nearest papers build on."""
    as_typed: bool = False
    """Do not correct typos."""

    def __post_init__(self) -> None:
        if isinstance(self.k, bool) or not isinstance(self.k, Integral):
            raise InvalidArgument(f"k must be a whole number, not {self.k!r}.")
        if self.k < 1:
            raise InvalidArgument(f"k must be at least 1, not {self.k}.")
        if self.mode not in get_args(Mode):
            raise InvalidArgument(f"{self.mode!r} is not a mode. Use hybrid, dense or keyword.")
        if self.min_similarity is not None and not isinstance(self.min_similarity, Real):
            raise InvalidArgument(f"The least similarity must be a number, not {self.min_similarity!r}.")

    def scope(self, view: SearchView, without: Collection[int] = ()) -> Scope:
        return Scope(self.mode, view.select(self.filters), without, self.exact, self.min_similarity)


@healing
def search(store: Searchable, text: str, request: Request) -> Hits:
    text = query_text(text)
    if store.model is None:
        return Hits()
    with store.view() as view:
        query = typed_query(view, text, request)

        def is_far(hits: Sequence[Hit]) -> bool:
            # A model knows nothing of a name or a new acronym, so a hit that matches one is close enough.
            exact = (hit.why.author or _has_every_subject(hit, query) for hit in hits)
            return text_is_far(view, query.vectors[0], best_similarity(hits)) and not any(exact)

        scope = request.scope(view)
        hits = _answer(view, query, request, scope, is_far)
        hits[:] = map(partial(_with_words_explained, unrelated=unrelated_cosine(view)), hits)
        if request.notices and len(hits) < request.k:
            _note_exact_matches_left_out(view, query, scope)
        return hits


@healing
def search_by_vector(store: Searchable, vector: Vectors, request: Request) -> Hits:
    """A vector has no words, so its hits are in the order of their cosines."""
    if request.mode == "keyword":
        raise InvalidArgument("A vector has no words to search for. Give a text, or leave out the keyword mode.")
    if store.model is None:
        return Hits()
    if len(vector) != store.model.dimension:
        raise InvalidArgument(f"The vector has {len(vector):,} numbers, and this index's have {store.model.dimension}.")
    with store.view() as view:
        query, request = Query("text", lambda: vector[None]), replace(request, mode="dense")
        scope = request.scope(view)
        return _answer(view, query, request, scope, lambda hits: text_is_far(view, vector, best_similarity(hits)))


@healing
def similar(
    store: Searchable, like: Sequence[Example], unlike: Sequence[Example], about: str | None, request: Request
) -> Hits:
    if not like:
        raise InvalidArgument("Give at least one paper to be like.")
    if both := set(like) & set(unlike):
        raise InvalidArgument(
            f"{len(both)} of the papers are given both as like and as unlike. Choose one or the other."
        )
    if store.model is None:
        return Hits()
    with store.view() as view:
        query = away_from(view, example_query(view, like), unlike)
        if about is not None:
            query = steered(query, _topic_query(view, query_text(about), request), 1)
        scope = request.scope(view, [each for each in (*like, *unlike) if isinstance(each, int)])
        if not request.prior:
            query = with_co_citations(view, query, [each for each in like if isinstance(each, int)], scope)
        return _answer(
            view, query, request, scope, lambda hits: not about and paper_is_far(view, best_similarity(hits))
        )


def typed_query(view: SearchView, text: str, request: Request) -> Query:
    """The query for what a user typed, which may name authors. The text has been through `query_text`."""
    topic, authors = split_authors(view, text)
    return replace(_topic_query(view, topic, request), authors=authors)


def example_query(view: SearchView, examples: Sequence[Example]) -> Query:
    """The model is loaded only for a paper that has no vector in the index."""
    keys = [each if isinstance(each, int) else -1 for each in examples]
    stored = view.db.papers_by_key(keys)
    papers = [stored[each] if isinstance(each, int) else each for each in examples]
    vectors = view.db.vectors(keys)
    if missing := np.flatnonzero(~vectors.any(axis=1)).tolist():
        vectors[missing] = embed_passages(view, [papers[row].text for row in missing])[0]
    return replace(paper_query(view.keyword, papers, vectors), is_english=are_english(view, papers))


def away_from(view: SearchView, query: Query, disliked: Sequence[Example]) -> Query:
    """The query, steered away from the latest of some papers."""
    return steered(query, example_query(view, disliked[-MARKS_USED:]), _DISLIKE_WEIGHT) if disliked else query


def by_words_if_foreign(view: SearchView, query: Query) -> Query:
    """A text's query, without its vector if another model made some of the index's. Their cosines would be noise."""
    if not (count := view.db.foreign_vector_count()):
        return query
    notice(
        "foreign_vectors",
        f"The text is matched by its words only, since the vectors of {count:,} of the papers are from another model "
        f"than {view.model.name}.",
        remedy="To search by meaning, call reindex(), which replaces those vectors.",
        count=count,
    )
    return replace(query, get_vectors=lambda: np.zeros((1, view.model.dimension), np.float32), words_only=True)


def _topic_query(view: SearchView, topic: str, request: Request) -> Query:
    by_words = request.mode == "keyword"
    query = interpret(view, topic, as_typed=request.as_typed, by_words=by_words, notices=request.notices)
    return by_words_if_foreign(view, query)


def _answer(
    view: SearchView, query: Query, request: Request, scope: Scope, is_far: Callable[[Sequence[Hit]], bool]
) -> Hits:
    expanded = _with_marks(view, query) if request.use_marks else query
    ranked = ranking(view, for_prior_work(view, expanded, scope) if request.prior else expanded, scope)
    ranked = islice(diversified(ranked) if request.diverse else ranked, min(max(int(request.k), JUDGED), 2**31))
    hits = to_hits(view, query, ranked)  # explained by the query alone: the user did not ask for the marks' words
    note_pending(view)
    far = bool(hits) and not view.pending and not query.words_only and is_far(hits[:JUDGED])
    if far and request.notices and request.min_similarity is None:
        note_far(view, query, scope, hits[:JUDGED], is_far)
    return Hits(hits[: request.k], nothing_close=far)


def _with_marks(view: SearchView, query: Query) -> Query:
    """Marks nudge the query, and do not replace it."""
    if liked := view.db.marked_keys("liked").tolist()[-MARKS_USED:]:
        query = steered(query, example_query(view, liked), _LIKE_WEIGHT)
    return away_from(view, query, view.db.marked_keys("disliked").tolist())


def _has_every_subject(hit: Hit, query: Query) -> bool:
    return bool(query.subjects) and set(terms_of(hit.paper.text)).issuperset(query.subjects)


def _with_words_explained(hit: Hit, unrelated: float) -> Hit:
    if not (found_by_words(hit, unrelated) and hit.why.terms):
        return hit
    reason = f"Found by its words, whatever the similarity: {', '.join(hit.why.terms[:4])}."
    return replace(hit, why=replace(hit.why, reasons=(*hit.why.reasons, reason)))


def _note_exact_matches_left_out(view: SearchView, query: Query, scope: Scope) -> None:
    if (least := scope.min_similarity) is None:
        return
    by_words = replace(scope, mode="keyword", min_similarity=None)
    matches = to_hits(view, query, islice(ranking(view, query, by_words), JUDGED))
    if ids := [hit.paper.id for hit in matches if (hit.similarity or 0) < least and _has_every_subject(hit, query)]:
        notice(
            "exact_matches_left_out",
            f"A least similarity of {least:g} leaves out papers that have every word of the query, such as {ids[0]}.",
            remedy='To keep only papers that have your words, pass mode="keyword" instead.',
            ids=ids,
        )


def note_pending(view: SearchView) -> None:
    if view.pending:
        notice(
            "pending",
            f"{view.pending:,} papers still wait to be embedded, and are found by their words only.",
            remedy="If no add is running, call add([]) to finish.",
            count=view.pending,
        )
