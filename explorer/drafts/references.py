"""Recognising titles in a reference list of any style, without parsing its entries."""

import re
from itertools import accumulate

from explorer.text.markup import fold

_DIVIDER = re.compile(r"[.,;?!\"“”‘’'()\[\]*\n]|(?<=\d{4}) ")
_SHORTEST, _DISTINCTIVE = 8, 30  # letters


class ReferenceList:
    """`title in references` ignores case, accents, spacing and hyphens, which typesetting and extraction change."""

    def __init__(self, text: str) -> None:
        pieces = [_letters(piece) for piece in _DIVIDER.split(text)]
        self._letters = "".join(pieces)
        self._dividers = set(accumulate(map(len, pieces), initial=0))
        self._ends: dict[str, list[int]] = {}  # by the letters before them, so that a whole index's titles can be tried
        for end in self._dividers:
            self._ends.setdefault(self._letters[max(0, end - _SHORTEST) : end], []).append(end)

    def __contains__(self, title: str) -> bool:
        """A title has to end at punctuation, so that "Deep learning" is not found in every longer title."""
        letters = _letters(title)
        return len(letters) >= _SHORTEST and any(
            self._letters.endswith(letters, 0, end)
            and (len(letters) >= _DISTINCTIVE or end - len(letters) in self._dividers)
            for end in self._ends.get(letters[-_SHORTEST:], ())
        )


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")
