"""Keeping shared words from burying a closer paper in another language, which can share none."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from explorer.languages.detection import language_of_paper
from explorer.notices import notice
from explorer.paper import Paper
from explorer.storage.derived.keyword_folder import NOT_ENGLISH
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Keys, Scores


def in_another_language(view: SearchView, keys: Keys, *, query_is_english: bool) -> NDArray[np.bool_]:
    """Which of the papers are not in English or, for a query that is not, which are."""
    if not _not_english(view):
        return np.zeros(len(keys), np.bool_)
    not_english = view.keyword.coverage({NOT_ENGLISH: 1}, keys) > 0
    return not_english if query_is_english else ~not_english


def are_english(view: SearchView, examples: Sequence[Paper]) -> bool:
    """Whether a query made from these papers has English words."""
    if not _not_english(view) or not all(language_of_paper(paper.text) for paper in examples):
        return True
    note_untranslated(view)
    return False


def with_estimates(keyword: Scores, cosines: Scores, unmatchable: NDArray[np.bool_]) -> Scores:
    """Keyword scores, with an estimate for the papers that could not match.

    If n of the other papers are closer than such a paper, it gets the best of their scores after the first n.
    """
    if not unmatchable.any():
        return keyword
    closer = np.searchsorted(np.sort(-cosines[~unmatchable]), -cosines)
    best_first = np.append(-np.sort(-keyword[~unmatchable]), np.float32(0))
    return np.where(unmatchable, np.maximum(keyword, best_first[closer]), keyword)


def note_untranslated(view: SearchView) -> None:
    """For an index whose papers in other languages still have the vectors that an English model gave them."""
    if not (count := _not_english(view)) or view.db.setting("translated") or view.db.foreign_vector_count():
        return
    from explorer.languages.multilingual import knows_other_languages

    if not knows_other_languages(view.model):
        notice(
            "untranslated",
            f"{count:,} of the papers are not in English, and until the next add they are found by their words only.",
            remedy="To have them found by meaning now, call add([]).",
            count=count,
        )


def _not_english(view: SearchView) -> int:
    return view.keyword.frequencies([NOT_ENGLISH]).get(NOT_ENGLISH, 0)
