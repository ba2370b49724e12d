"""Words of a query that no paper has, and the nearest words that papers do have."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from string import ascii_lowercase

from explorer.notices import notice
from explorer.search.query import Query
from explorer.storage.store import View
from explorer.text.markup import fold
from explorer.text.terms import terms_of, words_of

_WORD = re.compile(r"\b[^\W\d_]{2,40}\b")
_LONGEST_QUERY = 20  # words; one unknown word hardly affects a longer text
_FEW_WORDS = 5
_MOST_LOOKED_UP = 5
_SHORTEST_CORRECTED = 5
_SHORTEST_WITH_TWO_SLIPS = 8
_LEAST_LIKENESS = 0.75
_VOWELS = "aeiouy"


def note_unknown_words(view: View, text: str, query: Query) -> None:
    """`query` is the text's own, and so holds the terms that papers have."""
    if len(text.split()) > _LONGEST_QUERY or not (unknown := set(terms_of(text)) - query.terms.keys()):
        return
    words = (word for word in _WORD.findall(text) if (terms := terms_of(word)) and unknown.issuperset(terms))
    not_names = [word for word in dict.fromkeys(words) if not view.db.authors_with([fold(word).split()], 1)]
    suggestions = {word: _nearest_word(view, word) for word in not_names[:_MOST_LOOKED_UP]}
    for word, nearest in suggestions.items():
        if nearest:
            notice("unknown_word", f"No paper has '{word}'. Did you mean {nearest}?", word=word, suggestion=nearest)
    # In a sentence, such a word is probably spelled right, and the model understands it.
    if (others := [word for word in suggestions if not suggestions[word]]) and len(text.split()) <= _FEW_WORDS:
        listed = " or ".join(f"'{word}'" for word in others)
        notice("unknown_word", f"No paper has {listed}.", word=others[0], suggestion=None)


def _nearest_word(view: View, typed: str) -> str | None:
    """A word of the papers that is one edit away or, for a long word, two common slips away."""
    word = fold(typed)
    if len(word) < _SHORTEST_CORRECTED or not typed[1:].islower():  # capitals inside mark a coined name
        return None
    nearest = _best_known(view, word, {*_slips(word), *_other_edits(word)})
    if nearest or len(word) < _SHORTEST_WITH_TWO_SLIPS:
        return nearest
    return _best_known(view, word, {second for first in _slips(word) for second in _slips(first)})


def _best_known(view: View, word: str, guesses: set[str]) -> str | None:
    """The index holds stems, so the real word is read from a few papers that have a guess's stem."""
    frequencies = view.keyword.frequencies(set(terms_of(" ".join(guesses))))
    used: Counter[str] = Counter()
    for term in sorted(frequencies, key=lambda term: (-frequencies[term], term))[:5]:
        texts = view.db.texts(view.keyword.search({term: 1}, 10)[0]).values()
        for real in {real for text in texts for real in words_of(" ".join(text)) if real[:1] == term[:1]}:
            if terms_of(real) == [term]:
                used[real] = frequencies[term]
    likeness = {real: SequenceMatcher(None, word, real).ratio() for real in used}
    close = [real for real in sorted(used) if real in guesses or likeness[real] > _LEAST_LIKENESS]
    return max(close, key=lambda real: (real in guesses, used[real], likeness[real]), default=None)


def _slips(word: str) -> Iterator[str]:
    """The word with a letter dropped or doubled, two letters swapped, or a vowel changed."""
    for before, letter, after in _places(word):
        yield from (before + after, before + 2 * letter + after, before + after[:1] + letter + after[1:])
        if letter in _VOWELS:
            yield from (before + vowel + after for vowel in _VOWELS)


def _other_edits(word: str) -> Iterator[str]:
    """The word with any letter put in, or put in place of another."""
    for new in ascii_lowercase:
        yield word + new
        for before, letter, after in _places(word):
            yield from (before + new + after, before + new + letter + after)


def _places(word: str) -> Iterable[tuple[str, str, str]]:
    return ((word[:place], letter, word[place + 1 :]) for place, letter in enumerate(word))
