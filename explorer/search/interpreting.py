"""From a text to the query that it means: translated if it is in another language, and with its typos corrected."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from explorer.embedding.model import Model
from explorer.languages.detection import language_of_paper, language_of_query
from explorer.search.negation import note_negation
from explorer.search.query import Query, text_query
from explorer.search.spelling import corrected
from explorer.storage.derived.keyword_folder import NOT_ENGLISH
from explorer.storage.searchable import SearchView
from explorer.text.markup import fold
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

_BATCH = 32
_MANY_PAPERS = 1000
_PAPERS_READ = 5


def interpret(view: SearchView, text: str, *, as_typed: bool, by_words: bool, notices: bool) -> Query:
    """The query for a typed text. A search `by_words` alone is translated only if no paper has any of them."""
    if is_english(view, text):
        text = corrected(view, text, as_typed=as_typed, notices=notices)
        if notices:
            note_negation(view, text)
    elif not (by_words and view.keyword.frequencies(terms_of(text))):
        from explorer.search.other_languages import translated_query  # an English query does without

        if query := translated_query(view, text, notices=notices):
            return query
    return text_query(view.keyword, text, partial(embed, view.model, [text]))


def is_english(view: SearchView, text: str) -> bool:
    """Whether a typed text is to be read as English. An author's name is, in any script."""
    return not language_of_query(text, partial(_is_used_in_english, view)) or _is_author(view, text)


def embed_passages(view: SearchView, texts: Sequence[str]) -> tuple[Vectors, str]:
    """The vectors of a draft's passages or of papers, and the English for those that are in another language."""
    vectors = np.zeros((len(texts), view.model.dimension), np.float32)
    made = []
    # A quotation or a table in an English draft is not worth a download.
    if 3 * len(rows := [row for row, text in enumerate(texts) if language_of_paper(text)]) >= len(texts):
        from explorer.search.other_languages import translations

        made = translations(view, [texts[row] for row in rows])
    for row, translation in zip(rows, made, strict=False):
        vectors[row] = translation.vector
    rest = np.flatnonzero(~vectors.any(axis=1)).tolist()
    for start in range(0, len(rest), _BATCH):
        batch = rest[start : start + _BATCH]
        vectors[batch] = embed(view.model, [texts[row] for row in batch])
        view.progress("Embedding", start + len(batch), len(rest))
    return vectors, " ".join(translation.gloss for translation in made)


def embed(model: Model, texts: Sequence[str]) -> Vectors:
    from explorer.embedding.encoder import load_encoder  # a query by id does without

    return load_encoder(model).queries(texts)


def _is_used_in_english(view: SearchView, word: str) -> bool:
    """Whether English papers have a word, or an author has it as a name.

    The index holds stems, which "autonome" shares with "autonomous", so a few papers are read to be sure.
    """
    terms = terms_of(word)
    if not terms or not (count := sum(view.keyword.frequencies(terms[:1]).values())):
        return not terms or _is_author(view, word)
    if count > _MANY_PAPERS and word.isascii() and not view.keyword.frequencies([NOT_ENGLISH]):
        return True
    keys = view.keyword.search({terms[0]: 1}, _PAPERS_READ)[0]
    english = keys[view.keyword.coverage({NOT_ENGLISH: 1}, keys) == 0]
    return any(word.lower() in " ".join(parts).lower() for parts in view.db.texts(english).values())


def _is_author(view: SearchView, text: str) -> bool:
    words = fold(text).split()
    return 0 < len(words) <= 5 and bool(view.db.authors_with([words], 1))
