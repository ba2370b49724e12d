"""Authors' names in a query. Words are a name only if more papers have that author than have those words."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from explorer.search.interpreting import is_english
from explorer.search.query import Evidence
from explorer.storage.searchable import SearchView
from explorer.text.markup import fold
from explorer.text.terms import terms_of

_WORD = re.compile(r"[^\W_]+")
_AROUND_A_NAME = re.compile(r"(?i)(?:\b(?:(?:papers?|works?|articles?) )?(?:by|from) )?\0(?:['’]s\b| et al\b\.?)?")
_FADED_AT = 30  # words; the longer a text, the likelier that a name in it is a citation and not a request
_MOST_PAPERS = 2000


class _Name(NamedTuple):
    """A run of the query's words, and the papers of the authors that it names."""

    start: int
    end: int
    keys: set[int]
    uses_as_words: int
    """How many papers have these words in their text."""


def split_authors(view: SearchView, text: str) -> tuple[str, Evidence]:
    """The query's topic, without the names, and for each of their papers, how surely the query asks for it."""
    words = list(_WORD.finditer(text))
    if len(words) >= _FADED_AT:
        return text, Evidence()
    typed = [word[0] for word in words]
    names = list(_full_names(view, typed))
    taken = {position for name in names for position in range(name.start, name.end)}
    alone = _family_names(view, {position: word for position, word in enumerate(typed) if position not in taken})
    # Another language's short words are often family names too, so there only a capital makes one a name.
    names += [name for name in alone if not typed[name.start].islower() or is_english(view, text)]
    topic = text
    named: dict[int, list[str]] = defaultdict(list)
    values: dict[int, float] = defaultdict(float)
    for name in sorted(names, key=lambda name: -name.start):
        start, end = words[name.start].start(), words[name.end - 1].end()
        for key in name.keys:
            named[key].insert(0, text[start:end])
            values[key] += len(name.keys) / (len(name.keys) + name.uses_as_words) * (1 - len(words) / _FADED_AT)
        if name.end - name.start > 1 or not name.uses_as_words:  # one word may be meant both ways
            topic = f"{topic[:start]}\0{topic[end:]}"
    topic = " ".join(_AROUND_A_NAME.sub(" ", topic).split()).strip(" ,:;")
    return topic if names and terms_of(topic) else text, Evidence(values, lambda key: f"By {' and '.join(named[key])}.")


def _full_names(view: SearchView, typed: Sequence[str]) -> Iterator[_Name]:
    """Runs of two or more words that are all in one author's name, in any order, and include the family name."""
    words = [_folded(word) for word in typed]
    pairs = list(pairwise(word for word in words if len(word) > 1))
    pairs_with_initial = [[second] for first, second in pairwise(words) if len(first) == 1 < len(second)]
    if not pairs and not pairs_with_initial:
        return
    runs: dict[tuple[int, int], set[int]] = defaultdict(set)
    for key, authors in view.db.authors_with([*pairs, *pairs_with_initial], _MOST_PAPERS).items():
        for parts in (name.split() for name in authors):
            if parts and parts[-1] in words:
                for run in _runs(typed, words, parts):
                    runs[run].add(key)
    taken: set[int] = set()
    for start, end in sorted(runs, key=lambda run: (run[0] - run[1], -len(runs[run]))):
        keys = runs[start, end]
        if not taken.isdisjoint(range(start, end)):
            continue
        if len(keys) > (as_words := len(view.keyword.containing(" ".join(typed[start:end])))):
            taken.update(range(start, end))
            yield _Name(start, end, keys, as_words)


def _runs(typed: Sequence[str], words: Sequence[str], parts: list[str]) -> Iterator[tuple[int, int]]:
    """Where the query spells this name. A capital letter stands for a given name that begins with it."""
    initials = {part[0].upper() for part in parts[:-1]}
    fits = [word in parts or as_typed in initials for as_typed, word in zip(typed, words, strict=True)]
    for is_name, group in groupby(range(len(words)), fits.__getitem__):
        run = list(group)
        if is_name and len(run) > 1 and parts[-1] in words[run[0] : run[-1] + 1]:
            yield run[0], run[-1] + 1


def _family_names(view: SearchView, typed: dict[int, str]) -> Iterator[_Name]:
    """Single words that are a family name. One that papers also use as a word must be typed with a capital."""
    for position, word in typed.items():
        if len(word) < 2 or not word.isalpha() or not terms_of(word):
            continue
        as_word = sum(view.keyword.frequencies(terms_of(word)).values())
        if as_word >= _MOST_PAPERS or (as_word and not word.istitle()):
            continue
        folded = _folded(word)
        found = view.db.authors_with([[folded]], _MOST_PAPERS)
        keys = {key for key, authors in found.items() if any(name.split()[-1:] == [folded] for name in authors)}
        if len(keys) > as_word and len(found) < _MOST_PAPERS:
            yield _Name(position, position + 1, keys, as_word)


def _folded(word: str) -> str:
    return fold(word).replace(" ", "")  # a character such as ¼ unfolds into several words
