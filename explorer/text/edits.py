"""What a slip of the hand or of spelling can make of a word."""

from collections.abc import Iterable, Iterator
from string import ascii_lowercase

_VOWELS = "aeiouy"


def one_edit_from(word: str) -> set[str]:
    """The word with a letter dropped, put in or replaced, or with two letters swapped."""
    edited = {word + new for new in ascii_lowercase}.union(common_slips(word))
    for before, letter, after in _places(word):
        edited.update(before + new + rest for new in ascii_lowercase for rest in (after, letter + after))
    return edited - {word}


def common_slips(word: str) -> Iterator[str]:
    """The word with a letter dropped or doubled, two letters swapped, or a vowel changed."""
    for before, letter, after in _places(word):
        yield from (before + after, before + 2 * letter + after, before + after[:1] + letter + after[1:])
        if letter in _VOWELS:
            yield from (before + vowel + after for vowel in _VOWELS)


def _places(word: str) -> Iterable[tuple[str, str, str]]:
    return ((word[:place], letter, word[place + 1 :]) for place, letter in enumerate(word))
