"""Giving the papers that are not in English the vectors that they would have in English.

The setting "translated" holds a checksum of each vector that was made here. So whatever gives such a paper another
vector, be it an edit, a reindex or an earlier release, the next change to the index makes it again.
"""

import zlib
from collections import defaultdict

import numpy as np

from explorer.errors import ModelUnavailable
from explorer.languages.detection import language_of_paper
from explorer.notices import notice
from explorer.storage.derived.keyword_folder import NOT_ENGLISH
from explorer.storage.store import Store, View
from explorer.vectors.arrays import Keys, Vectors

_ENGLISH_PAPERS = 10_000  # with more, papers are no longer placed again
_OTHERS_TRIED = 8


def place_other_languages(store: Store) -> None:
    """The derived files must be up to date, and are left so. The caller is the writer."""
    if store.model is None or store.db.foreign_vector_count():
        return
    with store.view() as view:
        keys = np.setdiff1d(view.keyword.having([NOT_ENGLISH]), store.db.pending_keys())
        # All are placed again whenever the English papers have doubled, since those are what they are placed by.
        basis = min(view.keyword.paper_count - len(keys), _ENGLISH_PAPERS).bit_length()
        recorded = store.db.setting("translated") or {}
        done = recorded["checksums"] if recorded.get("basis") == basis else {}
        due = [key for key, checksum in _checksums(store, keys).items() if done.get(key) != checksum]
        if not due:
            return
        try:
            placed = _placed(view, np.array(due, np.int64), keys)
        except ModelUnavailable as error:
            text = f"The index's model knows only English, so {len(due):,} of the papers are found by their words only."
            notice("english_only", " ".join([text, *str(error).splitlines()]), model=view.model.name, count=len(due))
            return
    with store.db.transaction():
        if placed:
            store.db.put_vectors(list(placed), np.stack(list(placed.values())))
        store.db.set("translated", {"basis": basis, "checksums": _checksums(store, keys)})
    store.refresh()


def _checksums(store: Store, keys: Keys) -> dict[str, int]:
    return {str(key): zlib.crc32(row.tobytes()) for key, row in zip(keys, store.db.vectors(keys), strict=True)}


def _placed(view: View, due: Keys, not_english: Keys) -> dict[int, Vectors]:
    """The new vectors: none if the index's own model knows other languages."""
    from explorer.languages.multilingual import knows_other_languages
    from explorer.languages.placing import place
    from explorer.storage.derived.translating import english_neighbour, english_sample, translator_for

    if knows_other_languages(view.model):
        return {}
    notice("other_languages", f"Reading the papers that are not in English: {len(due):,}.", count=len(due))
    translator = translator_for(view)
    english = view.db.vectors(english_sample(view, _ENGLISH_PAPERS))
    centre = english.sum(axis=0) / (len(english) + 3)  # a few papers say little about the index's field
    # Papers that were placed before help to show what their language's papers have in common.
    papers = view.db.papers_by_key(np.union1d(due, not_english[:_OTHERS_TRIED]))
    languages: dict[str | None, dict[int, tuple[Vectors, Vectors]]] = defaultdict(dict)
    for done, (key, paper) in enumerate(papers.items(), 1):
        translation = translator.translate(paper.text)
        languages[language_of_paper(paper.text)][key] = translation.vector, english_neighbour(view, translation)
        view.progress("Translating", done, len(papers))
    placed: dict[int, Vectors] = {}
    for found in languages.values():
        rotated, neighbours = map(np.stack, zip(*found.values(), strict=True))
        placed.update(zip(found, place(rotated, neighbours, centre), strict=True))
    return {key: placed[key] for key in due.tolist()}
