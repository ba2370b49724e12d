"""How common a word is in English, and in other languages that are written in Latin letters.

The counts are wordfreq's (Speer, 2022). Loading its lists takes seconds, so they are turned once into sorted arrays in
the cache, where a word is looked up without loading anything.
"""

import math
import secrets
import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import groupby
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from explorer.embedding.model import cache_folder, make_cache_folder

ENGLISH = ("en",)
OTHERS = tuple("ca cs da de es fi fil fr hu id is it lt lv ms nb nl pl pt ro sh sk sl sv tr vi".split())  # noqa: SIM905

ENDING = 4
"""The last this many letters of long words are listed too, as in "-rung", by the share of words that end so."""

_LAYOUT = 2
_FEWEST_WITH_ENDING = 5
_WITHOUT_ACCENTS = 0.5  # how much rarer a word is when typed without them


def zipf(words: Sequence[str], languages: tuple[str, ...]) -> NDArray[np.float64]:
    """A row for each case-folded word, and a column for each language: log10 of its uses in a billion words.

    It is 0 for a word that is not listed. English words are listed down to 1, and the others down to 3.
    """
    entries, keys = _entries(languages), _keys(words)
    starts, ends = entries.searchsorted(keys), entries.searchsorted(keys | 0xFFFF, side="right")
    found = np.zeros((len(words), len(languages)))
    for row in np.flatnonzero(ends > starts):
        for entry in entries[starts[row] : ends[row]].tolist():  # of two spellings, the commoner comes last
            found[row, entry >> 8 & 0xFF] = (entry & 0xFF) / 10
    return found


def common_english_words() -> Iterator[str]:
    """The commonest first."""
    return (word for _, words in _word_list("en", "small") for word in words)


@cache
def _entries(languages: tuple[str, ...]) -> NDArray[np.uint64]:
    """Each has 48 bits for a hash of the word, 8 for the language, and 8 for ten times its Zipf frequency."""
    name = f"words-{_LAYOUT}-{'english' if languages == ENGLISH else 'others'}.npy"
    with suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(cache_folder() / name, mmap_mode="r"))
    parts = [
        _keys(words) | (column << 8 | round(10 * frequency))
        for column, language in enumerate(languages)
        for frequency, words in _words_and_endings(language)
    ]
    entries = np.sort(np.concatenate(parts))
    with suppress(OSError):  # then the next process makes them again
        unfinished = make_cache_folder() / f"{secrets.token_hex(4)}-{name}"
        np.save(unfinished, entries)
        unfinished.replace(cache_folder() / name)
    return entries


def _words_and_endings(language: str) -> Iterator[tuple[float, list[str]]]:
    endings: Counter[str] = Counter()
    for frequency, words in _word_list(language, "large" if language == "en" else "small"):
        yield frequency, words
        yield frequency - _WITHOUT_ACCENTS, _unaccented(words)
        endings.update(word[-ENDING:] for word in words if frequency > 2.5 and len(word) > ENDING + 2)
    total = endings.total()
    for count, same in groupby(endings.most_common(), itemgetter(1)):
        if count >= _FEWEST_WITH_ENDING:
            yield 9 + math.log10(count / total), [f"-{ending}" for ending, _ in same]


def _word_list(language: str, size: str) -> Iterator[tuple[float, list[str]]]:
    """Each Zipf frequency, with the words that have it."""
    import wordfreq

    groups = wordfreq.read_cBpack(wordfreq.available_languages(size)[language])
    return ((9 - centibels / 100, words) for centibels, words in enumerate(groups) if words)


def _unaccented(words: Iterable[str]) -> list[str]:
    accented = " ".join(word for word in words if not word.isascii()).translate(str.maketrans("øłđı", "oldi"))
    return unicodedata.normalize("NFKD", accented).encode("ascii", "ignore").decode().split()


def _keys(words: Iterable[str]) -> NDArray[np.uint64]:
    encoded = (word.encode(errors="replace") for word in words)
    return np.array([zlib.crc32(data) << 32 | zlib.adler32(data) & 0xFFFF0000 for data in encoded], np.uint64)
