"""Phrases as the `with_` and `without` filters mean them: whole words in a row, whatever their case and punctuation."""

import re

from tantivy import TextAnalyzerBuilder, Tokenizer

from explorer.text.patterns import lazy_pattern
from explorer.text.terms import CHINESE_AND_JAPANESE, RUN_TOGETHER, plain_letter
from explorer.text.wordlists import BREAKS

_NOT_ASCII = lazy_pattern("[^\0-\x7f]")
_UNSPACED = lazy_pattern(f"[{CHINESE_AND_JAPANESE}{RUN_TOGETHER}]")

PHRASE_ANALYZER = TextAnalyzerBuilder(Tokenizer.simple()).build()
"""Splits `plain` text into words, which keep their endings. Stop words count too."""


def phrase_forms(text: str) -> list[list[str]]:
    """The runs of words that count as a phrase: the last word may be singular or plural. Nothing if it has no word."""
    *first, last = PHRASE_ANALYZER.analyze(plain(text)) or [""]
    return [[*first, form] for form in sorted(number_forms(last))] if last else []


def number_forms(word: str) -> set[str]:
    """A lower-case word, with what may be its singular or plural. Forms that are not words do no harm."""
    forms = {f"{word}es" if word.endswith(("s", "x", "ch", "sh")) else f"{word}s", re.sub("y$", "ies", word)}
    forms |= {re.sub("(?<=..[^su])s$", "", word), re.sub("ies$", "y", word), re.sub("(ss|x|ch|sh)es$", r"\1", word)}
    return {word} | (forms - BREAKS if len(word) > 1 else set())  # "news" is not the plural of "new"


def plain(text: str) -> str:
    """In lower case and without accents. In a script that does not set words apart, each character is a word."""
    text = text.replace("++", " plusplus ").lower()
    if text.isascii():
        return text
    return _UNSPACED.sub(r" \g<0> ", _NOT_ASCII.sub(lambda character: plain_letter(character[0]), text))
