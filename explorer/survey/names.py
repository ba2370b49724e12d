"""Authors' names: which spellings are one name, and which papers under one name are surely by one person."""

import re
from collections.abc import Iterable, Mapping

from explorer.storage.searchable import DatabaseReader
from explorer.text.markup import fold

Name = tuple[str, ...]
"""The folded words of a name, the family name last."""

_SUFFIX = re.compile(r"(?i)[ ,]+(?:jr|sr|iii)\b\.?")
_NOBODY = frozenset(["", "anon", "anonymous", "anonymous author s", "anonymous authors", "et al", "others", "unknown"])


def name_of(written: str) -> Name:
    """Without middle initials, so that Michael I. Jordan is Michael Jordan. M. I. Jordan needs both of his."""
    family, _, given = _SUFFIX.sub("", written).partition(",")
    words = fold(f"{given} {family}").split()
    if len(words) > 2 and len(words[0]) > 1:
        words[1:-1] = [word for word in words[1:-1] if len(word) > 1]
    return tuple(words)


def names_of(authors: Iterable[str]) -> dict[Name, str]:
    """Each person among a paper's authors, with the name as it is written there."""
    return {name_of(each): each for each in authors if fold(each) not in _NOBODY}


def may_be_same(one: Name, other: Name) -> bool:
    """Whether two names could be one person's: with an initial, without a middle name, or in the other order."""
    if one[-1] != other[-1]:
        return sorted(one) == sorted(other)
    if len(one) == 1 or len(other) == 1:
        return True
    return one[0] in (other[0], other[0][0]) or one[0][0] == other[0] or "".join(one) == "".join(other)


def authors_by_paper(db: DatabaseReader, name: Name, *, any_spelling: bool = False) -> dict[int, set[Name]]:
    """The authors of each paper that has this name among them."""
    spellings = [name[-1:]] if any_spelling and len(name[0]) == 1 else [name]
    if any_spelling:
        spellings += [(name[0], name[-1]), (name[0][0], name[-1])]
    papers = {key: set(names_of(authors)) for key, authors in db.authors_with(spellings, -1).items()}
    if any_spelling:
        return {key: names for key, names in papers.items() if any(may_be_same(name, each) for each in names)}
    return {key: names for key, names in papers.items() if name in names}


def linked_by_coauthors(name: Name, papers: Mapping[int, set[Name]]) -> list[set[int]]:
    """A name's papers, in groups that shared co-authors hold together. Two groups may be two people.

    A paper with no co-author is no sign of another person, and joins the largest group.
    """
    groups: list[tuple[set[int], set[Name]]] = []
    alone = set()
    for key, authors in papers.items():
        keys, coauthors = {key}, authors - {name}
        if not coauthors:
            alone.add(key)
            continue
        linked = [group for group in groups if not coauthors.isdisjoint(group[1])]
        groups = [group for group in groups if coauthors.isdisjoint(group[1])]
        groups.append((keys.union(*(own for own, _ in linked)), coauthors.union(*(others for _, others in linked))))
    largest, *rest = sorted((keys for keys, _ in groups), key=len, reverse=True) or [set()]
    return [largest | alone, *rest]
