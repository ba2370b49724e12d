"""Which papers are on a subject.

A ranked list has no natural end. But a field has a name for each of its subjects, so the papers that use the name
show how large the subject is and where its centre lies. Closeness to that centre then decides the doubtful papers.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from explorer.notices import notice
from explorer.search.background import background, unrelated_cosine
from explorer.search.off_topic import JUDGED, best_similarity, has_exact_match, paper_is_far, text_is_far
from explorer.search.query import Query
from explorer.search.ranking import Mode, Scope, ranking, to_hits
from explorer.storage.searchable import SearchView
from explorer.storage.sql.database import chunks
from explorer.survey.key_phrases import LONGEST_NAME, candidates, completed
from explorer.vectors.arrays import Keys, Scores, unit

FEW = 10
"""With fewer papers than this, the user is told that a subject is small."""

_NEAREST = 40
_TEMPERATURES: dict[Mode, float] = {"hybrid": 0.15, "dense": 0.09}
_AROUND = 300  # papers near the centre that are weighed, beyond as many as have the key phrase
_NEIGHBOURING = 0.6
_FEW_WORDS = 4
_CLOSE = 0.4  # of the model's range of cosines
_IN_PASSING = 0.15
"""A paper that has the key phrase is left out if it is less typical than this."""
_WITHOUT_THE_PHRASE = 0.8
"""A paper that lacks it must be more typical than this share of those that have it."""


@dataclass(frozen=True)
class Subject:
    weights: dict[int, float]
    """The subject's papers, by key. One that is typical of it and names it in its title has 1, and others less."""
    key_phrase: str = ""
    """Empty if the nearest papers share none."""
    neighbours: Sequence[int] = ()
    """The papers just outside it, the closest first."""


def find_subject(view: SearchView, query: Query, text: str = "", examples: Sequence[int] = ()) -> Subject:
    """The subject of a query, in the whole index. The query was made of `text`, or of the papers `examples`."""
    if is_off_topic(view, query) or not (nearest := nearest_papers(view, query)):
        return Subject({})
    usages = candidates(view, nearest, text, query.subjects)
    if not usages:
        closest = [key for key, weight in nearest.items() if 2 * weight > max(nearest.values())]
        return Subject(dict.fromkeys([*examples, *closest], 1))
    best = max(usages, key=lambda usage: usage.score(view.keyword.paper_count))
    users = best.phrase.users(view)
    key_phrase = completed(best, usages).spelled_as_in(list(view.db.texts(nearest).values()))
    if not best.is_typed and 0 < len(query.subjects) <= LONGEST_NAME:
        _note_other_words(view, query, key_phrase)
    inside, outside = _members(view, users)
    weights = {}
    for chunk in chunks(np.array(sorted(inside), np.int64), 2000):
        for key, (title, _) in view.db.texts(chunk).items():
            weights[key] = min(inside[key], 1) * (1 if best.phrase.occurs_in(title) else 0.5)
    return Subject(weights | dict.fromkeys(examples, 1), key_phrase, outside)


def nearest_papers(view: SearchView, query: Query) -> dict[int, float]:
    """The first hits with their weights, the heaviest first.

    Half of the weight goes by meaning alone, since a description's own words need not be the field's.
    """
    weights: dict[int, float] = defaultdict(float)
    for mode, temperature in _TEMPERATURES.items():
        if ranked := list(islice(ranking(view, query, Scope(mode)), _NEAREST)):
            own = weights_by_score(np.array([each.score for each in ranked]), temperature)
            for each, weight in zip(ranked, (own / own.sum()).tolist(), strict=True):
                weights[each.key] += weight
    return dict(sorted(weights.items(), key=lambda item: -item[1]))


def weights_by_score(scores: Scores, temperature: float, *, most: float = 1) -> Scores:
    """A softmax over some falling scores, each as a multiple of the third and up to `most`. The first weighs 1."""
    relative = np.minimum(scores / max(scores[:3].min(), scores[0] / 3, 1e-6), most)
    weights: Scores = np.exp((relative - relative[0]) / temperature)
    return weights


def without_copies(view: SearchView, keys: Sequence[int]) -> list[int]:
    """A paper that is in several indexes comes once."""
    kept: dict[int, None] = {}
    for key in keys:
        if kept.keys().isdisjoint(view.copies(key)):
            kept[key] = None
    return list(kept)


def _members(view: SearchView, users: Keys) -> tuple[dict[int, float], list[int]]:
    """The papers that use the key phrase, less those that are far from the rest, and with others that are central.

    Each has its typicality, where 1 is usual for the subject and 0 for the whole index. Its neighbours come second.
    """
    vectors = view.db.vectors(users)
    embedded = vectors.any(axis=1)
    if not embedded.any():
        return dict.fromkeys(users.tolist(), 1), []
    # What all the index's papers have in common is taken out, unless they are nearly all on this subject.
    common = background(view).centre * (1 - len(users) / view.keyword.paper_count)
    centre = unit(unit(vectors[embedded] - common).sum(axis=0))
    cosines = unit(vectors - common) @ centre
    usual = cosines[embedded].mean()
    own = dict(zip(users.tolist(), np.where(embedded, cosines / usual, 1).tolist(), strict=True))

    around = view.dense.search(centre[None], len(users) + _AROUND)[0][0]
    around = np.setdiff1d(around[around >= 0], users)
    others = dict(zip(around.tolist(), (unit(view.db.vectors(around) - common) @ centre / usual).tolist(), strict=True))
    central = np.quantile(cosines[embedded], _WITHOUT_THE_PHRASE) / usual
    inside = {key: value for key, value in own.items() if value >= _IN_PASSING}
    inside |= {key: value for key, value in others.items() if value > central}
    outside = [key for key, value in others.items() if _NEIGHBOURING <= value <= central]
    return inside, sorted(outside, key=lambda key: -others[key])


def _note_other_words(view: SearchView, query: Query, key_phrase: str) -> None:
    """A rare subject must not silently pass for the wider one around it."""
    if len(keys := view.keyword.having(query.subjects)) < FEW:
        ids = [paper_id for paper_id, *_ in view.db.facets(keys)]
        papers = {0: "No paper has", 1: "Only 1 paper has"}.get(len(ids), f"Only {len(ids)} papers have")
        which = f" ({', '.join(ids[:3])}{', …' if ids[3:] else ''})" if ids else ""
        text = f"{papers} all of your words{which}, so the nearest subject is taken: “{key_phrase}”."
        notice("nearest_subject", text, ids=ids, key_phrase=key_phrase)


def is_off_topic(view: SearchView, query: Query) -> bool:
    """Whether the index lacks the subject, which a notice then says."""
    if view.pending or query.words_only or has_exact_match(view, query):
        return False
    best = best_similarity(to_hits(view, query, islice(ranking(view, query, Scope("dense")), JUDGED)))
    if query.examples:
        is_far = paper_is_far(view, best)
    else:
        is_far = text_is_far(view, query.vectors[0], best) or _names_something_else(view, query, best)
    if is_far:
        text = f"Nothing in this index is close: the best similarity is {best:.2f}."
        notice("nothing_close", text, best=round(best, 6))
    return is_far


def _names_something_else(view: SearchView, query: Query, best: float) -> bool:
    """A few words, one of which papers do not use, with no close paper: "forecasting volcanic eruptions"."""
    counts, unrelated = view.keyword.frequencies(query.subjects), unrelated_cosine(view)
    has_strange_word = query.is_english and any(counts.get(term, 0) <= 1 for term in query.subjects)
    return has_strange_word and len(query.subjects) <= _FEW_WORDS and best - unrelated < _CLOSE * (1 - unrelated)
