"""An index's `Translator`: fitted on first use, and kept in the user's cache, so that the index can be read-only."""

import hashlib
import math
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from explorer.embedding.model import cache_folder, make_cache_folder
from explorer.languages.multilingual import load_multilingual
from explorer.languages.translator import Translation, Translator
from explorer.storage.derived.keyword_folder import NOT_ENGLISH
from explorer.storage.files import replacing
from explorer.storage.searchable import SearchView
from explorer.vectors.arrays import Keys, Vectors, unit

_FOLDER = "translators-3"
_KEPT = 12  # files
_SAMPLE = 6000  # papers
_FIRST_KEYS = range(1, 65)
_GROWTH = 1.05
_MATCHES = 50
_WORDS_WEIGHT = 0.6
_TEMPERATURE = 0.05


def translator_for(view: SearchView) -> Translator:
    """Raises ModelUnavailable if the multilingual model cannot be had."""
    path = cache_folder() / _FOLDER / f"{_fingerprint(view)}.npz"
    with suppress(Exception):  # between them, zipfile and NumPy have a dozen errors for a missing or damaged file
        return _read(path)
    from explorer.storage.remembered import remembered_vectors

    def progress(_task: str, done: int, total: int | None) -> None:
        view.progress("Learning this index's English", done, total)

    texts = view.db.texts(keys := english_sample(view, _SAMPLE))
    papers = [texts[key] for key in keys.tolist()]
    translator = Translator.fit(papers, view.model, partial(remembered_vectors, progress=progress))
    with suppress(OSError):  # then it is fitted again next time
        _write(path, translator)
    return translator


def english_neighbour(view: SearchView, translation: Translation) -> Vectors:
    """The mean vector of the English papers that match best in words and meaning; zeros if none has the words."""
    idf = view.keyword.idf(translation.terms)
    weights = {term: translation.terms[term] * math.sqrt(idf[term]) for term in idf}
    keys, scores = view.keyword.search(weights, _MATCHES)
    english = view.keyword.coverage({NOT_ENGLISH: 1}, keys) == 0
    vectors = view.db.vectors(keys[english])
    scores = _WORDS_WEIGHT * scores[english] / scores.max(initial=1e-6) + vectors @ translation.vector
    return unit(np.exp((scores - scores.max(initial=0)) / _TEMPERATURE) @ vectors)


def english_sample(view: SearchView, most: int) -> Keys:
    """English papers in a scrambled order, which mostly stays as it is while the index grows."""
    keys = np.setdiff1d(view.db.keys(), view.keyword.having([NOT_ENGLISH]), assume_unique=True)
    return keys[np.argsort(keys * (math.sqrt(5) - 1) / 2 % 1)[:most]]


def _fingerprint(view: SearchView) -> str:
    """Tells indexes apart by their first papers, and changes whenever one has grown or shrunk by a twentieth."""
    sizes = [round(math.log(1 + size, _GROWTH)) for size in (view.keyword.paper_count, view.db.last_key())]
    models = view.model.identity, load_multilingual().model.identity
    return hashlib.sha256(ascii([models, sizes, sorted(view.db.texts(_FIRST_KEYS).items())]).encode()).hexdigest()[:32]


@lru_cache(maxsize=2)
def _read(path: Path) -> Translator:
    with np.load(path, allow_pickle=False) as saved:
        return Translator(**saved)


def _write(path: Path, translator: Translator) -> None:
    (make_cache_folder() / _FOLDER).mkdir(exist_ok=True)
    with replacing(path) as file:
        np.savez(file, allow_pickle=False, **vars(translator))
    for old in sorted(path.parent.glob("*.npz"), key=lambda each: each.stat().st_mtime)[:-_KEPT]:
        old.unlink()
