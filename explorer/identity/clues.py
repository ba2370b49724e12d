"""Clues find the few records that are worth comparing with a given one."""

import hashlib

from explorer.identity.description import REAL_ABSTRACT
from explorer.identity.identifiers import public_ids
from explorer.identity.places import place_of
from explorer.identity.titles import letters, read_title, title_letters, translations, words_of
from explorer.paper import Paper

VERSION = 2
"""Indexes store clues. Raise this when `clues_of` changes, so that they work theirs out again."""

_OPENING = 16  # letters of a title: few enough to end before most subtitles and misprints


class WeakClue(int):
    """A first author's name with a title's opening words. If many records share one, it tells nothing about them."""

    MOST_HOLDERS = 8


def clues_of(paper: Paper) -> set[int]:
    """Hashes of the record's ids, title, abstract and place in a journal, and of its first author and opening words."""
    clues = {id_clue(name) for name in (paper.id, *paper.aliases, *public_ids(paper)) if name}
    if paper.title or paper.abstract:
        clues.add(title_clue(paper.title or paper.abstract))
    if len(abstract := letters(paper.abstract)) >= REAL_ABSTRACT:
        clues.add(digest(f"abstract {abstract}"))
    if not paper.title:
        return clues
    title = read_title(paper.title).text
    if title is not paper.title:
        clues.update(map(title_clue, (title, *translations(title))))
    author = letters(paper.authors[0].rpartition(" ")[2]) if paper.authors else ""
    if author:
        clues.add(WeakClue(digest(f"opening {author} {''.join(words_of(title[:48]))[:_OPENING]}")))
    if paper.extra and (place := place_of(paper)).page:
        # Without a volume, or on page 1, too many papers would share the clue.
        within = place.volume if place.volume and place.page > 1 else author
        clues.add(digest(f"place {paper.year} {within} {place.page}"))
    return clues


def id_clue(name: str) -> int:
    return digest(f"id {name.casefold()}")


def title_clue(title: str) -> int:
    return digest(f"title {title_letters(title)}")


def digest(text: str) -> int:
    """64 bits, signed as SQLite's integers are."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
