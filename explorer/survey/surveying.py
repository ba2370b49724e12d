"""From a text or some papers to a survey, or to a list of people."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from explorer.errors import InvalidArgument
from explorer.notices import notice
from explorer.paper import Paper
from explorer.search.hits import Hits
from explorer.search.query import Query, query_text
from explorer.search.ranking import Ranked, Scope, ranking, scored, to_hits
from explorer.search.searching import Example, Request, example_query, note_pending, typed_query
from explorer.storage.searchable import Searchable, SearchView
from explorer.storage.sql.database import chunks
from explorer.storage.store import healing
from explorer.survey.foundations import Lists, find_foundations, is_review
from explorer.survey.key_phrases import LONGEST_NAME
from explorer.survey.people import Conflicts, People, evidence_of_interest, rank_people
from explorer.survey.results import Survey, SurveyHit
from explorer.survey.subject import FEW, Subject, find_subject, is_off_topic, weights_by_score, without_copies
from explorer.survey.subtopics import count_years, divide
from explorer.vectors.arrays import Vectors

Question = str | Sequence[Example]
"""A text, or some papers."""

_FOUNDATIONS = 10
_PEOPLE = 10
_VOTERS = 200
_VOTER_TEMPERATURE = 0.12
_FAR_AHEAD = 1.4  # times the third hit's score; a copy of the query must not silence every other paper


@healing
def survey(store: Searchable, question: Question, request: Request) -> Survey:
    """The subject is found in the whole index, and the filters then choose among its papers."""
    question = query_text(question) if isinstance(question, str) else question
    if store.model is None:
        notice("no_papers", "This index has no papers yet.")
        return Survey(question if isinstance(question, str) else "")
    with store.view() as view:
        query, scope = _query(view, question, request), request.scope(view)
        title = question if isinstance(question, str) else "; ".join(paper.label for paper in _papers(view, question))
        subject = find_subject(view, query, title, _keys(question))
        if not (keys := _passing(view, subject, scope)):
            return Survey(title, subject.key_phrase)
        if len(keys) < FEW:
            text = f"Only {len(keys)} {'paper is' if len(keys) == 1 else 'papers are'} on this subject"
            notice("few_papers", f"{text}: too few to show how it divides or grew.", count=len(keys))
        ranked = sorted(scored(view, query, np.array(keys, np.int64)), key=lambda each: -each.score)
        return _describe(view, query, scope, subject, ranked, title)


@healing
def people(
    store: Searchable, question: Question, request: Request, *, reviewers: bool, conflicts: Sequence[str]
) -> People:
    """A few words name a subject, all of whose papers count. For anything longer, the nearest papers do."""
    if reviewers and isinstance(question, str):
        raise InvalidArgument("Reviewers are found for a paper, whose authors must be known. Give it with --like ID.")
    question = query_text(question) if isinstance(question, str) else question
    if store.model is None:
        return People()
    with store.view() as view:
        query, scope = _query(view, question, request), request.scope(view, _keys(question))
        if isinstance(question, str) and len(query.subjects) <= LONGEST_NAME:
            subject = find_subject(view, query, question)
            weights = {key: subject.weights[key] for key in _passing(view, subject, scope)}
        else:
            weights = {} if is_off_topic(view, query) else _votes_of_nearest(view, query, scope, request.k)
        reviewed = _papers(view, question) if reviewers else []
        without = Conflicts(view.db, named=conflicts, reviewed=reviewed)
        papers = view.db.papers_by_key(weights)
        if papers and not any(paper.authors for paper in papers.values()):
            notice("no_authors", "None of the closest papers names its authors.")
        return rank_people(view.db, papers, weights, request.k, without)


def _query(view: SearchView, question: Question, request: Request) -> Query:
    note_pending(view)
    return typed_query(view, question, request) if isinstance(question, str) else example_query(view, question)


def _keys(question: Question) -> list[int]:
    return [each for each in question if isinstance(each, int)]


def _papers(view: SearchView, question: Question) -> list[Paper]:
    return [*view.db.papers(_keys(question)), *(each for each in question if isinstance(each, Paper))]


def _passing(view: SearchView, subject: Subject, scope: Scope) -> list[int]:
    """The subject's papers that pass the filters."""
    keys = np.array(list(subject.weights), np.int64)
    kept = without_copies(view, (keys[scope.among.holds(keys)] if scope.among else keys).tolist())
    if len(keys) and not kept:
        text = f"The filters leave out every paper on this subject, which has {len(keys):,}."
        notice("narrow_filter", text, remedy="Widen or remove a filter.", count=len(keys))
    return kept


