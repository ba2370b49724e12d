"""The English words and phrases that a text in another language may be translated into."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from explorer.languages.lexicon import common_english_words
from explorer.text.terms import terms_of
from explorer.text.wordlists import BREAKS

_WORD = re.compile(r"\b[a-z]{3,}\b")
_CLAUSE = re.compile(r"\b[a-z][a-z\- ]+\b")
_FILLERS = BREAKS | {"of"}
_OWN_WORDS = 3000
_OWN_PHRASES = 2500
_ALL = 7000
_ABSTRACTS = 2000  # counting their phrases takes a second


def choose_phrases(papers: Sequence[tuple[str, str]]) -> list[str]:
    """The commonest words and phrases of these titles and abstracts, and then everyday words.

    Everyday words let a query on another subject be translated as that, and not as whatever is nearest in the index.
    """
    words: Counter[str] = Counter()
    phrases: Counter[str] = Counter()
    for number, (title, abstract) in enumerate(papers):
        # A word that no abstract has in lower case is a name, which needs no translation.
        words.update(dict.fromkeys(_WORD.findall(abstract or title.lower()), 1))
        phrases.update(dict.fromkeys(_phrases_in(title), 2))
        phrases.update(dict.fromkeys(_phrases_in(abstract) if number < _ABSTRACTS else (), 1))
    chosen: dict[tuple[str, ...], str] = {}
    _add(chosen, (word for word, _ in words.most_common()), _OWN_WORDS)
    _add(chosen, (phrase for phrase, _ in phrases.most_common()), len(chosen) + _OWN_PHRASES)
    _add(chosen, filter(_WORD.fullmatch, common_english_words()), _ALL)
    return list(chosen.values())


def _add(chosen: dict[tuple[str, ...], str], texts: Iterable[str], total: int) -> None:
    """Add texts by their stems, so that "network" and "networks" are one, until there are `total`."""
    for text in texts:
        if len(chosen) == total:
            return
        if stems := tuple(terms_of(text)):
            chosen.setdefault(stems, text)


def _phrases_in(text: str) -> Iterator[str]:
    """Runs of two or three words, without those such as "the" and "propose"."""
    for clause in _CLAUSE.findall(text.lower()):
        words = clause.split()
        for length in (2, 3):
            for start in range(len(words) - length + 1):
                if _FILLERS.isdisjoint(run := words[start : start + length]):
                    yield " ".join(run)
