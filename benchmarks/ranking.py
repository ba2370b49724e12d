"""Every relevance set in `../shared/eval`, each by its own protocol: python -m benchmarks.ranking"""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations
from statistics import mean
from typing import Annotated, Any

import typer

from benchmarks.baselines import TfidfSvm, best_first, centroid, indexed
from benchmarks.data import SHARED
from benchmarks.table import print_table
from explorer.embedding.model import DEFAULT_MODEL
from explorer.evaluation.evaluating import Corpus, evaluate
from explorer.evaluation.metrics import average_precision
from explorer.evaluation.relevance import read_corpus, read_tasks

MODES = ("hybrid", "dense", "keyword")
SETS = SHARED / "eval"


def text(build: Any) -> None:
    rows = []
    for name in ("scifact", "cranfield"):
        with build(read_corpus(SETS / name)) as index:
            found = [result.metrics["ndcg@10"] for result in evaluate(index.store, read_tasks(SETS / name))]
        rows.append([name, *(f"{each.mean:.4f} ({each.low:.3f}-{each.high:.3f})" for each in found)])
    print_table(["nDCG@10", *MODES], rows)


def csfcube(build: Any) -> None:
    """Each query's own pool, without the query paper. Grades of 2 and 3 are relevant."""
    results = {}
    for folder in sorted(SETS.glob("csfcube-*")):
        with build(read_corpus(folder)) as index:
            results[folder.name] = evaluate(index.store, read_tasks(folder), relevant_from=2)
    rows = [[name, *(each.metrics["map"].mean for each in facet)] for name, facet in results.items()]
    overall = [
        mean(each.metrics["map"].mean for each in mode for _ in range(each.queries))
        for mode in zip(*results.values(), strict=True)
    ]
    print_table(["MAP", *MODES], [*rows, ["all facets", *overall]])


def screening(build: Any) -> None:
    """Five included papers as the query, and the rest of the set ranked; ten seeded draws."""
    rows = []
    for folder in sorted(SETS.glob("screening-*")):
        with build(read_corpus(folder)) as index:
            rows.append([folder.name, *map(mean, zip(*_draws(index, read_tasks(folder)[0]), strict=True))])
    overall = [mean(column) for column in list(zip(*rows, strict=True))[1:]]
    print_table(["MAP", *MODES, "centroid", "TF-IDF SVM"], [*rows, ["mean", *overall]])


def _draws(index: Any, task: Any) -> Iterator[list[float]]:
    corpus, papers, vectors = Corpus(index.store), list(index), index.vectors()
    svm = TfidfSvm(papers)
    included = {name for name, grade in task.grades.items() if grade}
    for seed in range(10):
        drawn = random.Random(seed).sample([row for row, paper in enumerate(papers) if paper.id in included], 5)
        examples = [papers[row] for row in drawn]
        rankings = [list(corpus.run(replace(task, examples=[each.id for each in examples]), mode)) for mode in MODES]
        for scores in (centroid(vectors, vectors[drawn]), svm.scores(examples, own_rows=drawn)):
            rankings.append(best_first(papers, scores, without=drawn))
        wanted = included - {each.id for each in examples}
        yield [average_precision(ranking, wanted) for ranking in rankings]


def reviewers(build: Any) -> None:
    """The share of rating differences that is put in the wrong order, over the ten published draws of profiles."""
    folder = SETS / "reviewer-match"
    profiles = [json.loads(line)["profiles"] for line in (folder / "queries.jsonl").read_text().splitlines()]
    with build(read_corpus(folder)) as index:
        corpus, losses = Corpus(index.store), []
        for mode in MODES:
            wrong = total = 0.0
            for task, draws in zip(read_tasks(folder), profiles, strict=True):
                for examples in draws:
                    scores = corpus.run(replace(task, examples=examples), mode)
                    # A rated paper that is in the profile is never a hit, and is as close as a paper can be.
                    scores |= dict.fromkeys(examples, 9)
                    for (first, high), (second, low) in combinations(task.grades.items(), 2):
                        agreement = (scores.get(first, 0) - scores.get(second, 0)) * (high - low)
                        wrong += abs(high - low) * (0 if agreement > 0 else 1 if agreement < 0 else 0.5)
                        total += abs(high - low)
            losses.append(wrong / total)
    print_table(["loss", *MODES], [[folder.name, *losses]])


def main(
    only: Annotated[list[str] | None, typer.Argument(help="text, csfcube, screening or reviewers.")] = None,
    model: str = DEFAULT_MODEL,
    precision: str | None = None,
) -> None:
    for part in (text, csfcube, screening, reviewers):
        if not only or part.__name__ in only:
            part(partial(indexed, model=model, precision=precision))


if __name__ == "__main__":
    typer.run(main)
