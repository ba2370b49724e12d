"""Fit the ranking's weights, and show what each feature is worth: python -m benchmarks.fit [TASK...] [--write]

Weights minimise a softmax loss over each query's candidates (ListNet; Cao et al., 2007), with every set counting
equally. Figures are nDCG@10. To try a new feature, add it to `search/features.py` and pass --add NAME.
"""

import logging
import re
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from scipy.optimize import minimize

from benchmarks.data import vectors_for
from benchmarks.judged import SETS, Case, JudgedSet, papers_of
from benchmarks.table import print_table
from explorer import PaperIndex
from explorer.search import weights as weights_module
from explorer.search.features import feature_values
from explorer.search.ranking import DEPTH
from explorer.search.retrieval import retrieve
from explorer.search.weights import WEIGHTS
from explorer.storage.searchable import SearchView

L2 = 0.01
DISCOUNTS = 1 / np.log2(np.arange(2, 12))

Weights = dict[str, float]


@dataclass(frozen=True)
class Judged:
    """One query's candidates: their features and grades, and the best gain that any ranking could have.

    Beside the features is "plain": BM25 scaled by the query alone, for the baselines.
    """

    features: Mapping[str, np.ndarray]
    grades: np.ndarray
    ideal: float

    def ndcg(self, scores: np.ndarray) -> float:
        top = self.grades[np.argsort(-scores, kind="stable")[:10]]
        return float(top @ DISCOUNTS[: len(top)] / self.ideal)


Sets = Mapping[str, Sequence[Judged]]


def judged(view: SearchView, case: Case, names: Sequence[str]) -> Judged:
    papers, _ = retrieve(view, case.query, case.scope, DEPTH)
    allowed = ~np.isin(papers.keys, list(case.scope.without))
    best = sorted(case.grades.values(), reverse=True)[:10]
    return Judged(
        {name: feature_values(name, case.query, papers)[allowed] for name in names} | {"plain": papers.bm25[allowed]},
        np.array([case.grades.get(key, 0.0) for key in papers.keys[allowed].tolist()]),
        float(best @ DISCOUNTS[: len(best)]),
    )


def fit(sets: Sets, names: Sequence[str]) -> Weights:
    """The first feature has weight 1. Each set has its own temperature, since some are much easier than others."""
    stacks = []
    for queries in sets.values():
        answered = [each for each in queries if each.grades.any()]
        features = np.vstack([np.column_stack([each.features[name] for name in names]) for each in answered])
        targets = np.concatenate([each.grades / each.grades.sum() for each in answered])
        sizes = np.array([len(each.grades) for each in answered])
        stacks.append((features.astype(np.float64), targets, sizes, sizes.cumsum() - sizes))

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        weights, sharpness = np.append(1, parameters[: len(names) - 1]), np.exp(parameters[len(names) - 1 :])
        total, by_weight, by_sharpness = L2 * weights @ weights, 2 * L2 * weights, []
        for (features, targets, sizes, starts), sharp in zip(stacks, sharpness, strict=True):
            logits = sharp * (features @ weights)
            logits -= np.maximum.reduceat(logits, starts).repeat(sizes)
            logits -= np.log(np.add.reduceat(np.exp(logits), starts)).repeat(sizes)
            total -= targets @ logits / len(sizes)
            slope = sharp * ((np.exp(logits) - targets) @ features) / len(sizes)
            by_weight += slope
            by_sharpness.append(slope @ weights)
        return total, np.append(by_weight[1:], by_sharpness)

    start = np.append(np.full(len(names) - 1, 0.2), np.full(len(sets), 2.0))
    found = minimize(loss, start, jac=True, method="L-BFGS-B").x
    return dict(zip(names, [1, *(round(float(each), 2) for each in found[: len(names) - 1])], strict=True))


def weighted(weights: Weights) -> Callable[[Judged], np.ndarray]:
    return lambda query: sum(weight * query.features[name] for name, weight in weights.items())


def reciprocal_ranks(query: Judged) -> np.ndarray:
    """Reciprocal rank fusion (Cormack et al., 2009)."""
    return sum(1 / (61 + (-query.features[name]).argsort().argsort()) for name in ("cosine", "plain"))


