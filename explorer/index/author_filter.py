"""The `author` filter: whose papers a typed name means."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from explorer.notices import notice
from explorer.storage.searchable import DatabaseReader
from explorer.text.markup import fold
from explorer.vectors.arrays import Keys

ByAuthor = tuple[set[int], set[int]]
"""The papers that pass, and all those with an author whose name has the words or initials in any order."""


def keys_by_any(found: Mapping[str, ByAuthor]) -> Keys:
    """Papers by any of these authors. A notice tells of those that are left out only for the order of a name."""
    keys = set().union(*(passing for passing, _ in found.values()))
    for name, (_, in_any_order) in found.items():
        if left_out := in_any_order - keys:
            _note_other_order(name, len(left_out))
    return np.array(sorted(keys), np.int64)


def papers_by(db: DatabaseReader, typed: str) -> ByAuthor:
    """The order counts when someone has exactly this name: Liu Yang is not Yang Liu."""
    words = fold(_given_name_first(typed)).split()
    papers_of = defaultdict(set)
    for key, names in db.authors_with([[word for word in words if len(word) > 1] or words], most=-1).items():
        for name in names:
            if words[-1] in name and all(_has_word(name.split(), word) for word in words):
                papers_of[name].add(key)
    in_any_order = set().union(*papers_of.values())
    if " ".join(words) not in papers_of:
        return in_any_order, in_any_order
    return {key for name, keys in papers_of.items() if _has_in_order(name.split(), words) for key in keys}, in_any_order


def _given_name_first(typed: str) -> str:
    family, _, given = typed.partition(",")
    return f"{given} {family}".strip()


def _has_word(name: Iterable[str], word: str) -> bool:
    return any(word in (part, part[0]) for part in name)


def _has_in_order(name: list[str], words: list[str]) -> bool:
    rest = iter(name)  # each word is looked for after the one before it
    return all(_has_word(rest, word) for word in words)


def _note_other_order(typed: str, count: int) -> None:
    *first, last = _given_name_first(typed).split()
    other = " ".join([last, *first])
    papers = "1 paper is" if count == 1 else f"{count:,} papers are"
    notice(
        "other_name_order",
        f"Someone is called exactly {' '.join([*first, last])}, so {papers} left out "
        f"whose author has these names in another order, such as {other}.",
        remedy=f"To include them, pass author={[typed, other]!r}.",
        count=count,
        other=other,
    )
