"""Whether a text has a word or phrase, as the `with_` and `without` filters mean it."""

import re

from explorer.text.terms import CHINESE_AND_JAPANESE, RUN_TOGETHER, acronym_terms, plain_letter, terms_of, words_of
from explorer.text.wordlists import BREAKS

_NOT_ASCII = re.compile("[^\0-\x7f]")
_UNSPACED = re.compile(f"[{CHINESE_AND_JAPANESE}{RUN_TOGETHER}]")
_WORD = re.compile(r"[^\W_]+")


class Phrase:
    """Whole words in a row, whatever their case, accents and punctuation. The last may be singular or plural."""

    def __init__(self, text: str) -> None:
        self._text = text
        *first, last = _WORD.findall(_plain(text)) or ["_"]
        words = [*first, f"(?:{'|'.join(sorted(number_forms(last)))})"]
        # A pattern that starts with a look-behind is searched for slowly, so `occurs_in` tests the start itself.
        self._pattern = re.compile(r"[\W_]+".join(words) + r"(?![^\W_])")

    def occurs_in(self, text: str) -> bool:
        plain, start = _plain(text), 0
        while match := self._pattern.search(plain, start):
            if not plain[match.start() - 1 : match.start()].isalnum():
                return True
            start = match.start() + 1
        return False

    def required_terms(self) -> list[set[str]]:
        """Groups of terms. A paper that has the phrase has a term of each group, so no other paper need be read.

        An acronym such as WHO is among them, which is how it is told from "who".
        """
        *first, last = words_of(self._text) or [""]
        groups = [{term} for term in acronym_terms(self._text)]
        for forms in (*({word} for word in first), number_forms(last)):
            terms = [terms_of(form) for form in forms]
            if all(terms) and forms.isdisjoint("st"):  # a stop word has no term, nor has the end of "it's"
                groups.append({each[0] for each in terms})
        return groups


def number_forms(word: str) -> set[str]:
    """A lower-case word, with what may be its singular or plural. Forms that are not words do no harm."""
    forms = {f"{word}es" if word.endswith(("s", "x", "ch", "sh")) else f"{word}s", re.sub("y$", "ies", word)}
    forms |= {re.sub("(?<=..[^su])s$", "", word), re.sub("ies$", "y", word), re.sub("(ss|x|ch|sh)es$", r"\1", word)}
    return {word} | (forms - BREAKS if len(word) > 1 else set())  # "news" is not the plural of "new"


def _plain(text: str) -> str:
    """In lower case and without accents. In a script that does not set words apart, each character is a word."""
    text = text.replace("++", " plusplus ").lower()
    if text.isascii():
        return text
    return _UNSPACED.sub(r" \g<0> ", _NOT_ASCII.sub(lambda character: plain_letter(character[0]), text))
