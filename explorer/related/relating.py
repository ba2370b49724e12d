"""Close papers that a draft does not cite. Each passage is a query of its own, so the last section counts too."""

import logging
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import numpy as np

from explorer.drafts.draft import Passage
from explorer.drafts.reading import read_draft
from explorer.paper import Paper
from explorer.related.cited import find_citations, own_versions
from explorer.search.farness import text_is_far
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.search.query import Query, text_query
from explorer.search.ranking import Ranked, Scope, ranking, to_hits
from explorer.search.searching import Request, embed, note_pending
from explorer.storage.store import Store, View
from explorer.text.sentences import sentences
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Scores, Vectors

log = logging.getLogger(__name__)

_DECAY = 0.8  # of a passage's claim, with each hit that it has had
_LEAST_CLAIM = 0.55  # or a long list would end in the weak matches of passages that have no good ones
_CLOSE = 0.8  # a score past this adds nothing, or one paragraph's near copies would fill the list
_ROUTINE = re.compile(r"(?i)\b(?:proofs?|set-?up|settings?|hyper-?parameters?|notation|details)\b")
_FULL_TERMS = 40  # a passage with fewer has its keyword score cut in proportion
_BATCH = 32
_SUMMARY = 3000  # characters of title and abstract
_NO_VECTOR = np.empty(0, np.float32)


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
        shelved = f"In your bibliography as {self.uncited_key}, but never cited. " if self.uncited_key else ""
        return f"{shelved}Relates to {self.section or 'your draft'}: “{self.draft_sentence}”"


def related(store: Store, draft: str | Path, *, cited: Iterable[Paper] | None, request: Request) -> Hits:
    """Rank the uncited papers against a draft, which is a file or the text itself.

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
            log.warning("Set apart as a version of this draft: %s (%s)", paper.label, paper.id)
        queries = [_query(view, each, vector) for each, vector in zip(passages, vectors, strict=True)]
        scope = request.scope(view, citations.cited | own)
        k = min(request.k, view.db.count())
        lists = [_best(view, query, scope, k) for query in queries]
        chosen = _interleaved(lists, vectors, _standing(passages, vectors))
        hits = []
        for rank, (row, ranked) in enumerate(islice(chosen, k), 1):
            (hit,) = to_hits(view, queries[row], [ranked._replace(vector=view.db.vectors([ranked.key])[0])])
            place = passages[row].section, _closest_sentence(passages[row], hit)
            shelved = citations.shelved.get(ranked.key)
            hits.append(RelatedHit(hit.paper, rank, hit.score, hit.similarity, hit.why, *place, shelved))
        note_pending(view)
        best = max((hit.similarity or 0 for hit in hits), default=0)
        far = bool(hits) and not view.pending and text_is_far(view, vectors[0], best)
    if far:
        log.warning("No hit is close to the draft (best similarity %.2f). The index may not cover its field.", best)
    return Hits(hits, nothing_close=far, taken_keys=citations.cite_keys)


def _embedded(store: Store, view: View, passages: Sequence[Passage]) -> Iterator[Vectors]:
    for start in range(0, len(passages), _BATCH):
        yield embed(view.model, [passage.text for passage in passages[start : start + _BATCH]])
        store.progress("Reading the draft", min(start + _BATCH, len(passages)), len(passages))


def _query(view: View, passage: Passage, vector: Vectors) -> Query:
    """A query whose scores compare with other passages'.

    It is easy to match all the words of a caption, and feedback would lift a passage's best hit however weak it is.
    """
    query = text_query(view.keyword, passage.text, vector)
    trust = min(1, len(query.terms) / _FULL_TERMS)
    return replace(query, terms={term: trust * weight for term, weight in query.terms.items()}, feedback=0)


def _best(view: View, query: Query, scope: Scope, k: int) -> list[Ranked]:
    """A passage's top papers. Their vectors are let go, since a thesis has a thousand such lists."""
    return [each._replace(vector=_NO_VECTOR) for each in islice(ranking(view, query, scope), k)]


def _standing(passages: Sequence[Passage], vectors: Vectors) -> Scores:
    """How much each passage's hits count: a little more near the opening's theme, and less in routine sections.

    Every paper has a learning rate and a union bound, and papers about those are seldom the ones that it should cite.
    """
    routine = np.array([bool(_ROUTINE.search(passage.section)) for passage in passages])
    standing: Scores = (0.85 + 0.15 * (vectors @ vectors[0])) * np.where(routine, 0.7, 1)
    return standing


def _interleaved(lists: Sequence[list[Ranked]], vectors: Vectors, standing: Scores) -> Iterator[tuple[int, Ranked]]:
    """Each paper once, with the row of its passage. A theme that has had hits gives way to one that has had none."""
    waiting = [each[::-1] for each in lists]
    served = np.zeros(len(lists))  # hits so far, each counted by its passage's likeness to this one
    given: set[int] = set()
    while True:
        for queue in waiting:
            while queue and queue[-1].key in given:
                queue.pop()
        claims = standing * (_LEAST_CLAIM + (1 - _LEAST_CLAIM) * _DECAY**served)
        scores = np.array([max(queue[-1].score, 1e-9) if queue else 0 for queue in waiting])
        offers = claims * np.minimum(scores, _CLOSE)
        row = int(np.argmax(offers))
        if not waiting[row]:
            return
        best, weight = waiting[row][-1], float(offers[row] / scores[row])
        given.add(best.key)
        yield row, Ranked(best.key, float(offers[row]), weight * best.dense, weight * best.keyword, best.vector)
        served += (vectors @ vectors[row]) ** 2


def _closest_sentence(passage: Passage, hit: Hit) -> str:
    shared = hit.why.importance.keys() & terms_of(hit.paper.text)
    return max(
        sentences(passage.text),
        key=lambda sentence: sum(hit.why.importance[term] for term in sorted(shared.intersection(terms_of(sentence)))),
    )
