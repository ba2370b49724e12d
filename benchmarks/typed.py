"""Queries as people type them, on ICML and ICLR 2025: python -m benchmarks.typed

The right answers are derived from the papers themselves, by the rule that each part states.
"""

import logging
import random
import re
from collections import Counter
from itertools import product
from statistics import mean

import typer

from benchmarks.baselines import indexed
from benchmarks.data import corpus
from benchmarks.table import print_table
from explorer import Paper, PaperIndex
from explorer.evaluation.metrics import ndcg, recall
from explorer.text.terms import terms_of

METHODS = {
    "diffusion models": "diffusion",
    "graph neural networks": "graph neural|gnn",
    "reinforcement learning": "reinforcement learning",
    "large language models": "language model|llm",
    "contrastive learning": "contrastive",
    "federated learning": "federated",
    "transformers": "transformer",
    "flow matching": "flow.matching",
    "knowledge distillation": "distill",
}
USES = {
    "protein design": "protein",
    "time series forecasting": "time.series",
    "robot manipulation": "robot",
    "medical imaging": "medical",
    "molecule generation": "molecul",
    "speech recognition": "speech",
    "anomaly detection": "anomal",
    "video understanding": "video",
    "autonomous driving": "driving",
    "tabular data": "tabular",
}
Row = list[object]


def authors(index: PaperIndex, papers: list[Paper], count: int) -> list[Row]:
    """A name and two words of a title should find that paper. A title alone should name no author."""
    draw = random.Random(0)
    chosen = draw.sample([paper for paper in papers if paper.authors and len(_long_words(paper.title)) > 1], count)
    asked = [
        (paper, draw.choice(paper.authors), " ".join(draw.sample(_long_words(paper.title), 2))) for paper in chosen
    ]
    spellings = {
        "Full name, two title words": lambda name, words: f"{name} {words}",
        "The same in lower case, name last": lambda name, words: f"{words} {name}".lower(),
        "Family name, two title words": lambda name, words: f"{name.split()[-1]} {words}",
        "The two words alone": lambda _, words: words,
    }
    rows: list[Row] = []
    for label, spell in spellings.items():
        found = (paper.id in _ids(index, spell(name, words), 5) for paper, name, words in asked)
        rows.append([label, count, "its paper is in the first five", mean(map(float, found))])
    about_models = [paper for paper in papers if paper.authors and "language model" in paper.text.lower()]
    pairs = [(paper, draw.choice(paper.authors)) for paper in draw.sample(about_models, count)]
    found = (paper.id in _ids(index, f"{name} language models", 10) for paper, name in pairs)
    rows.append(["Full name, and a common subject", count, "its paper is in the first ten", mean(map(float, found))])
    titles = [paper.title for paper in draw.sample(corpus("neurips-2025"), 3 * count)]
    misread = (any(hit.why.author for hit in index.search(title)) for title in titles)
    return [*rows, ["A NeurIPS 2025 title", len(titles), "a word is taken for a name", mean(map(float, misread))]]


def two_things(index: PaperIndex, papers: list[Paper]) -> list[Row]:
    """Such as "diffusion models for protein design". The answers are the papers that mention both."""
    mentioning = {
        phrase: {paper.id for paper in papers if re.search(pattern, paper.text.lower())}
        for phrase, pattern in (METHODS | USES).items()
    }
    both = {f"{method} for {use}": mentioning[method] & mentioning[use] for method, use in product(METHODS, USES)}
    found = [(_ids(index, text, 50), answers) for text, answers in both.items() if len(answers) >= 3]
    return [
        ["Two things", len(found), "nDCG@10", mean(ndcg(ids, dict.fromkeys(answers, 1)) for ids, answers in found)],
        ["Two things", len(found), "recall@50", mean(recall(ids, answers, 50) for ids, answers in found)],
    ]


def filtered(index: PaperIndex, papers: list[Paper], count: int) -> list[Row]:
    """Filters apply before the cut, so an author's paper is found under their name however far it is from the query."""
    draw, written = random.Random(0), Counter(name for paper in papers for name in paper.authors)
    chosen = draw.sample([paper for paper in papers if paper.authors and written[paper.authors[0]] < 5], count)
    found = (paper.id in _ids(index, "language models", 10, author=paper.authors[0]) for paper in chosen)
    return [["One subject, with a filter for any author", count, "their paper is a hit", mean(map(float, found))]]


def _long_words(title: str) -> list[str]:
    return [word for word in re.findall(r"\b[a-z]{5,}\b", title.lower()) if terms_of(word)]


def _ids(index: PaperIndex, text: str, k: int, **filters: str) -> list[str]:
    return [hit.paper.id for hit in index.search(text, k, **filters)]


def main(count: int = 200) -> None:
    logging.disable(logging.WARNING)
    papers = corpus("icml-2025", "iclr-2025")
    with indexed(papers) as index:
        rows = [*authors(index, papers, count), *two_things(index, papers), *filtered(index, papers, count)]
    print_table(["query", "queries", "measure", "result"], rows)


if __name__ == "__main__":
    typer.run(main)
