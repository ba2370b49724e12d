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
from explorer.search.off_topic import JUDGED, best_similarity, paper_is_far, text_is_far
from explorer.search.query import Query
from explorer.search.ranking import Mode, Scope, ranking, to_hits
from explorer.storage.searchable import SearchView
from explorer.survey.key_phrases import Usage, candidates, probabilities
from explorer.vectors.arrays import Scores, Vectors, unit

_NEAREST = 40
_TEMPERATURES: dict[Mode, float] = {"hybrid": 0.15, "dense": 0.09}
_UNLIKELY = 0.1  # a phrase's chance, over the likeliest's
_IN_PASSING = 0.25
"""A paper that uses the key phrase is left out if it is less typical than this."""
_WITHOUT_THE_PHRASE = 1.25
"""A paper that does not use it must be this typical."""
_LEAST_SPREAD = 0.15  # of the model's range of cosines


@dataclass(frozen=True)
class Subject:
    """`typicality` has each of the subject's papers, by key: 1 is usual for the subject, and 0 for the whole index.

    `key_phrase` is empty if the nearest papers share none. `nearest` are the papers that rank first, in order.
    """

    typicality: dict[int, float]
    key_phrase: str = ""
    nearest: Sequence[int] = ()


def find_subject(view: SearchView, query: Query, examples: Sequence[int] = ()) -> Subject:
    """The subject of a query, in the whole index. `examples` are the keys of the papers that the query is made of."""
    if is_off_topic(view, query):
        return Subject({})
    nearest = nearest_papers(view, query)
    usages = candidates(view, nearest, query.subjects)
    if usages:
        key_phrase, chances = _by_key_phrase(view, usages, list(nearest), query)
    else:
        key_phrase, chances = "", {key: weight / max(nearest.values()) for key, weight in nearest.items()}
    core = [key for key, chance in chances.items() if chance > 0.5]
    if not core:
        return Subject({})

    vectors = view.db.vectors(core)
    around = view.dense.search(unit(vectors.sum(axis=0))[None], len(core) + _NEAREST)[0][0]
    keys = sorted({*chances, *around[around >= 0].tolist(), *examples})
    typicality = dict(zip(keys, _typicality(view, view.db.vectors(keys), vectors).tolist(), strict=True))

    def belongs(key: int) -> bool:
        least = _IN_PASSING if chances.get(key, 0) > 0.5 else _WITHOUT_THE_PHRASE
        return typicality[key] >= least or key in examples

    return Subject({key: typicality[key] for key in keys if belongs(key)}, key_phrase, list(nearest))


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


def weights_by_score(scores: Scores, temperature: float) -> Scores:
    """1 for the three best of some falling scores, and less for the rest. The very best may be far ahead of all."""
    third = max(scores[:3].min(), scores[0] / 3, 1e-6)
    weights: Scores = np.exp((np.minimum(scores / third, 1) - 1) / temperature)
    return weights


def _by_key_phrase(
    view: SearchView, usages: Sequence[Usage], nearest: Sequence[int], query: Query
) -> tuple[str, dict[int, float]]:
    """The likeliest phrase, and for each paper the chance that it has the right one."""
    likely = probabilities(usages, view.keyword.paper_count)
    likely[likely < _UNLIKELY * likely.max()] = 0
    chances: dict[int, float] = defaultdict(float)
    for usage, chance in zip(usages, (likely / likely.sum()).tolist(), strict=True):
        for key in usage.phrase.users(view).tolist() if chance else ():
            chances[key] += chance
    best, most = usages[int(likely.argmax())], max(chances.values())
    spelled = best.phrase.spelled_as_in(list(view.db.texts(nearest).values()))
    return spelled, {key: chance / most for key, chance in chances.items()}


def _typicality(view: SearchView, vectors: Vectors, core: Vectors) -> Scores:
    """Closeness to the centre of `core`. A paper that waits for its vector is taken to be typical."""
    centre = unit(core.sum(axis=0))
    usual = float((core @ centre).sum()) / max(int(core.any(axis=1).sum()), 1)
    # In an index that is all on one subject, the usual paper is as close as the subject's own.
    spread = max(usual - float(background(view).centre @ centre), _LEAST_SPREAD * (1 - unrelated_cosine(view)))
    return np.where(vectors.any(axis=1), 1 + (vectors @ centre - usual) / spread, 1).astype(np.float32)


def is_off_topic(view: SearchView, query: Query) -> bool:
    """As a search judges it. A model knows nothing of a new acronym, so a paper with all the words is close enough."""
    if view.pending or query.words_only or (query.subjects and len(view.keyword.having(query.subjects))):
        return False
    best = best_similarity(to_hits(view, query, islice(ranking(view, query, Scope("dense")), JUDGED)))
    is_far = paper_is_far(view, best) if query.examples else text_is_far(view, query.vectors[0], best)
    if is_far:
        notice(
            "nothing_close", f"Nothing in this index is close: the best similarity is {best:.2f}.", best=round(best, 6)
        )
    return is_far
