"""Blocking: only records that share a blocking key, such as the hash of a title or an id, are compared."""

import hashlib

from explorer.identity.description import REAL_ABSTRACT
from explorer.identity.identifiers import public_ids
from explorer.identity.places import place_of
from explorer.identity.titles import letters, read_title, title_letters, translations, words_of
from explorer.paper import Paper

VERSION = 3
"""Indexes store blocking keys. Raise this when `blocking_keys_of` changes, so that they compute theirs again."""

_OPENING = 16  # letters of a title: few enough to end before most subtitles and misprints


class WeakBlockingKey(int):
    """A first author's name with a title's opening words. If many records share one, it tells nothing about them."""

    MAX_BLOCK_SIZE = 8


def blocking_keys_of(paper: Paper) -> set[int]:
    """Hashes of the record's ids, title, abstract and place in a journal, and of its first author and opening words."""
    keys = {id_blocking_key(name) for name in (paper.id, *paper.aliases, *public_ids(paper)) if name}
    if paper.title or paper.abstract:
        keys.add(title_blocking_key(paper.title or paper.abstract))
    if len(abstract := letters(paper.abstract)) >= REAL_ABSTRACT:
        keys.add(digest(f"abstract {abstract}"))
    if not paper.title:
        return keys
    title = read_title(paper.title).text
    if title is not paper.title:
        keys.update(map(title_blocking_key, (title, *translations(title))))
    author = letters(paper.authors[0].rpartition(" ")[2]) if paper.authors else ""
    if author:
        keys.add(WeakBlockingKey(digest(f"opening {author} {''.join(words_of(title[:48]))[:_OPENING]}")))
    if (paper.citation or paper.extra) and (place := place_of(paper)).page:
        # Without a volume, or on page 1, too many papers would share the key.
        within = place.volume if place.volume and place.page > 1 else author
        keys.add(digest(f"place {paper.year} {within} {place.page}"))
    return keys


def id_blocking_key(name: str) -> int:
    return digest(f"id {name.casefold()}")


def title_blocking_key(title: str) -> int:
    return digest(f"title {title_letters(title)}")


def digest(text: str) -> int:
    """64 bits, signed as SQLite's integers are."""
    return int.from_bytes(hashlib.blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)
