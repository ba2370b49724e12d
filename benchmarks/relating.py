"""Does `related` serve every part of a draft? python -m benchmarks.relating

No corpus here has citations, so the labels are derived. A draft is five abstracts by one author from 2022-24, stock
sentences, and one abstract by another author as its last section. The papers to be found are each author's from 2025.
"""

import logging
from collections.abc import Sequence
from statistics import mean

import typer

from benchmarks.baselines import indexed
from benchmarks.data import corpus
from benchmarks.recommending import authors
from benchmarks.table import print_table
from explorer import Paper
from explorer.evaluation.metrics import recall

DEPTH = 50
METHODS = ("related", "search with the abstract", "search with the whole text")
FILLER = (
    "Table 2 shows that our method outperforms all baselines on four of five datasets, over three seeds.",
    "Removing either component hurts. Extra results on Gemma.",
    "We train with AdamW, a cosine learning rate schedule and a batch size of 64 on eight A100 GPUs.",
    "By Hoeffding's inequality and a union bound, the claim holds with high probability.",
    "The rest of the paper is organized as follows. Section 2 reviews prior work, and Section 5 concludes.",
)


def draft_of(papers: Sequence[Paper]) -> str:
    first, *rest = papers
    texts = [*FILLER, *(paper.text for paper in rest)]
    sections = (f"## Part {number}\n\n{text}" for number, text in enumerate(texts, 1))
    return "\n\n".join([f"# {first.title}", "## Abstract", first.abstract, *sections])


def main(first: int = 0, count: int = 100, precision: str | None = None) -> None:
    """Authors 100 to 299 were used to choose the defaults; the first hundred were not."""
    logging.disable(logging.WARNING)
    theme, aside = [], []
    with indexed(corpus("icml-2025", "iclr-2025"), precision=precision) as index:
        chosen = authors(list(index))[first : first + count]
        for (library, wanted), (other, wanted_too) in zip(chosen, [*chosen[1:], *chosen[:1]], strict=True):
            draft = draft_of([*library[:5], other[0]])
            lists = index.related(draft, DEPTH), index.search(library[0].text, DEPTH), index.search(draft, DEPTH)
            rankings = [[hit.paper.id for hit in hits] for hits in lists]
            theme.append([recall(ranking, wanted, DEPTH) for ranking in rankings])
            aside.append([recall(ranking, wanted_too, DEPTH) for ranking in rankings])
    rows = {"the main author": theme, "the last section's author": aside}
    print_table([f"recall@{DEPTH}", *METHODS], [[name, *map(mean, zip(*rows[name], strict=True))] for name in rows])


if __name__ == "__main__":
    typer.run(main)
