"""The two searches: by text, and by example."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from numbers import Integral, Real
from typing import get_args

import numpy as np

from explorer.embedding.model import Model
from explorer.errors import InvalidArgument
from explorer.filters import Filters
from explorer.notices import notice
from explorer.paper import Paper
from explorer.search.authors import split_authors
from explorer.search.background import unrelated_cosine
from explorer.search.candidates import Candidates
from explorer.search.citations import note_missing_works, note_no_references, votes_of_nearest, with_co_citations
from explorer.search.diversity import diversified
from explorer.search.farness import (
    best_similarity,
    found_by_words,
    note_narrow_filter,
    note_nothing_close,
    paper_is_far,
    text_is_far,
)
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.query import Query, paper_query, query_text, steered, text_query
from explorer.search.ranking import Mode, Ranked, Scope, first_candidates, in_order, ranking, to_hits
from explorer.search.spelling import note_unknown_words
from explorer.storage.store import Store, View, healing
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

_JUDGED = 10  # hits that decide whether anything is close, whatever k is
_PRIOR_WEIGHT = 0.45
_PRIOR_WEIGHT_FOR_PARAGRAPH = 0.27  # a long text says more about what it builds on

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
        if isinstance(self.k, bool) or not isinstance(self.k, Integral):
            raise InvalidArgument(f"k must be a whole number, not {self.k!r}.")
        if self.k < 1:
            raise InvalidArgument(f"k must be at least 1, not {self.k}.")
        if self.mode not in get_args(Mode):
            raise InvalidArgument(f"{self.mode!r} is not a mode. Use hybrid, dense or keyword.")
        if self.min_similarity is not None and not isinstance(self.min_similarity, Real):
            raise InvalidArgument(f"The least similarity must be a number, not {self.min_similarity!r}.")

    def scope(self, view: View, without: Collection[int] = ()) -> Scope:
        return Scope(self.mode, view.select(self.filters), without, self.exact, self.min_similarity)


@healing
def search(store: Store, text: str, request: Request) -> Hits:
    text = query_text(text)
    if store.model is None:
        return Hits()
    with store.view() as view:
        topic, by_author = split_authors(view, text)
        query = replace(text_query(view.keyword, topic, partial(embed, view.model, [topic])), author=by_author)
        if request.notices:
            note_unknown_words(view, topic, query)

        def is_far(hits: Sequence[Hit]) -> bool:
            # A model knows nothing of a name or a new acronym, so a hit that matches one is close enough.
            exact = (hit.why.author or _has_every_word(hit, topic) for hit in hits)
            return text_is_far(view, query.vectors[0], best_similarity(hits)) and not any(exact)

        scope = request.scope(view)
        hits = _answer(view, query, request, scope, is_far)
        hits[:] = map(partial(_with_words_explained, unrelated=unrelated_cosine(view)), hits)
        if request.notices and len(hits) < request.k:
            _note_exact_matches_left_out(view, query, topic, scope)
        return hits


@healing
def similar(
    store: Store, like: Sequence[Example], unlike: Sequence[Example], about: str | None, request: Request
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
        query = example_query(view, like)
        if about is not None:
            about = query_text(about)
            topic = text_query(view.keyword, about, partial(embed, view.model, [about]))
            note_unknown_words(view, about, topic)
            query = steered(query, topic, 1)
        if unlike:
            query = steered(query, example_query(view, unlike), -0.75)
        scope = request.scope(view, [each for each in (*like, *unlike) if isinstance(each, int)])
        if not request.prior:
            query = with_co_citations(view, query, [each for each in like if isinstance(each, int)], scope)
        return _answer(
            view, query, request, scope, lambda hits: not about and paper_is_far(view, best_similarity(hits))
        )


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


def _answer(view: View, query: Query, request: Request, scope: Scope, is_far: Callable[[Sequence[Hit]], bool]) -> Hits:
    nudged = _with_marks(view, query) if request.feedback else query
    ranked = _prior_work(view, nudged, scope) if request.prior else ranking(view, nudged, scope)
    ranked = islice(diversified(ranked) if request.diverse else ranked, min(max(int(request.k), _JUDGED), 2**31))
    hits = to_hits(view, query, ranked)  # explained by the query alone: the user did not ask for the marks' words
    note_pending(view)
    far = bool(hits) and not view.pending and is_far(hits[:_JUDGED])
    if far and request.notices and request.min_similarity is None:
        if scope.among and not is_far(_glance(view, query, replace(scope, among=None))):
            note_narrow_filter(hits[:_JUDGED])
        else:
            note_nothing_close(view, hits[:_JUDGED])
    return Hits(hits[: request.k], nothing_close=far)


def _glance(view: View, query: Query, scope: Scope) -> list[Hit]:
    """Some of the best hits, for a fraction of a search's work."""
    candidates = Candidates(view, query, scope)
    candidates.widen(_JUDGED, quick=True)
    return to_hits(view, query, islice(in_order(candidates), _JUDGED))


def _prior_work(view: View, query: Query, scope: Scope) -> Iterator[Ranked]:
    """The ranking with the votes of the nearest papers. Filters choose the hits, and not the voters."""
    if not view.db.has_references():
        note_no_references("No paper in this index")
        return ranking(view, query, scope)
    candidates = first_candidates(view, query, scope)
    nearest = first_candidates(view, query, replace(scope, among=None)) if scope.among else candidates
    votes = votes_of_nearest(nearest)
    if not votes.voter_count:
        note_no_references("None of the nearest papers")
    note_missing_works(votes)
    weight = _PRIOR_WEIGHT_FOR_PARAGRAPH if query.mentions_titles else _PRIOR_WEIGHT
    candidates.query = replace(candidates.query, citations=votes.bonus(weight, scope))
    return in_order(candidates)


def _has_every_word(hit: Hit, text: str) -> bool:
    wanted = set(terms_of(text))
    return bool(wanted) and wanted <= set(terms_of(hit.paper.text))


def _with_words_explained(hit: Hit, unrelated: float) -> Hit:
    if not (found_by_words(hit, unrelated) and hit.why.terms):
        return hit
    reason = f"Found by its words, whatever the similarity: {', '.join(hit.why.terms[:4])}."
    return replace(hit, why=replace(hit.why, reasons=(*hit.why.reasons, reason)))


def _note_exact_matches_left_out(view: View, query: Query, text: str, scope: Scope) -> None:
    if (least := scope.min_similarity) is None:
        return
    by_words = replace(scope, mode="keyword", min_similarity=None)
    matches = to_hits(view, query, islice(ranking(view, query, by_words), _JUDGED))
    if ids := [hit.paper.id for hit in matches if (hit.similarity or 0) < least and _has_every_word(hit, text)]:
        notice(
            "exact_matches_left_out",
            f"A least similarity of {least:g} leaves out papers that have every word of the query, such as {ids[0]}.",
            remedy='To keep only papers that have your words, pass mode="keyword" instead.',
            ids=ids,
        )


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
