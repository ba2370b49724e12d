"""What a slip of the hand or of spelling can make of a word."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase

_VOWELS = "aeiouy"
_SHORTEST_WITH_TWO_SLIPS = 8


def one_edit_from(word: str) -> set[str]:
    """The word with a letter dropped, put in or replaced, or with two letters swapped."""
    edited = {word + new for new in ascii_lowercase}.union(_common_slips(word))
    for before, letter, after in _places(word):
        edited.update(before + new + rest for new in ascii_lowercase for rest in (after, letter + after))
    return edited - {word}


def two_slips_from(word: str) -> set[str]:
    """The word with two common slips, but not two letters fewer. A short word would become too many others."""
    firsts = _common_slips(word) if len(word) >= _SHORTEST_WITH_TWO_SLIPS else ()
    return {second for first in firsts for second in _common_slips(first) if len(second) >= len(word) - 1} - {word}


def _common_slips(word: str) -> Iterator[str]:
    """The word with a letter dropped or doubled, two letters swapped, or a vowel changed."""
    for before, letter, after in _places(word):
        yield from (before + after, before + 2 * letter + after, before + after[:1] + letter + after[1:])
        if letter in _VOWELS:
            yield from (before + vowel + after for vowel in _VOWELS)


def _places(word: str) -> Iterable[tuple[str, str, str]]:
    return ((word[:place], letter, word[place + 1 :]) for place, letter in enumerate(word))
