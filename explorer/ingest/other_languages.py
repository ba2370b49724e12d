"""Giving the papers that are not in English the vectors that they would have in English.

The setting "translated" holds a checksum of each vector that was made here. So whatever gives such a paper another
vector, be it an edit, a reindex or an earlier release, the next change to the index makes it again.
"""

import zlib
from collections import defaultdict
from collections.abc import Callable
from itertools import count

import numpy as np

from explorer.errors import ModelUnavailable
from explorer.languages.detection import language_of_paper
from explorer.languages.multilingual import knows_other_languages
from explorer.languages.placing import place
from explorer.notices import notice
from explorer.storage.derived.keyword_folder import NOT_ENGLISH
from explorer.storage.derived.translating import english_neighbour, english_sample, translator_for
from explorer.storage.sql.database import chunks
from explorer.storage.store import Store, View
from explorer.vectors.arrays import Keys, Vectors

_ENGLISH_PAPERS = 10_000  # with more, papers are no longer placed again
_OTHERS_TRIED = 8
_BATCH = 200


def place_other_languages(store: Store) -> None:
    """The derived files must be up to date, and are left so. The caller is the writer."""
    db = store.db
    if store.model is None or db.foreign_vector_count():
        return
    with store.view() as view:
        keys = np.setdiff1d(view.keyword.having([NOT_ENGLISH]), db.pending_keys())
    # All are placed again whenever the English papers have doubled, since those are what they are placed by.
    basis = min(view.keyword.paper_count - len(keys), _ENGLISH_PAPERS).bit_length()
    recorded = db.setting("translated") or {}
    done = recorded["checksums"] if recorded.get("basis") == basis else {}
    due = np.array([int(key) for key, checksum in _checksums(store, keys).items() if done.get(key) != checksum])
    if not len(due) or knows_other_languages(store.model):
        return
    advice = " For so many, an index with the model multilingual is faster." if len(due) > _BATCH else ""
    notice("other_languages", f"Reading the papers that are not in English: {len(due):,}.{advice}", count=len(due))
    translated = count(1)
    try:
        for batch in chunks(due, _BATCH):
            with store.view() as view:
                vectors = _placed(view, batch, keys, lambda: store.progress("Translating", next(translated), len(due)))
            with db.transaction():
                db.put_vectors(batch.tolist(), vectors)
                done |= _checksums(store, batch)
                db.set("translated", {"basis": basis, "checksums": done})
    except ModelUnavailable as error:
        text = "The index's model knows only English, so for now those papers are found by their words only."
        notice("english_only", " ".join([text, *str(error).splitlines()]), model=store.model.name)
    store.refresh()


def _checksums(store: Store, keys: Keys) -> dict[str, int]:
    return {str(key): zlib.crc32(row.tobytes()) for key, row in zip(keys, store.db.vectors(keys), strict=True)}


def _placed(view: View, keys: Keys, not_english: Keys, count_one: Callable[[], None]) -> Vectors:
    translator = translator_for(view)
    english = view.db.vectors(english_sample(view, _ENGLISH_PAPERS))
    centre = english.sum(axis=0) / (len(english) + 3)  # a few papers say little about the index's field
    languages: dict[str | None, dict[int, tuple[Vectors, Vectors]]] = defaultdict(dict)
    # A few more papers help to show what their language's papers have in common.
    for key, paper in view.db.papers_by_key(np.union1d(keys, not_english[:_OTHERS_TRIED])).items():
        translation = translator.translate(paper.text)
        languages[language_of_paper(paper.text)][key] = translation.vector, english_neighbour(view, translation)
        if key in keys:
            count_one()
    placed: dict[int, Vectors] = {}
    for found in languages.values():
        rotated, neighbours = map(np.stack, zip(*found.values(), strict=True))
        placed.update(zip(found, place(rotated, neighbours, centre), strict=True))
    return np.stack([placed[key] for key in keys.tolist()])
