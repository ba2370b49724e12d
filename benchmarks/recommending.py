"""Can `recommend` find an author's 2025 papers from their 2022-24 ones? python -m benchmarks.recommending"""

import random
import re
from collections import defaultdict
from collections.abc import Sequence
from statistics import mean

import typer

from benchmarks.baselines import TfidfSvm, best_first, centroid, indexed
from benchmarks.data import corpus, vectors_for
from benchmarks.table import print_table
from explorer import Paper
from explorer.evaluation.metrics import recall

DEPTH = 50
METHODS = ("recommend", "centroid", "TF-IDF SVM")
NEIGHBOURS = {
    "language model": ("unlearning", "jailbreak", "watermark", "quantiz"),
    "diffusion": ("flow matching", "protein", "conformal"),
    "reinforcement learning": ("bandit", "preference optimi"),
    "graph": ("molecul", "causal"),
    "transformer": ("time series", "state space|mamba"),
    "optimization": ("federated",),
    "video": ("gaussian splat",),
}
"""Words in the titles of a large interest, and of small ones beside it."""


def authors(new: Sequence[Paper]) -> list[tuple[list[Paper], set[str]]]:
    """Each eligible author's library, and the ids to be found, in a seeded order."""
    libraries, wanted = defaultdict(list), defaultdict(set)
    for paper in corpus("icml-2013-2024", "iclr-2018-2024", "neurips-2008-2024", "aaai-2022"):
        for name in paper.authors if 2022 <= (paper.year or 0) <= 2024 else ():
            libraries[name].append(paper)
    for paper in new:
        for name in paper.authors:
            wanted[name].add(paper.id)
    names = sorted(name for name in libraries if 8 <= len(libraries[name]) <= 20 and 2 <= len(wanted[name]) <= 8)
    random.Random(0).shuffle(names)
    return [(libraries[name], wanted[name]) for name in names]


def small_interests(draws: int) -> None:
    """Libraries of 57 ICLR papers on one subject and 3 on another. Is that other one among ICML's first 20 hits?"""
    pairs = [(large, small) for large in NEIGHBOURS for small in NEIGHBOURS[large]]
    iclr, draw = corpus("iclr-2025"), random.Random(1)

    def about(pattern: str, text: str) -> bool:
        return bool(re.search(pattern, text, re.IGNORECASE))

    with indexed(corpus("icml-2025")) as index:
        found = []
        for large, small in pairs * draws:
            many = [paper for paper in iclr if about(large, paper.title) and not about(small, paper.text)]
            library = draw.sample(many, 57) + draw.sample([paper for paper in iclr if about(small, paper.title)], 3)
            found.append(any(about(small, hit.paper.text) for hit in index.recommend(library)))
    print(f"\nAn interest of 3 papers in 60 has a hit among the first 20 for {sum(found)} of {len(found)} libraries.")


def main(first: int = 0, count: int = 100, draws: int = 3, precision: str | None = None) -> None:
    """Authors 100 to 399 were used to choose the defaults; the first hundred were not."""
    with indexed(corpus("icml-2025", "iclr-2025"), precision=precision) as index:
        papers, vectors = list(index), index.vectors()
        svm, chosen = TfidfSvm(papers), authors(papers)[first : first + count]

        def recalls(library: list[Paper], wanted: set[str]) -> list[float]:
            rankings = (
                [hit.paper.id for hit in index.recommend(library, k=DEPTH)],
                best_first(papers, centroid(vectors, vectors_for(library, precision=precision))),
                best_first(papers, svm.scores(library)),
            )
            return [recall(ranking, wanted, DEPTH) for ranking in rankings]

        alone = [recalls(library, wanted) for library, wanted in chosen]
        # All of one author's papers, five of the next one's, and three of a third's, whose new papers are sought.
        trios = zip(chosen, [*chosen[1:], *chosen[:1]], [*chosen[2:], *chosen[:2]], strict=True)
        mixed = [recalls(large[0] + middle[0][:5] + small[0][:3], small[1]) for large, middle, small in trios]
    rows = {"one author": alone, "smallest of three mixed": mixed}
    print_table([f"recall@{DEPTH}", *METHODS], [[name, *map(mean, zip(*rows[name], strict=True))] for name in rows])
    small_interests(draws)


if __name__ == "__main__":
    typer.run(main)
