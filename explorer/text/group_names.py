"""Name groups of papers by the phrases that set each apart from the others."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from explorer.paper import Paper
from explorer.text.phrases import Terms, find_terms, stem

PAPERS_READ = 300
"""How many papers of a group, and of the background, are read. More would cost time and change little."""

_PHRASES_IN_NAME = 3
_NAME_WIDTH = 46
_ABSTRACT_WEIGHT = 0.35


class _Candidate(NamedTuple):
    phrase: int
    score: float
    share: float


def name_groups(
    groups: Sequence[Sequence[Paper]], *, background: Sequence[Paper] = (), avoid: Collection[str] = ()
) -> list[str]:
    """A different name for each group, such as "reward hacking, RLHF": up to three phrases that many of its papers
    use, above all in their titles, and that the other groups and the background use less. It has none to `avoid`."""
    read = [_sample(group) for group in (*groups, background)]
    terms = find_terms([paper for group in read for paper in group])
    ranked = list(_rank_phrases(terms, [len(group) for group in read]))[:-1]
    if avoided := set(map(_key, avoid)):
        ranked = [[each for each in own if _key(terms.spell(each.phrase)) not in avoided] for own in ranked]

    names = [""] * len(groups)
    leads: set[str] = set()
    # No two names open with the same phrase, and the group with the highest score chooses first.
    for number in sorted(range(len(groups)), key=lambda n: -ranked[n][0].score if ranked[n] else 0):
        name = _compose(terms, ranked[number], leads) or _fallback(groups[number])
        leads.add(_key(name.split(", ")[0]))
        copies = (name if copy == 1 else f"{name} ({copy})" for copy in range(1, len(groups) + 1))
        names[number] = next(copy for copy in copies if copy not in names)
    return names


def _sample(papers: Sequence[Paper]) -> Sequence[Paper]:
    if len(papers) <= PAPERS_READ:
        return papers
    return [papers[n * len(papers) // PAPERS_READ] for n in range(PAPERS_READ)]


def _rank_phrases(terms: Terms, sizes: list[int]) -> Iterator[list[_Candidate]]:
    """For each group of consecutive papers, its best phrases, with the share of its papers that use each."""
    kinds = max(len(terms.fitness), 1)
    # A paper counts once for a phrase. Titles come first, so the first use tells whether the title has it.
    pairs, first_use = np.unique(terms.paper * kinds + terms.phrase, return_index=True)
    paper, phrase = np.divmod(pairs, kinds)
    weight = np.where(terms.in_title[first_use], 1, _ABSTRACT_WEIGHT)
    everywhere = np.bincount(phrase, weights=weight)
    bounds = np.searchsorted(paper, np.cumsum([0, *sizes]))

    for size, low, high in zip(sizes, bounds, bounds[1:], strict=False):
        used, which, users = np.unique(phrase[low:high], return_inverse=True, return_counts=True)
        here = np.bincount(which, weights=weight[low:high])
        inside = here / max(size, 1)
        outside = (everywhere[used] - here) / max(sum(sizes) - size, 1)
        precision = inside / (inside + 3 * outside)
        titled = (here - _ABSTRACT_WEIGHT * users) / (1 - _ABSTRACT_WEIGHT)
        scores = inside * precision**2.5 * terms.fitness[used]
        scores *= np.sqrt(np.minimum(1, 4 * (titled + 0.25) / (users + 1)))
        # Discount a single word that is in no title, and a phrase that only one or two papers use.
        scores *= np.where((terms.words[used, 1] == 0) & (titled < 0.5), 0.3, 1) * (1 - 0.99 / users)
        best = np.argsort(-scores, kind="stable")[:25]
        yield [_Candidate(int(used[n]), scores[n], inside[n]) for n in best if scores[n] > 0]


def _compose(terms: Terms, ranked: list[_Candidate], taken: set[str]) -> str:
    """Join the best phrases that do not repeat each other. The first is not among those `taken`."""
    chosen: dict[str, float] = {}
    for best in ranked:
        if len(chosen) == _PHRASES_IN_NAME or best.score < ranked[0].score * 0.1 * len(chosen):
            break
        # "Graph neural networks" says more than "graphs", so long as enough of the papers say it.
        rivals = (other for other in ranked if other.score > best.score / 6 and other.share > best.share / 5)
        fuller = [other for other in rivals if terms.extends(other.phrase, best.phrase)]
        for candidate in (*fuller[:1], best):
            text = terms.spell(candidate.phrase)
            fits = len(", ".join([*chosen, text])) <= _NAME_WIDTH if chosen else _key(text) not in taken
            if fits and not any(_repeats(text, other) or _repeats(other, text) for other in chosen):
                chosen[text] = best.share
    # The map shows only the first phrase, so move a far more widely used one to the front.
    leading = next(iter(chosen.values()), 0)
    wider = [text for text, share in chosen.items() if share > 3 * leading and " " in text and _key(text) not in taken]
    return ", ".join(dict.fromkeys([*wider[:1], *chosen]))


def _key(phrase: str) -> str:
    return "".join(map(stem, phrase.split()))


def _repeats(text: str, other: str) -> bool:
    """Whether a phrase shares a word's root with another, or has an abbreviation of it."""
    words, others = ([stem(word) for word in phrase.replace("-", " ").split()] for phrase in (text, other))
    initials = "".join(word[0] for word in others if word)
    roots = [word[: max(4, round(0.7 * len(word)))] for word in others if word not in ("", "of")]
    shares_root = any(word == root or (len(root) > 3 and word.startswith(root)) for word in words for root in roots)
    abbreviates = len(initials) > 1 and any(
        len(word) > 1 and (word in initials or (initials in word and len(word) <= len(initials) + 1)) for word in words
    )
    return shares_root or abbreviates or _key(text) == _key(other)


def _fallback(group: Sequence[Paper]) -> str:
    """The name of a group with no phrase of its own."""
    return " ".join(group[0].label.split())[:_NAME_WIDTH] if group else "no papers"
