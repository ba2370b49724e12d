"""Whether a text is in English.

Another script settles it. In Latin letters, a few words are too few for the usual detectors, which take many
names for another language. So each language is scored by how likely it is to produce these very words, and English is
also allowed its jargon, names and typos.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from explorer.languages.lexicon import ENDING, ENGLISH, OTHERS, zipf
from explorer.text.edits import one_edit_from, two_slips_from
from explorer.text.patterns import lazy_pattern
from explorer.text.terms import CHINESE_AND_JAPANESE

_LATIN_WORD = re.compile(r"\b[a-zA-ZÀ-ÖØ-öø-ɏḀ-ỿ]+\b")
_OTHER_SCRIPT = lazy_pattern(
    f"[{CHINESE_AND_JAPANESE}\uac00-\ud7a3]{{1,2}}"  # about a word
    "|[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]{2,5}"  # the same, in alphabets without spaces
    "|[\u0400-\u1cff]{2,}"
    "|[Ά-ώἀ-ῼ]{4,}|[Ά-ώ]*[ά-ίό-ώ][Ά-ώ]*"  # a few Greek letters are a symbol
)
_ENGLISH_ONLY = (" the ", " and ", " that ", " with ", " which ", " this ", " from ")
_OPENING = 1000  # characters, about what a model reads of a text
_LEAST_SHARE = 0.25  # of the words
_COMMON = 3.5  # Zipf frequency
_RARE = 2.7
_SELDOM = 2
_LEAST_LISTED = 0.4  # of a paper's words, in its language
_MOST_WORDS = 30
_SHORTEST_PART = 5
_LONGEST_NAME = 11
_LONGEST_WORD = 40

# Costs are -log10 of a probability, and evidence is the difference of two.
_UNLISTED = 3  # a word that is made up of parts
_LETTER = 1.3  # a letter that is in no part
_TYPO = 3
_TWO_TYPOS = 5
_COMMON_TYPO = 7.5  # what one typo in a common word costs
_BORROWED = 1  # an English word in another language's text
_ACCENT = 1.5
_NAME = 2  # how much commoner a name may be at home than in English
_QUERY_EVIDENCE = 2.6
_PAPER_EVIDENCE = 6  # a library has thousands of titles, and one mistake would start a download


def language_of_query(text: str, is_used: Callable[[str], bool]) -> str | None:
    """None for English; otherwise a label that texts in one language share.

    `is_used` says whether English papers of the index have a word.
    """
    text = text[:_OPENING]
    if script := _other_script(text):
        return script
    words = _words_to_judge(text)
    doubtful = {word for word in words if not is_used(word)}
    if all(_english_zipf(word.casefold()) >= _COMMON for word in doubtful):
        return None
    evidence = np.sum([_evidence(word).clip(max=np.inf if word in doubtful else 1) for word in words], axis=0)
    if evidence.max() > _QUERY_EVIDENCE:
        return OTHERS[int(evidence.argmax())]
    strange = [word for word in doubtful if word.islower() and _english_zipf(word) < _SELDOM]
    strange = [word for word in strange if _english_cost(word) > _COMMON_TYPO]
    return "unlisted" if len(strange) > max(2, len(words) / 2) else None


def language_of_paper(text: str) -> str | None:
    """The same for a paper or a passage. It must be quick and sure, so only whole words count, and many must."""
    text = text[:_OPENING]
    if script := _other_script(text):
        return script
    words = [word.casefold() for word in _words_to_judge(text)]
    english = np.array([_english_zipf(word) for word in words])
    if (english < _RARE).sum() <= _LEAST_SHARE * len(words):
        return None
    others = zipf(words, OTHERS)
    evidence = (others - english[:, None]).clip(min=-_BORROWED).sum(axis=0)
    best = int(evidence.argmax())
    return OTHERS[best] if evidence[best] > _PAPER_EVIDENCE and (others[:, best] > 0).mean() >= _LEAST_LISTED else None


def _other_script(text: str) -> str | None:
    """The name of the script, if a good part of the words are not in Latin letters."""
    others = [] if text.isascii() else _OTHER_SCRIPT.findall(text)
    if not others or len(others) < _LEAST_SHARE * (len(others) + len(_LATIN_WORD.findall(text))):
        return None
    return Counter(unicodedata.name(word[0], "?").split()[0] for word in others).most_common(1)[0][0]


def _words_to_judge(text: str) -> list[str]:
    """None if the text is plainly English. Acronyms and coined names belong to no language."""
    if sum(map(text.count, _ENGLISH_ONLY)) > 1 + len(text) / 500:
        return []
    words = _LATIN_WORD.findall(text.lower() if text.isupper() and text.count(" ") > 2 else text)
    return [word for word in words if word[1:].islower() and len(word) <= _LONGEST_WORD][:_MOST_WORDS]


@lru_cache(maxsize=20_000)
def _evidence(typed: str) -> NDArray[np.float64]:
    """For each other language, how much likelier it is than English to produce this word."""
    word = typed.casefold()
    english, *others = _costs(word)
    evidence = min(english, _english_cost(word)) - np.array(others)
    if typed.islower():
        evidence += 0 if word.isascii() else _ACCENT
    elif len(word) <= _LONGEST_NAME:
        evidence -= evidence.clip(0, _NAME)
    bounded: NDArray[np.float64] = evidence.clip(min=-_BORROWED)
    return bounded


def _costs(word: str) -> NDArray[np.float64]:
    """The word's cost in English and in each other language: as it is listed, or as its likeliest parts and ending.

    Parts are how compounds and inflected forms are known, such as "Zeitreihenvorhersage". One may be English.
    """
    places = [(start, end) for end in range(len(word) + 1) for start in range(end - _SHORTEST_PART + 1)]
    parts = [word, f"-{word[-ENDING:]}", *(word[start:end] for start, end in places)]
    frequencies = np.hstack([zipf(parts, ENGLISH), zipf(parts, OTHERS)])
    costs = np.where(frequencies > 0, 9 - frequencies, np.inf)
    part_costs = dict(zip(places, np.minimum(costs[2:], costs[2:, :1] + _BORROWED), strict=True))
    best = [np.full(costs.shape[1], float(_UNLISTED))]  # for each beginning of the word
    for end in range(1, len(word) + 1):
        with_a_part = (best[start] + part_costs[start, end] for start in range(end - _SHORTEST_PART + 1))
        best.append(np.min([best[-1] + _LETTER, *with_a_part], axis=0))
    with_its_ending = best[-1 - ENDING] + costs[1] if len(word) > ENDING + 2 else best[-1]
    least: NDArray[np.float64] = np.min([costs[0], best[-1], with_its_ending], axis=0)
    return least


@lru_cache(maxsize=20_000)
def _english_cost(word: str) -> float:
    """As a listed word, or as a typo of one."""
    own = _english_zipf(word)
    costs = [9 - own if own else np.inf]
    if own < _COMMON and word.isascii() and len(word) > 3:
        costs += [_least_cost(one_edit_from(word)) + _TYPO, _least_cost(two_slips_from(word)) + _TWO_TYPOS]
    return min(costs)


def _least_cost(words: set[str]) -> float:
    commonest = float(zipf(list(words), ENGLISH).max(initial=0))
    return 9 - commonest if commonest > _SELDOM else np.inf


@lru_cache(maxsize=100_000)
def _english_zipf(word: str) -> float:
    return float(zipf([word], ENGLISH)[0, 0])
