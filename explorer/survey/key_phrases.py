"""Find what a field calls a subject: the phrase that the nearest papers share, and that papers put in their titles."""

import math
import random
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice

import numpy as np

from explorer.search.background import background
from explorer.search.interpreting import embed
from explorer.storage.searchable import SearchView
from explorer.storage.sql.database import chunks
from explorer.text.terms import terms_of
from explorer.text.wordlists import BREAKS
from explorer.vectors.arrays import Keys, unit

WEIGHTS = {
    "nearest": 2.9,
    "nearest_titles": 1.3,
    "titles": 1.8,
    "several_words": 1.3,
    "short_form": 2.8,
    "echo": -2.2,
    "common": -22.7,
    "rare": -1.2,
    "around_nearest": 3.1,
    "describes_users": 2.2,
}
"""Of the features in `Usage.features`. `python -m benchmarks.surveying fit` fits them again, and compares."""
LONGEST_NAME = 6
"""A query with more terms describes its subject, and no paper is expected to have them all."""

_CANDIDATES = 20
_LONGEST_PHRASE = 3  # words
_USUAL_SIZE = 70  # papers in a subject, unless that is over a hundredth of the index
_LEAST_IDF = 2.2  # that of an eighth of the papers: one subject may be much of a small library
_TOO_COMMON = 20_000  # papers; such a word is a poor guess, and listing them all would take memory
_IN_FULL = 0.45
_USERS_SAMPLED = 40
_MOST_SAMPLED = 800
_WORD = re.compile(r"[^\W_]+")
_CLAUSE_END = re.compile(r"[:;,.?!()–—]")

Text = tuple[str, str]
"""A paper's title and abstract."""


@dataclass(frozen=True)
class KeyPhrase:
    """Words in a row, in any inflection. With no `words`, it is the terms anywhere in a paper, in any order."""

    terms: tuple[str, ...]
    stems: tuple[str, ...] = ()
    """One for each word. A stop word has no term, but tells "on-policy" from "off-policy"."""
    words: tuple[str, ...] = field(default=(), compare=False)

    @classmethod
    def of(cls, words: Sequence[str]) -> "KeyPhrase":
        stems = tuple("".join(terms_of(word)) or word for word in words)
        return cls(tuple(terms_of(" ".join(words))), stems, tuple(words))

    @property
    def length(self) -> int:
        return len(self.words)

    @cached_property
    def _pattern(self) -> str:
        return r"[\W_]+".join(rf"{re.escape(_root(word))}\w*" for word in self.words)

    def occurs_in(self, text: str) -> bool:
        if self.length > 1:
            return re.search(self._pattern, text.lower()) is not None
        return set(self.terms).issubset(terms_of(text))

    def users(self, view: SearchView) -> Keys:
        """The papers that have the phrase."""
        keys = view.keyword.having(self.terms)
        if self.length <= 1:
            return keys
        texts = (each for chunk in chunks(keys, 2000) for each in view.db.texts(chunk).items())
        return np.array([key for key, text in texts if any(map(self.occurs_in, text))], np.int64)

    def spelled_as_in(self, texts: Sequence[Text]) -> str:
        """The commonest spelling, from abstracts if it can be, since titles capitalise every word."""
        for part in (1, 0):
            uses = Counter(use for text in texts for use in re.findall(rf"(?i)\b{self._pattern}", text[part]))
            if self.words and uses:
                return str(uses.most_common(1)[0][0])
        return " ".join(self.words)


@dataclass(frozen=True)
class Usage:
    """How an index uses a phrase."""

    phrase: KeyPhrase
    in_nearest: float
    """The share of the query's nearest papers that have it, by weight."""
    in_nearest_titles: float
    papers: float
    """About how many papers have it."""
    in_titles: float
    """The share of those that have it in their title."""
    is_typed: bool
    """Whether it is the whole query."""
    echoes: float
    """The share of its terms that are a description's own. The nearest papers were chosen for having those."""
    around_nearest: float
    """The cosine between the centre of the papers that have it, and that of the nearest papers."""
    describes_users: float
    """The cosine between that centre and the phrase itself: a subject's name says what its papers are about."""
    is_short_form: bool = False
    """Whether it is part of a typed name that about half of its users write in full, as "unlearning" is."""

    def features(self, index_size: int) -> dict[str, float]:
        """What was typed may be as common or as rare as it likes. A guess should be neither."""
        idf, is_guess = math.log1p(index_size / self.papers), not self.is_typed
        return {
            "nearest": math.log(self.in_nearest + 0.02),
            "nearest_titles": self.in_nearest_titles * idf,
            "titles": math.log(self.in_titles),
            "several_words": self.phrase.length > 1,
            "short_form": self.is_short_form,
            "echo": is_guess * self.echoes,
            "common": is_guess / max(idf, _LEAST_IDF),
            "rare": is_guess * math.sqrt(min(index_size / 100, _USUAL_SIZE) / self.papers),
            "around_nearest": is_guess * self.around_nearest,
            "describes_users": self.describes_users,
        }

    def score(self, index_size: int) -> float:
        """The higher, the likelier it is that the phrase names the subject."""
        return sum(WEIGHTS[name] * value for name, value in self.features(index_size).items())


