"""Recognising titles in a reference list of any style, without parsing its entries."""

import re

from explorer.text.markup import fold

# Punctuation surely ends a part of an entry. A colon, a number or a capital after plain words only may.
_DIVIDER = re.compile(
    r"(?P<sure>[.,;?!\"“”„‘’'«»‹›()\[\]*|\n。．，；《》「」『』（）]|//| [/–—-] |(?<=\d{4}) )"
    r"|[:：—]|(?<=[a-z]) (?=\d|https?:|doi)|(?<= )[a-z]++ (?=[A-Z])"
)
_SHORTEST, _DISTINCTIVE = 8, 30  # letters


class ReferenceList:
    """`title in references` ignores case, accents, spacing and hyphens, which typesetting and extraction change."""

    def __init__(self, text: str) -> None:
        pieces, size, done = [], 0, 0
        self._starts, self._sure_ends = {0}, set()
        ends = set()
        for divider in _DIVIDER.finditer(f"{text}\n"):
            pieces.append(_letters(text[done : divider.end()]))
            size, done = size + len(pieces[-1]), divider.end()
            ends.add(size)
            if divider["sure"]:
                self._sure_ends.add(size)
            if divider["sure"] or divider[0] in ":：":
                self._starts.add(size)
        self._letters = "".join(pieces)
        self._ends: dict[str, list[int]] = {}  # by the letters before them, so that a whole index's titles can be tried
        for end in ends:
            self._ends.setdefault(self._letters[max(0, end - _SHORTEST) : end], []).append(end)

    def __contains__(self, title: str) -> bool:
        """A title has to end at a divider, so that "Deep learning" is not found in every longer title."""
        letters = _letters(title)
        return len(letters) >= _SHORTEST and any(
            self._letters.endswith(letters, 0, end)
            and ((end - len(letters) in self._starts) + (end in self._sure_ends) + (len(letters) >= _DISTINCTIVE) >= 2)
            for end in self._ends.get(letters[-_SHORTEST:], ())
        )


def _letters(text: str) -> str:
    return fold(text).replace(" ", "")
