"""Typos, and words that must be left alone, on ICML and ICLR 2025: python -m benchmarks.typos

The typos are people's own, from the list that codespell ships: pip install codespell
"""

import logging
import random
import re
from collections import Counter
from importlib.resources import files
from statistics import mean

import typer

from benchmarks.baselines import indexed
from benchmarks.data import corpus, eval_corpus
from benchmarks.languages import HERE, LANGUAGES, SUBJECTS
from benchmarks.table import print_table
from explorer import PaperIndex
from explorer.notices import collecting
from explorer.search.interpreting import is_english
from explorer.search.spelling import corrected
from explorer.storage.searchable import SearchView
from explorer.text.terms import terms_of


def misspellings(view: SearchView, words: set[str], draw: random.Random, count: int) -> None:
    """Misspellings that no paper has, of words in the papers' titles. A word with the right stem counts as right."""
    lines = (files("codespell_lib") / "data" / "dictionary.txt").read_text(encoding="utf-8").splitlines()
    meant = {typo: word for typo, word in (line.split("->") for line in lines) if word in words and typo.isalpha()}
    outcomes: Counter[str] = Counter()
    for typo in draw.sample(_unknown(view, set(meant)), count):
        with collecting() as notices:
            searched = corrected(view, typo, as_typed=False, notices=True)
        suggested = " ".join(each.facts.get("suggestion") or "" for each in notices)
        if not is_english(view, typo):
            outcomes["Read as another language"] += 1
        elif searched != typo:
            outcomes["Corrected" if terms_of(searched) == terms_of(meant[typo]) else "Corrected wrongly"] += 1
        else:
            outcomes["Only suggested" if terms_of(suggested) == terms_of(meant[typo]) else "Missed"] += 1
    print_table(["a real misspelling", "share"], [[name, n / count] for name, n in outcomes.most_common()])


def right_words(view: SearchView, draw: random.Random, count: int) -> None:
    """Words that are spelled right, but that no paper of the index has."""
    others = corpus("neurips-2025")
    family_names = {name.split()[-1] for paper in others for name in paper.authors if name.strip()}
    coined = {paper.title.split(":")[0] for paper in others if re.match(r"\w+:", paper.title)}
    foreign = [subject[language] for subject in SUBJECTS for language in LANGUAGES[1:10]]
    foreign += (HERE / "short_queries.txt").read_text(encoding="utf-8").splitlines()
    kinds = {
        "A word of a medical title": {word for paper in eval_corpus("scifact") for word in _words(paper.title)},
        "A family name": family_names,
        "The same in lower case": set(map(str.lower, family_names)),
        "A method's name": coined,
        "The same, in lower case": set(map(str.lower, coined)),
        "A query in another language": set(foreign),
        "One word of such a query": {word for text in foreign for word in text.split()},
    }
    rows = []
    for kind, words in kinds.items():
        unknown = _unknown(view, words)
        tried = draw.sample(unknown, min(count, len(unknown)))
        changed = (is_english(view, w) and corrected(view, w, as_typed=False, notices=False) != w for w in tried)
        rows.append([kind, len(tried), mean(map(float, changed))])
    print_table(["spelled right, and in no paper", "tried", "changed"], rows)


def measure(index: PaperIndex, count: int, seed: int) -> None:
    draw, used = random.Random(seed), Counter(word for paper in index for word in _words(paper.title.lower()))
    with index.store.view() as view:
        misspellings(view, {word for word in used if used[word] >= 3}, draw, count)
        right_words(view, draw, count)


def _words(text: str) -> list[str]:
    return re.findall(r"\b[a-z]{4,}\b", text)


def _unknown(view: SearchView, texts: set[str]) -> list[str]:
    return sorted(text for text in texts if len(view.keyword.frequencies(terms_of(text))) < len(set(terms_of(text))))


def main(count: int = 500, seed: int = 1) -> None:
    logging.disable(logging.WARNING)
    with indexed(corpus("icml-2025", "iclr-2025")) as index:
        measure(index, count, seed)


if __name__ == "__main__":
    typer.run(main)
