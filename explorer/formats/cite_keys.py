"""The keys by which a manuscript cites papers."""

import re
from collections.abc import Iterable

from explorer.formats.privacy import public_part
from explorer.formats.records.citation import names_in
from explorer.paper import Paper
from explorer.text.markup import fold

_KEY = re.compile(r"[A-Za-z0-9_:./+-]{1,100}")


class CiteKeys:
    """Gives out keys that are valid, and differ from each other and from those `taken` in any letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._uses = dict.fromkeys(map(str.lower, taken), 1)

    def new(self, paper: Paper) -> str:
        """The paper's id or, if that cannot be a key, one such as okafor2021coral; with a number if it is taken."""
        key = wanted = _natural_key(public_part(paper))
        while key.lower() in self._uses:
            self._uses[wanted.lower()] += 1
            key = f"{wanted}-{self._uses[wanted.lower()]}"
        self._uses[key.lower()] = 1
        return key


def is_valid_key(text: str) -> bool:
    return bool(_KEY.fullmatch(text))


def _natural_key(paper: Paper) -> str:
    if is_valid_key(paper.id):
        return paper.id
    word = next((word for word in fold(paper.label).split() if len(word) > 3), "")
    people = names_in(paper, "author")[0] or names_in(paper, "editor")[0]
    family = people[0].family if people else ""
    return re.sub("[^a-z0-9]", "", fold(f"{family[:30]}{paper.year or ''}{word}"))[:60] or "paper"