def candidates(view: SearchView, nearest: Mapping[int, float], text: str, typed: Sequence[str]) -> list[Usage]:
    """The phrases that might name a subject. `nearest` weighs some papers, and `typed` are the terms of `text`."""
    texts, total = view.db.texts(nearest), sum(nearest.values())
    terms = {key: set(terms_of(" ".join(texts[key]))) for key in nearest}

    def users(phrase: KeyPhrase) -> list[int]:
        having = (key for key in nearest if terms[key].issuperset(phrase.terms))
        return [key for key in having if phrase.length <= 1 or any(map(phrase.occurs_in, texts[key]))]

    def is_everywhere(phrase: KeyPhrase) -> bool:
        return phrase.length == 1 and sum(view.keyword.frequencies(phrase.terms).values()) > _TOO_COMMON

    shared = (each for each in _title_phrases(view, texts, nearest) if len(users(each)) > 1 and not is_everywhere(each))
    phrases = list(islice(shared, _CANDIDATES))
    as_typed = _typed_phrases(text, typed, phrases, [title for title, _ in texts.values()])
    phrases += [each for each in as_typed if each not in phrases]
    is_name = any(set(terms_of(title)).issuperset(typed) for title, _ in texts.values())
    common = background(view).centre
    middle = unit(np.array(list(nearest.values())) @ unit(view.db.vectors(list(nearest)) - common))
    meanings = embed(view.model, [" ".join(phrase.words) or text for phrase in phrases])
    usages = []
    for phrase, meaning in zip(phrases, meanings * (not view.db.foreign_vector_count()), strict=True):
        papers, in_titles, sampled = _count(view, phrase)
        if papers := max(papers, len(keys := users(phrase))):
            titled = [key for key in keys if phrase.occurs_in(texts[key][0])]
            share, titled_share = (sum(nearest[key] for key in each) / total for each in (keys, titled))
            echoes = 0 if is_name else sum(term in typed for term in phrase.terms) / len(phrase.terms)
            centre = unit(unit(view.db.vectors(sampled or keys) - common).sum(axis=0))
            cosines = float(centre @ middle), float(centre @ meaning)
            usages.append(Usage(phrase, share, titled_share, papers, in_titles, phrase in as_typed, echoes, *cosines))
    in_full = max((each.papers for each in usages if each.is_typed and is_name), default=0)
    return [
        replace(each, is_short_form=set(each.phrase.terms) < set(typed) and in_full > _IN_FULL * each.papers)
        for each in usages
    ]


def _typed_phrases(text: str, typed: Sequence[str], found: list[KeyPhrase], titles: list[str]) -> list[KeyPhrase]:
    """The phrases that are the whole query."""
    if not 0 < len(typed) <= LONGEST_NAME:
        return []
    whole = KeyPhrase.of(_WORD.findall(text.lower()))
    if whole.length > len(typed) and sum(map(whole.occurs_in, titles)) > 1:
        return [whole]  # a name with words that a search passes over, such as "off-policy" or "tool use"
    in_a_row = [each for each in found if set(each.terms) == set(typed)]
    return in_a_row if any(each.length == 1 for each in in_a_row) else [*in_a_row, KeyPhrase(tuple(typed))]


def completed(usage: Usage, others: Sequence[Usage]) -> KeyPhrase:
    """The longer phrase that this one is nearly always part of, if any: "graph neural" is no name to show."""
    own = f" {' '.join(usage.phrase.terms)} "
    longer = (each for each in others if own in f" {' '.join(each.phrase.terms)} " and each.papers > 0.8 * usage.papers)
    return max((each.phrase for each in (usage, *longer)), key=lambda phrase: phrase.length)


def _title_phrases(view: SearchView, texts: Mapping[int, Text], weights: Mapping[int, float]) -> list[KeyPhrase]:
    """The phrases of some papers' titles. First come those that many have, unless every paper has their words."""
    totals: dict[KeyPhrase, float] = defaultdict(float)
    for key, weight in weights.items():
        for phrase in dict.fromkeys(phrases_of(texts[key][0])):
            totals[phrase] += weight
    idf = view.keyword.idf({term for phrase in totals for term in phrase.terms})
    return sorted(totals, key=lambda each: -totals[each] * min(sum(idf.get(term, 0) for term in each.terms), 5) ** 2)


def phrases_of(title: str) -> Iterator[KeyPhrase]:
    for clause in _CLAUSE_END.split(title.lower()):
        found = list(_WORD.finditer(clause))
        for start, first in enumerate(found):
            opens_compound = clause.startswith("-", first.end()) and not clause.endswith("-", 0, first.start())
            # "out-of-distribution" is a phrase, and "out of date" is not.
            if first[0] == "of" or (first[0] in BREAKS and not opens_compound):
                continue
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(found)) + 1):
                phrase = KeyPhrase.of([word[0] for word in found[start:end]])
                if phrase.terms and phrase.words[-1] not in BREAKS:
                    yield phrase


def _root(word: str) -> str:
    """What a word's inflections all begin with. Its stem may end otherwise: "privacy" gives "privaci"."""
    stem = "".join(terms_of(word))
    return next((start for start in (stem, stem[:-1]) if start and word.startswith(start)), word)


def _count(view: SearchView, phrase: KeyPhrase) -> tuple[float, float, list[int]]:
    """About how many papers have a phrase, the share of them that have it in the title, and a sample of them."""
    possible = view.keyword.having(phrase.terms)
    sample = possible[random.Random(0).sample(range(len(possible)), min(len(possible), _MOST_SAMPLED))]
    users: list[int] = []
    read = titled = 0
    for chunk in chunks(sample, 2 * _USERS_SAMPLED):
        for key, (title, abstract) in view.db.texts(chunk).items():
            in_title = phrase.occurs_in(title)
            titled += in_title
            if in_title or phrase.length <= 1 or phrase.occurs_in(abstract):
                users.append(key)
        read += len(chunk)
        if len(users) >= _USERS_SAMPLED:
            break
    return len(possible) * len(users) / max(read, 1), (titled + 0.5) / (len(users) + 2), users
