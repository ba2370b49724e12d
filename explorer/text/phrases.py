"""Find the phrases of one to three words that some papers use, and judge how much each looks like a term."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from explorer.paper import Paper
from explorer.text.wordlists import BREAKS, VAGUE

Numbers = NDArray[np.int64]

_TOKEN = re.compile(r"\w++(?:[-‐–'’]\w++)*+\+*+|\S")
_LONGEST_WORD = 28
_CHARACTERS_READ = 700  # an abstract opens with its subject, and ends with results that read alike in every topic
_BREAK, _OF = 0, 1


def stem(word: str) -> str:
    """One spelling for a word's singular and plural, in any letter case, hyphenated or not."""
    plain = word.lower().replace("-", "").replace("’", "'").removesuffix("'s")
    if plain.endswith("ies") and len(plain) > 4:
        return plain[:-3] + "y"
    if plain.endswith(("sses", "ches", "shes", "xes")):
        return plain[:-2]
    plural = plain.endswith("s") and not plain.endswith(("ss", "us", "sis")) and (len(plain) > 3 or word[1:2].isupper())
    return plain[:-1] if plural and not word.isupper() else plain


_BREAK_STEMS = frozenset(map(stem, BREAKS)) | BREAKS
_VAGUE_STEMS = frozenset(map(stem, VAGUE))


@dataclass(frozen=True)
class Terms:
    """The phrases of some papers. `phrase`, `paper`, `in_title` and `start` have a row for each use of a phrase;
    `words` (numbered stems) and `fitness` have one for each phrase. `fitness` is 0 for one that cannot be a name."""

    phrase: Numbers
    paper: Numbers
    in_title: NDArray[np.bool_]
    start: Numbers
    words: Numbers
    fitness: NDArray[np.float64]
    tokens: list[str]
    usual_case: dict[str, str]

    def spell(self, phrase: int) -> str:
        """A phrase as it is most often written, in the letter case that it has in mid-sentence."""
        starts = self.start[self.phrase == phrase][:200].tolist()
        length = np.count_nonzero(self.words[phrase])
        uses = (self.tokens[start : start + length] for start in starts)
        spellings = Counter(" ".join(map(self._in_usual_case, words)) for words in uses)
        # "Graphs" names a subject better than "graph", which is commoner only because it also modifies other nouns.
        return max(
            spellings, key=lambda text: spellings[text] * (4 if text[-1] == "s" and stem(text)[-2:] != text[-2:] else 1)
        )

    def extends(self, longer: int, phrase: int) -> bool:
        """Whether `phrase` is a single word, and `longer` has it among others."""
        (word, more, _), others = self.words[phrase].tolist(), self.words[longer].tolist()
        return more == _BREAK and others[1] != _BREAK and word in others

    def _in_usual_case(self, word: str) -> str:
        if known := self.usual_case.get(word.lower()):
            return known
        parts = word.split("-")
        return "-".join(
            p.lower() if p[1:].islower() or (p.isalpha() and p.isupper() and len(p) > 5) else p for p in parts
        )