def _votes_of_nearest(view: SearchView, query: Query, scope: Scope, k: int) -> dict[int, float]:
    count = max(_VOTERS, 5 * k)
    if not (ranked := list(islice(ranking(view, replace(query, task="people"), scope, 2 * count), count))):
        return {}
    weights = weights_by_score(np.array([each.score for each in ranked]), _VOTER_TEMPERATURE, most=_FAR_AHEAD)
    keys = [each.key for each in ranked]
    return dict(zip(keys, (weights * evidence_of_interest(view.db.papers(keys))).tolist(), strict=True))


def _describe(
    view: SearchView, query: Query, scope: Scope, subject: Subject, ranked: list[Ranked], title: str
) -> Survey:
    keys, vectors = [each.key for each in ranked], np.stack([each.vector for each in ranked])
    hits = to_hits(view, query, ranked)
    papers = [hit.paper for hit in hits]
    lists = view.db.references_of(keys)
    rows = {key: row for row, key in enumerate(keys)}
    citations = [(rows[key], rows[work]) for key, works in lists.items() for work in works if work in rows]
    times_cited = np.bincount([cited for _, cited in citations], minlength=len(keys))

    weights = np.array([subject.weights[key] for key in keys])
    parts = divide(papers, vectors, weights, times_cited, [subject.key_phrase or title, title])
    labels = {row: subtopic.label for subtopic, members in parts for row in members}
    labelled = Hits(hit.extended(SurveyHit, subtopic=labels[row]) for row, hit in enumerate(hits))
    return Survey(
        subject=title,
        key_phrase=subject.key_phrase,
        papers=labelled,
        subtopics=[subtopic for subtopic, _ in parts],
        totals=_totals(view, scope, min(count_years(papers), default=None)),
        foundations=_foundations(view, query, subject, lists, vectors),
        surveys=Hits(replace(hit, rank=rank) for rank, hit in enumerate((h for h in hits if is_review(h.paper)), 1)),
        people=rank_people(view.db, dict(zip(keys, papers, strict=True)), subject.weights, _PEOPLE, None),
        vectors=vectors,
        citations=citations,
    )


def _totals(view: SearchView, scope: Scope, first: int | None) -> dict[int, int]:
    """How many papers pass the filters in each year, from the subject's first."""
    if scope.among:
        totals = Counter(year for chunk in chunks(scope.among.keys, 5000) for *_, year in view.db.facets(chunk))
    else:
        totals = Counter(view.db.tally("year"))
    return {year: totals[year] for year in sorted(filter(None, totals)) if first and year >= first}


def _foundations(view: SearchView, query: Query, subject: Subject, lists: Lists, vectors: Vectors) -> Hits:
    """Filters do not apply: a survey of this year's papers stands on older work."""
    votes, scores = find_foundations(view, subject, lists, vectors)
    keys = without_copies(view, list(scores))[:_FOUNDATIONS]
    ranked = [
        each.rescored(scores[each.key])._replace(reasons=(f"Cited by {votes.counts[each.key]} of {votes.voters}.",))
        for each in scored(view, query, np.array(keys, np.int64))
    ]
    return Hits(to_hits(view, query, ranked))
