"""Marking what `recommend` shows, round after round, beside ASReview: python -m benchmarks.screening --peer PYTHON

Each run starts with one liked and one disliked paper, and ends when every paper that the review included is found.
"""

import json
import logging
import random
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import mean, median
from typing import Annotated

import numpy as np
import typer

from benchmarks.baselines import indexed
from benchmarks.data import SHARED, eval_corpus
from benchmarks.table import print_table
from explorer import Paper, PaperIndex
from explorer.evaluation.relevance import read_tasks

MARKS_PER_HIT = 12
"""A round shows one paper for this many that are marked so far, and at least one."""


def loss(included: Sequence[bool], order: Sequence[int]) -> float:
    """ASReview's measure: the area above the recall curve, from 0 for the best order to 1 for the worst.

    The two papers at the start were given, not found, so they are left out.
    """
    found = np.flatnonzero(np.array(included)[order[2:]])
    others = len(included) - 2 - len(found)
    return float((found - np.arange(len(found))).mean() / others)


def starts(included: Sequence[bool], count: int) -> list[list[int]]:
    rows = [[row for row, each in enumerate(included) if each == wanted] for wanted in (True, False)]
    return [[random.Random(seed).choice(each) for each in rows] for seed in range(count)]


def screened(
    index: PaperIndex, ids: list[str], included: list[bool], start: list[int], times: list[float]
) -> list[int]:
    """The order in which the papers are shown. Each round's seconds are added to `times`."""
    order, shown, row_of = [], start, {name: row for row, name in enumerate(ids)}
    index.mark(ids, None)
    while shown:
        order += shown
        index.mark([ids[row] for row in shown if included[row]], "liked")
        index.mark([ids[row] for row in shown if not included[row]], "disliked")
        if sum(included[row] for row in order) == sum(included):
            break
        began = time.perf_counter()
        shown = [row_of[hit.paper.id] for hit in index.recommend(k=max(1, len(order) // MARKS_PER_HIT))]
        times.append(time.perf_counter() - began)
    return order


def by_asreview(python: Path, papers: list[Paper], included: list[bool], given: list[list[int]]) -> list[list[int]]:
    rows = [{"title": paper.title, "abstract": paper.abstract} for paper in papers]
    asked = json.dumps({"papers": rows, "included": included, "starts": given, "marks_per_hit": MARKS_PER_HIT})
    script = Path(__file__).parent / "peers" / "with_asreview.py"
    return json.loads(subprocess.check_output([python, script], input=asked, text=True))


def main(
    peer: Annotated[Path, typer.Option(help="The Python of an environment that has asreview.")],
    runs: Annotated[int, typer.Option(help="Starts for each set.")] = 3,
) -> None:
    logging.disable(logging.WARNING)
    rows, times = [], []
    for folder in sorted((SHARED / "eval").glob("screening-*")):
        grades = read_tasks(folder)[0].grades
        with indexed(eval_corpus(folder.name)) as index:
            papers = list(index)
            ids = [paper.id for paper in papers]
            included = [any(map(grades.get, (paper.id, *paper.aliases))) for paper in papers]
            given = starts(included, runs)
            ours = [screened(index, ids, included, start, times) for start in given]
        theirs = by_asreview(peer, papers, included, given)
        rows.append([folder.name, *(mean(loss(included, order) for order in each) for each in (ours, theirs))])
    rows.append(["mean", *map(mean, list(zip(*rows, strict=True))[1:])])
    print_table(["loss", "recommend", "ASReview", "ratio to ASReview"], [[*row, row[1] / row[2]] for row in rows])
    print(f"\nA round took {median(times) * 1000:.0f} ms at the median, and {max(times) * 1000:.0f} ms at most.")


if __name__ == "__main__":
    typer.run(main)
