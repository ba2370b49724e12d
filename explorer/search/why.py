"""The reason for a hit: its best sentence, the words that matched, and the parts of its score."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any

from explorer.paper import Paper
from explorer.search.features import part_of
from explorer.text.sentences import sentences
from explorer.text.terms import terms_of

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+(?:\+\+)?")
_SHOWN = 8
STRONG_MATCH = 0.5

_stems = lru_cache(maxsize=10_000)(terms_of)


@dataclass(frozen=True)
class Why:
    """`dense`, `keyword`, `author` and `citations` add up to the score. The sentence is found when it is asked for."""

    paper: Paper = field(repr=False)
    importance: Mapping[str, float] = field(repr=False)
    """How much each of the query's terms counts."""
    features: Mapping[str, float]
    """Each feature of the score, times its weight."""
    nearest: str | None = None
    """With several examples, the id of the one that the hit is most like."""
    reasons: tuple[str, ...] = ()
    """Sentences that explain what the similarity does not, such as how many of the nearest papers cite the hit."""
    word_match: float = 0
    """About 1 for a paper that has all of the query's terms."""
    weak: bool = False
    """Whether the hit is hardly closer than an unrelated paper, and nothing else speaks much for it."""

    @property
    def dense(self) -> float:
        return part_of(self.features, "dense")

    @property
    def keyword(self) -> float:
        return part_of(self.features, "keyword")

    @property
    def author(self) -> float:
        return part_of(self.features, "author")

    @property
    def citations(self) -> float:
        return part_of(self.features, "citations")

    @cached_property
    def sentence(self) -> str:
        """The abstract's best sentence."""
        return self.best_sentence(self.paper.abstract)

    def best_sentence(self, text: str) -> str:
        """The sentence of a text with the most weight of the shared terms, the earliest among equals."""

        def weight(sentence: str) -> float:
            return sum(self.importance[term] for term in sorted(self._shared.keys() & terms_of(sentence)))

        return max(sentences(text), key=weight)

    @property
    def terms(self) -> list[str]:
        """The words that the paper shares with the query, most telling first, as the paper spells them."""
        return list(self._shared.values())

    @property
    def highlights(self) -> list[tuple[int, int]]:
        """Where those words stand in `sentence`."""
        return self.spans(self.sentence)

    def spans(self, text: str) -> list[tuple[int, int]]:
        """Where those words stand in any text, such as the title."""
        words = self._possible_matches(text)
        return [word.span() for word in words if not self._shared.keys().isdisjoint(_stems(word[0]))]

    def to_dict(self) -> dict[str, Any]:
        return {
            "sentence": self.sentence,
            "highlights": [list(span) for span in self.highlights],
            "terms": self.terms,
            "dense": round(self.dense, 6),
            "keyword": round(self.keyword, 6),
            "author": round(self.author, 6),
            "citations": round(self.citations, 6),
            "features": {name: round(value, 6) for name, value in self.features.items()},
            "nearest": self.nearest,
            "reasons": list(self.reasons),
            "weak": self.weak,
        }

    def _possible_matches(self, text: str) -> list[re.Match[str]]:
        """The words that are worth stemming. An English word has the same first letter as its stem."""
        initials = {term[0] for term in self.importance}
        return [word for word in _WORD.finditer(text) if word[0][0].lower() in initials or not word[0].isascii()]

    @cached_property
    def _shared(self) -> dict[str, str]:
        words = dict.fromkeys(word[0] for word in self._possible_matches(f"{self.paper.abstract} {self.paper.title}"))
        spelled = {term: word for word in reversed(words) for term in _stems(word) if term in self.importance}
        return {
            term: spelled[term] for term in sorted(spelled, key=lambda term: (-self.importance[term], term))[:_SHOWN]
        }
