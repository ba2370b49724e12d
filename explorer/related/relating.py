"""Close papers that a draft does not cite."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from explorer.drafts.draft import Draft, Passage
from explorer.drafts.manuscript import DraftSource, read_draft
from explorer.notices import notice
from explorer.paper import Paper
from explorer.related.asides import ranking_with_asides
from explorer.related.cited import find_citations, own_versions
from explorer.search.citations import note_missing_works, votes_of_nearest
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.interpreting import embed_passages
from explorer.search.off_topic import best_similarity, note_far, text_is_far
from explorer.search.query import Query, text_terms
from explorer.search.ranking import Ranked, Scope, to_hits
from explorer.search.searching import Request, by_words_if_foreign, note_pending
from explorer.storage.searchable import Searchable, SearchView
from explorer.storage.store import healing
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

_DRAFT_TERMS = 300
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
def related(store: Searchable, draft: DraftSource, *, cited: Sequence[Paper] | None, request: Request) -> Hits:
    """Rank the uncited papers against a draft.

    `cited` is the bibliography, by default the one that the draft names. Earlier versions of the draft are left out.
    """
    read = read_draft(draft)
    if store.model is None:
        return Hits()
    passages = passages_of(read)
    with store.view() as view:
        vectors, english = embed_passages(view, [passage.text for passage in passages])
        own = own_versions(view, read, vectors[0])
        citations = find_citations(view.db, read, cited, own=own)
        for paper in view.db.papers(sorted(own)):
            notice("own_version", f"Set apart as a version of this draft: {paper.label} ({paper.id})", id=paper.id)
        scope = request.scope(view, citations.cited | own)
        query = draft_query(view, passages, vectors, scope, own, english)
        ranked = ranking_with_asides(view, query, scope)
        hits = [
            _placed(view, query, passages, each, rank=rank, uncited_key=citations.shelved.get(each.key))
            for rank, each in enumerate(islice(ranked, min(request.k, 2**31)), 1)
        ]
        note_pending(view)

        def is_far(found: Sequence[Hit]) -> bool:
            return text_is_far(view, vectors[0], best_similarity(found))

        if far := bool(hits) and not view.pending and not query.words_only and is_far(hits):
            note_far(view, query, scope, hits, is_far)
    return Hits(hits, nothing_close=far, taken_keys=citations.cite_keys)


def passages_of(draft: Draft) -> list[Passage]:
    """The title with the abstract, and then each distinct passage."""
    summary = ". ".join(filter(None, (draft.title.rstrip("."), draft.abstract)))[:_SUMMARY]
    return list(dict.fromkeys([Passage(draft.passages[0].section, summary), *draft.passages]))


def draft_query(
    view: SearchView,
    passages: Sequence[Passage],
    vectors: Vectors,
    scope: Scope,
    own: Collection[int],
    english: str = "",
) -> Query:
    """One query for all the passages. The draft's `own` versions do not vote. `english` is any translation."""
    text = " ".join([*(passage.text for passage in passages), english])
    query = by_words_if_foreign(view, Query("draft", lambda: vectors, text_terms(view.keyword, text, _DRAFT_TERMS)))
    if not view.db.has_references():
        return query
    # Votes do not improve the order, since authors seldom miss a much cited paper. They give reasons and the notice.
    summary = replace(
        query, task="text", get_vectors=lambda: vectors[:1], terms=text_terms(view.keyword, passages[0].text)
    )
    votes = votes_of_nearest(view, summary, scope, abstaining=own)
    note_missing_works(votes)
    return replace(query, votes=votes.evidence(scope))


def _placed(view: SearchView, draft: Query, passages: Sequence[Passage], ranked: Ranked, **more: Any) -> RelatedHit:
    """The hit, explained by the nearest passage or, with no vectors to compare, by the one that shares most terms."""
    cosines = draft.vectors @ ranked.vector
    if cosines.any():
        row = int(cosines.argmax())
        vector = draft.vectors[[row]]
    else:
        terms = draft.terms.keys() & terms_of(view.db.papers([ranked.key])[0].text)
        row = int(np.argmax([len(terms.intersection(terms_of(passage.text))) for passage in passages]))
        vector = draft.vectors[:1]
    section, text = passages[row].section, passages[row].text
    (hit,) = to_hits(view, Query("text", lambda: vector, text_terms(view.keyword, text)), [ranked])
    return hit.extended(RelatedHit, section=section, draft_sentence=hit.why.best_sentence(text), **more)
