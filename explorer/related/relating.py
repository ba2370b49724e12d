"""Close papers that a draft does not cite."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from explorer.drafts.draft import Passage
from explorer.drafts.reading import DraftSource, read_draft
from explorer.notices import notice
from explorer.paper import Paper
from explorer.related.cited import find_citations, own_versions
from explorer.related.ordering import draft_ranking
from explorer.search.candidates import Scope
from explorer.search.citations import note_missing_works, votes_of_nearest
from explorer.search.farness import best_similarity, note_narrow_filter, text_is_far
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.query import KEYWORD_WEIGHT, Bonus, Query, weighted_terms
from explorer.search.ranking import first_candidates, ranking, to_hits
from explorer.search.searching import Request, embed, note_pending
from explorer.storage.store import Store, View, healing
from explorer.text.sentences import sentences
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

_VOTES_WEIGHT = 0.06  # lower than for prior work: authors seldom miss a paper that everyone cites
_FULL_TERMS = 40  # a passage with fewer has its keyword score cut in proportion
_BATCH = 32
_SUMMARY = 3000  # characters of title and abstract


@dataclass(frozen=True)
class RelatedHit(Hit):
    """`section` and `draft_sentence` are the place in the draft that the paper relates to, and `similarity` is to it.

    `uncited_key` is the paper's key in the user's bibliography, if it is there and never cited.
    """

    section: str = ""
    draft_sentence: str = ""
    uncited_key: str | None = None

    @property
    def note(self) -> str:
        shelved = [f"In your bibliography as {self.uncited_key}, but never cited."] if self.uncited_key else []
        place = f"Relates to {self.section or 'your draft'}: “{self.draft_sentence}”"
        return " ".join([*shelved, *self.why.reasons, place])


@healing
def related(store: Store, draft: DraftSource, *, cited: Sequence[Paper] | None, request: Request) -> Hits:
    """Rank the uncited papers against a draft.

    `cited` is the bibliography, by default the one that the draft names. Earlier versions of the draft are left out.
    """
    read = read_draft(draft)
    if store.model is None:
        return Hits()
    summary = ". ".join(filter(None, (read.title.rstrip("."), read.abstract)))[:_SUMMARY]
    passages = list(dict.fromkeys([Passage(read.passages[0].section, summary), *read.passages]))
    with store.view() as view:
        vectors = np.vstack(list(_embedded(store, view, passages)))
        own = own_versions(view, read, vectors[0])
        citations = find_citations(view.db, read, cited, own=own)
        for paper in view.db.papers(sorted(own)):
            notice("own_version", f"Set apart as a version of this draft: {paper.label} ({paper.id})", id=paper.id)
        queries = [_query(view, each, vector) for each, vector in zip(passages, vectors, strict=True)]
        scope = request.scope(view, citations.cited | own)
        k = min(request.k, view.db.count())
        votes = _votes(view, queries[0], scope, own)
        hits: list[Hit] = []
        for row, ranked in islice(draft_ranking(view, passages, queries, votes, scope, k), k):
            (hit,) = to_hits(view, queries[row], [ranked])
            place = {"section": passages[row].section, "draft_sentence": _closest_sentence(passages[row], hit)}
            hits.append(
                hit.extended(RelatedHit, rank=len(hits) + 1, uncited_key=citations.shelved.get(ranked.key), **place)
            )
        note_pending(view)
        far = bool(hits) and not view.pending and text_is_far(view, vectors[0], best_similarity(hits))
        if far:
            _note_far(view, queries[0], scope, hits)
    return Hits(hits, nothing_close=far, taken_keys=citations.cite_keys)


def _embedded(store: Store, view: View, passages: Sequence[Passage]) -> Iterator[Vectors]:
    for start in range(0, len(passages), _BATCH):
        yield embed(view.model, [passage.text for passage in passages[start : start + _BATCH]])
        store.progress("Reading the draft", min(start + _BATCH, len(passages)), len(passages))


def _query(view: View, passage: Passage, vector: Vectors) -> Query:
    """A query whose scores compare with other passages'. It is easy to match all the words of a short one."""
    terms = weighted_terms(view.keyword, passage.text)
    weight = KEYWORD_WEIGHT * min(1, len(terms) / _FULL_TERMS)
    return Query(lambda: vector[None], {term: weight * value for term, value in terms.items()})


def _votes(view: View, summary: Query, scope: Scope, own: Collection[int]) -> Bonus:
    """The papers nearest to the title and abstract vote, also those that are cited or that a filter leaves out."""
    if not view.db.has_references():
        return Bonus()
    votes = votes_of_nearest(first_candidates(view, summary, Scope(scope.mode, without=own, exact=scope.exact)))
    note_missing_works(votes)
    return votes.bonus(_VOTES_WEIGHT, scope)


def _note_far(view: View, summary: Query, scope: Scope, hits: Sequence[Hit]) -> None:
    unfiltered = to_hits(view, summary, islice(ranking(view, summary, replace(scope, among=None)), 10))
    if scope.among and not text_is_far(view, summary.vectors[0], best_similarity(unfiltered)):
        note_narrow_filter(hits)
    else:
        best = best_similarity(hits)
        text = f"No hit is close to the draft (best similarity {best:.2f}). The index may not cover its field."
        notice("nothing_close", text, best=round(best, 6))


def _closest_sentence(passage: Passage, hit: Hit) -> str:
    shared = hit.why.importance.keys() & terms_of(hit.paper.text)
    return max(
        sentences(passage.text),
        key=lambda sentence: sum(hit.why.importance[term] for term in sorted(shared.intersection(terms_of(sentence)))),
    )