def find_terms(papers: Sequence[Paper]) -> Terms:
    """Every run of up to three subject words, and every "X of Y", in the papers' titles and abstracts."""
    texts = [_first_characters(text) for paper in papers for text in (paper.title, paper.abstract)]
    parts = [[*_TOKEN.findall(text), "."] for text in texts]
    tokens = [*chain.from_iterable(parts), ".", "."]
    part = np.repeat(np.arange(len(parts)), [len(found) for found in parts])

    forms = list(dict.fromkeys(tokens))
    form = np.fromiter(map({text: n for n, text in enumerate(forms)}.__getitem__, tokens), np.int64, len(tokens))
    stems = {"": _BREAK, "of": _OF}
    word = np.array([stems.setdefault(_subject_stem(text), len(stems)) for text in forms])[form]

    first, second, third = word[:-2], word[1:-1], word[2:]
    opens = first > _OF
    starts = [np.flatnonzero(run) for run in (opens, opens & (second > _OF), opens & (second > _BREAK) & (third > _OF))]
    start = np.concatenate(starts)
    length = np.repeat([1, 2, 3], [len(found) for found in starts])
    words = np.stack([np.where(length > n, word[start + n], _BREAK) for n in range(3)], axis=1)
    codes = (words[:, 0] * len(stems) + words[:, 1]) * len(stems) + words[:, 2]
    _, sample, phrase = np.unique(codes, return_index=True, return_inverse=True)

    fitness = _completeness(phrase, before=word[start - 1], after=word[start + length])
    fitness *= _noun_phrase_score(words[sample], list(stems), np.bincount(phrase))

    in_prose = np.array([not _is_headline(text) for text in texts], dtype=bool)[part]
    sentence_end = np.array([text in ".:?!" for text in forms])[form]
    mid_sentence = in_prose & opens & ~np.roll(sentence_end, 1)[:-2]
    cases = _usual_case(forms, np.bincount(form[:-2][mid_sentence], minlength=len(forms)).tolist())
    return Terms(phrase, part[start] // 2, part[start] % 2 == 0, start, words[sample], fitness, tokens, cases)


def _first_characters(text: str) -> str:
    return text if len(text) <= _CHARACTERS_READ else text[:_CHARACTERS_READ].rpartition(" ")[0]


def _subject_stem(token: str) -> str:
    """The stem of a word that can be part of a name, else the empty string."""
    shortest = 1 if token.isupper() else 2  # as in "vitamin D" and "T cells"
    if not shortest <= len(token) <= _LONGEST_WORD or not (token[0].isalpha() or token[-1].isalpha()):
        return ""
    found = stem(token)
    is_adverb = found.endswith(("ally", "ntly", "vely", "tely", "stly", "ctly", "ably", "usly", "ghly", "dely", "ngly"))
    return "" if is_adverb or found in _BREAK_STEMS or found.endswith(("n't", "'re", "'ve", "'ll")) else found


def _completeness(phrase: Numbers, *, before: Numbers, after: Numbers) -> NDArray[np.float64]:
    """Near 1 for a phrase that stands alone. Low for part of a longer one ("large language"), which nearly always has
    the same word beside it, and for a modifier ("causal"), which is nearly always followed by another subject word."""
    uses = np.bincount(phrase)
    bound = np.zeros(len(uses), dtype=np.int64)
    for neighbour in (before, after):
        joined, base = neighbour > _OF, neighbour.max(initial=0) + 1
        pairs, counts = np.unique(phrase[joined] * base + neighbour[joined], return_counts=True)
        np.maximum.at(bound, pairs // base, counts)
    ends = np.bincount(phrase, weights=after == _BREAK)
    completeness: NDArray[np.float64] = (1 - (bound / (uses + 0.5)) ** 2) * np.minimum(
        1, 2.5 * (ends + 0.1) / (uses + 0.5)
    )
    return completeness


def _noun_phrase_score(words: Numbers, stems: list[str], uses: Numbers) -> NDArray[np.float64]:
    """Near 1 for what reads as a noun phrase about something in particular; 0 for a lone vague word."""
    length = np.count_nonzero(words, axis=1)
    specific = np.array([len(text) > 1 and text not in _VAGUE_STEMS for text in stems])[words] & (words > _OF)
    shape = np.where(length == 1, 0.6 * specific[:, 0], np.where(specific.any(axis=1), 1, 0.3))
    # Discount a phrase that opens with -ing or ends like an adjective, less so if it is often used ("scaling laws").
    opens_with_verb = np.array([text.endswith("ing") for text in stems])[words[:, 0]] & (length > 1)
    modifier = np.array([text.endswith(("ed", "al", "ive", "ous", "ble", "ic")) for text in stems])
    doubtful = opens_with_verb | modifier[words[np.arange(len(words)), length - 1]]
    shape *= np.where(words[:, 1] == _OF, 0.5, 1) * np.where(doubtful, uses / (uses + 8), 1)
    return shape


def _is_headline(text: str) -> bool:
    """Whether a text is in Title Case or capitals, and so says nothing of how its words are usually written."""
    words = [word for word in text[:300].split()[1:] if len(word) > 3]
    return 3 * sum(word[0].isupper() for word in words) >= len(words)


def _usual_case(forms: list[str], counts: list[int]) -> dict[str, str]:
    """Each word's spelling in mid-sentence. Lower case counts five times: authors capitalise what they define."""
    best: defaultdict[str, tuple[int, str]] = defaultdict(lambda: (0, ""))
    for text, count in zip(forms, counts, strict=True):
        if count:
            lower = text.lower()
            best[lower] = max(best[lower], (count * (5 if text == lower else 1), text))
    return {lower: text for lower, (_, text) in best.items()}
