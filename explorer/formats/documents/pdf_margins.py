"""The line numbers that a review copy has in its margins."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import Any

_FEWEST = 6
_GONE = "\uffff"


def without_line_numbers(characters: str, text_page: Any) -> str:
    """The page's characters, each in its place, with spaces for numbers that stand in a column and count up."""
    columns: dict[tuple[str, int], list[re.Match[str]]] = defaultdict(list)
    for number in re.finditer(r"(?<![\d.,])\d{1,4}(?![\d.,])|(?<=[.,])\d{1,4}(?=\s)", characters):
        # Loose boxes are as wide for a 1 as for an 8. A column may be aligned on either side.
        columns["left", round(text_page.get_charbox(number.start(), loose=True)[0])].append(number)
        columns["right", round(text_page.get_charbox(number.end() - 1, loose=True)[2])].append(number)
    kept = list(characters)
    for column in filter(_counts_up, columns.values()):
        for number in column:
            kept[number.start() : number.end()] = _GONE * len(number[0])
    # With a number after it, the library has not marked a hyphen as one that ends a line.
    return re.sub(rf"(?<=[a-z])-(?= ?{_GONE})", "\ufffe", "".join(kept)).replace(_GONE, " ")


def _counts_up(column: list[re.Match[str]]) -> bool:
    """Some journals number only every fifth line."""
    steps = [later - earlier for earlier, later in pairwise(sorted(int(number[0]) for number in column))]
    return len(column) >= _FEWEST and max(steps.count(1), steps.count(5)) >= 0.8 * len(steps)
