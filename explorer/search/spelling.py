"""Words of a query that no paper has: correcting those that are clearly typos, and naming the rest."""

import re
from difflib import SequenceMatcher
from typing import NamedTuple

from explorer.languages.lexicon import ENGLISH, OTHERS, zipf
from explorer.notices import notice
from explorer.storage.searchable import SearchView
from explorer.text.edits import one_edit_from, two_slips_from
from explorer.text.markup import fold
from explorer.text.terms import terms_of, words_of

_WORD = re.compile(r"\b[^\W\d_]{2,40}\b")
_LONGEST_QUERY = 20  # words; one unknown word hardly affects a longer text
_FEW_WORDS = 5
_MOST_LOOKED_UP = 5
_SHORTEST_CORRECTED = 5
_LONG_WORD = 8
_LEAST_LIKENESS = 0.75
_CLEAR_LEAD = 3  # times as many papers as the next guess
_MISSPELT_SHARE = 2.3  # a listed word may be a common misspelling of one that is this much commoner, in Zipf frequency
_REAL_WORD = 2.5
_LEAST_USUAL = 2
_MANY_PAPERS = 20


class _Guess(NamedTuple):
    word: str
    is_clear: bool


def corrected(view: SearchView, text: str, *, as_typed: bool, notices: bool) -> str:
    """The text with its clear typos corrected, unless it is wanted `as_typed`."""
    guesses = {word: _guess(view, word, text) for word in _unknown_words(view, text)}
    clear = {word: guess.word for word, guess in guesses.items() if guess and guess.is_clear and not as_typed}
    meant = _WORD.sub(lambda word: clear.get(word[0], word[0]), text) if clear else text
    if not notices:
        return meant
    if clear:
        message = f"Searched for “{meant}”, since no paper has {_listed(list(clear))}."
        notice("corrected", message, remedy="To keep your spelling, pass as_typed=True.", typed=text, corrected=meant)
    for word, guess in guesses.items():
        if guess and word not in clear:
            notice(
                "unknown_word", f"No paper has '{word}'. Did you mean {guess.word}?", word=word, suggestion=guess.word
            )
    # In a sentence, such a word is probably spelled right, and the model understands it.
    if (others := [word for word in guesses if not guesses[word]]) and len(text.split()) <= _FEW_WORDS:
        notice("unknown_word", f"No paper has {_listed(others)}.", word=others[0], suggestion=None)
    return meant


def _listed(words: list[str]) -> str:
    return " or ".join(f"'{word}'" for word in words)


def _unknown_words(view: SearchView, text: str) -> list[str]:
    """Those that are neither in a paper nor an author's name."""
    if len(text.split()) > _LONGEST_QUERY:
        return []
    unknown = set(terms_of(text)) - view.keyword.frequencies(terms_of(text)).keys()
    words = dict.fromkeys(
        word for word in _WORD.findall(text) if (terms := terms_of(word)) and unknown.issuperset(terms)
    )
    return [word for word in words if not view.db.authors_with([fold(word).split()], 1)][:_MOST_LOOKED_UP]


def _guess(view: SearchView, typed: str, text: str) -> _Guess | None:
    """A word of the papers that is one edit away or, for a long word, two common slips away."""
    word = typed.lower()
    if len(word) < _SHORTEST_CORRECTED or not (typed[1:].islower() and word.isascii()):  # capitals inside mark a name
        return None
    for edits in (one_edit_from(word), two_slips_from(word)):
        if found := _used_by_papers(view, word, edits):
            break
    else:
        return None
    best = max(sorted(found), key=lambda real: (real in edits, found[real], SequenceMatcher(None, word, real).ratio()))
    own, meant = zipf([word, best], ENGLISH)[:, 0]
    if own >= _REAL_WORD and meant - own < 1:
        return None
    rivals = [found[real] for real in found if real in edits and terms_of(real) != terms_of(best)]
    doubts = (
        best not in edits or found[best] < _CLEAR_LEAD * max(rivals, default=0),
        own >= _REAL_WORD or (own and meant - own < _MISSPELT_SHARE),  # it may be an English word
        zipf([word], OTHERS).any(),  # or another language's
        meant <= _LEAST_USUAL and found[best] < _MANY_PAPERS,  # one rare name is much like another
        _may_be_name(typed, best, text),
    )
    return _Guess(best, is_clear=not any(doubts))


def _may_be_name(typed: str, meant: str, text: str) -> bool:
    """A capital marks a name, except on a long word that opens the query or stands in Title Case.

    So does a new first or last letter, which is how names are coined ("xlstm", "chemx") and seldom how people slip.
    """
    word = typed.lower()
    if meant in word[1:] or word[0] not in meant[:2] or (meant == word[:-1] and word[-1] != word[-2]):
        return True
    is_explained = (text.startswith(typed) or text.istitle()) and len(word) >= _LONG_WORD
    return typed != word and not (is_explained and meant in one_edit_from(word))


def _used_by_papers(view: SearchView, word: str, guesses: set[str]) -> dict[str, int]:
    """The papers' words that are among the guesses or much like the word, with the number of papers that have each.

    The index holds stems, so the real words are read from a few papers that have a guess's stem.
    """
    frequencies = view.keyword.frequencies(set(terms_of(" ".join(guesses))))
    used = {}
    for term in sorted(frequencies, key=lambda term: (-frequencies[term], term))[:5]:
        texts = view.db.texts(view.keyword.search({term: 1}, 10)[0]).values()
        for real in {real for text in texts for real in words_of(" ".join(text)) if real[:1] == term[:1]}:
            if terms_of(real) == [term]:
                used[real] = frequencies[term]
        # Those few papers may all have another form of the word.
        forms = [guess for guess in guesses if guess[:1] == term[:1] and terms_of(guess) == [term]]
        used |= {
            form: frequencies[term] for form, listed in zip(forms, zipf(forms, ENGLISH), strict=True) if listed > 3
        }
    likeness = {real: SequenceMatcher(None, word, real).ratio() for real in used}
    return {real: count for real, count in used.items() if real in guesses or likeness[real] > _LEAST_LIKENESS}
