"""Queries in other languages than English, against an index whose model knows English only."""

import re
from collections.abc import Sequence

from explorer.embedding.encoder import load_encoder
from explorer.errors import ModelUnavailable
from explorer.languages.multilingual import knows_other_languages
from explorer.languages.placing import pulled
from explorer.languages.translator import Translation
from explorer.notices import notice
from explorer.search.language_gap import note_untranslated
from explorer.search.query import Query, text_terms, weighted_terms
from explorer.storage.derived.keyword_folder import NOT_ENGLISH
from explorer.storage.derived.translating import english_neighbour, translator_for
from explorer.storage.searchable import SearchView
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors, unit

_ENGLISH_TERM = re.compile(r"(?<![À-ɏḀ-ỿ])(?:[A-Za-z0-9]{4,}|[A-Z][A-Za-z]?[A-Z0-9]+)(?![À-ɏḀ-ỿ])")
_KEYWORD_SCALE = 1.5  # the terms hold several guesses for each word, and a paper has only one of them
_GLOSS_WEIGHT = 0.6
_SHOWN = 100  # characters


def translated_query(view: SearchView, text: str, *, notices: bool) -> Query | None:
    """None if the text is to be searched for as it is."""
    if not (found := translations(view, [text], notices=notices)):
        return None
    (translation,) = found
    terms = {term: _KEYWORD_SCALE * weight for term, weight in weighted_terms(view.keyword, translation.terms).items()}
    english = terms_of(" ".join(_ENGLISH_TERM.findall(text)))
    # Its other words count only for papers in its language. In an English paper, "de" or "hoc" is a coincidence.
    for term, weight in text_terms(view.keyword, text).items():
        if term in english or len(view.keyword.having([term, NOT_ENGLISH])):
            terms[term] = max(terms.get(term, 0), weight)
    return Query("text", lambda: translation.vector[None], terms)


def translations(view: SearchView, texts: Sequence[str], *, notices: bool = True) -> list[Translation]:
    """One for each text; or none, if the index's model needs no help or the multilingual model cannot be had."""
    if knows_other_languages(view.model):
        return []
    try:
        translator = translator_for(view)
    except ModelUnavailable as error:
        text = (
            f"This text is not in English, and the index's model knows only English, so the hits may be poor. {error}"
        )
        notice("english_only", " ".join(text.splitlines()), model=view.model.name)
        return []
    made = []
    for text in texts:
        made.append(translator.translate(text))
        view.progress("Translating", len(made), len(texts))
    if notices:
        note_untranslated(view)
        gloss = made[0].gloss[:_SHOWN] + "…" * (len(made[0].gloss) > _SHOWN)
        meaning = f", roughly as “{gloss}”." if gloss else "."
        notice("other_language", f"Read as another language than English{meaning}", gloss=gloss)
    # The rotation has the sense of the whole, and the gloss is nearer to what the index's model makes of English.
    glosses = load_encoder(view.model).queries([each.gloss for each in made])
    return [_placed(view, each, vector) for each, vector in zip(made, glosses, strict=True)]


def _placed(view: SearchView, translation: Translation, gloss: Vectors) -> Translation:
    if translation.gloss:
        translation = translation._replace(vector=unit(translation.vector + _GLOSS_WEIGHT * gloss))
    return translation._replace(vector=pulled(translation.vector, english_neighbour(view, translation)))
