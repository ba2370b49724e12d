"""Can `recommend` find an author's 2025 papers from their 2022-24 ones? python -m benchmarks.recommending"""

import random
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


def main(first: int = 0, count: int = 100, precision: str | None = None) -> None:
    """Authors 100 to 299 were used to choose the defaults; the first hundred were not."""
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


if __name__ == "__main__":
    typer.run(main)