def results(sets: Sets, score: Callable[[Judged], np.ndarray]) -> dict[str, np.ndarray]:
    return {name: np.array([each.ndcg(score(each)) for each in queries]) for name, queries in sets.items()}


def difference(these: Mapping[str, np.ndarray], those: Mapping[str, np.ndarray]) -> str:
    """Between two means over the sets, with a 95% interval from a bootstrap over each set's queries, in pairs."""
    random, gaps = np.random.default_rng(0), [these[name] - those[name] for name in these]
    means = np.mean([random.choice(each, (2000, len(each))).mean(axis=1) for each in gaps], axis=0)
    low, high = np.quantile(means, [0.025, 0.975])
    return f"{np.mean([each.mean() for each in gaps]):+.3f} ({low:+.3f} to {high:+.3f})"


def report(task: str, sets: Sets, names: Sequence[str]) -> Weights:
    """A set's name that ends in " test" is never fitted on, and is left out together with its " train"."""
    training = {name: queries for name, queries in sets.items() if not name.endswith(" test")}
    weights = fit(training, names)
    rows = {"Fitted": results(sets, weighted(weights))}
    if len(training) > 1:
        rows["Fitted on the other sets"] = {}
        for name in sets:
            others = {each: training[each] for each in training if each != name.replace(" test", " train")}
            rows["Fitted on the other sets"] |= results({name: sets[name]}, weighted(fit(others, names)))
    rows["Cosine + 0.65 BM25"] = results(sets, weighted({"cosine": 1, "plain": 0.65}))
    rows["Reciprocal rank fusion"] = results(sets, reciprocal_ranks)
    for left_out in names[1:]:
        rest = [name for name in names if name != left_out]
        rows[f"Fitted without `{left_out}`"] = results(sets, weighted(fit(training, rest)))
    print(f"{task}: {weights}\n")
    print_table(
        [task, *(f"{name} ({len(queries)})" for name, queries in sets.items()), "Mean, less the first row's"],
        [
            [label, *(float(each.mean()) for each in row.values()), difference(row, rows["Fitted"])]
            for label, row in rows.items()
        ],
    )
    return weights


def _judged_queries(each: JudgedSet, names: Sequence[str], folder: Path) -> Iterator[Judged]:
    with PaperIndex.open(folder / each.corpus, create=True) as index:
        if not len(index):
            index.add(papers_of(each.corpus), vectors=vectors_for(papers_of(each.corpus)))
        with index.store.view() as view:
            keys = {name: key for key, paper in view.db.stream(view.db.keys()) for name in (*paper.aliases, paper.id)}
            yield from (judged(view, case, names) for case in each.cases(view, keys) if case.grades)


def _write(task: str, weights: Weights) -> None:
    path = Path(weights_module.__file__)
    lines = "".join(f'        "{name}": {weight},\n' for name, weight in weights.items())
    row = f'"{task}": {{\n{lines}    }}'
    path.write_text(re.sub(rf'"{task}": {{.*?}}', row, path.read_text(), flags=re.S))


def main(
    tasks: Annotated[list[str] | None, typer.Argument(help=", ".join(WEIGHTS))] = None,
    add: Annotated[list[str] | None, typer.Option(help="A feature to try beside the task's own.")] = None,
    keep: Annotated[Path | None, typer.Option(help="Keep the indexes here, for the next run.")] = None,
    write: Annotated[bool, typer.Option(help="Put the weights into search/weights.py.")] = False,
) -> None:
    logging.disable(logging.WARNING)
    with ExitStack() as stack:
        folder = keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for task in tasks or WEIGHTS:  # text comes first, since its weights choose the voters for prior work
            # No query for prior work names an author, so that weight is taken from text.
            borrowed = {"author": WEIGHTS["text"]["author"]} if task == "prior" else {}
            names = [name for name in (*WEIGHTS[task], *(add or ())) if name not in borrowed]
            sets = defaultdict(list)
            for each in SETS:
                if each.task == task:
                    sets[each.name] += _judged_queries(each, names, folder)
            WEIGHTS[task] = report(task, sets, names) | borrowed
            if write:
                _write(task, WEIGHTS[task])


if __name__ == "__main__":
    typer.run(main)
