"""Scoring the ranking on a labelled set, through the code that users' queries take."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np

from explorer.errors import InvalidArgument
from explorer.evaluation.metrics import Estimate, average_precision, estimate, ndcg, recall
from explorer.evaluation.relevance import Task
from explorer.filters import Filters
from explorer.notices import notice
from explorer.search import searching
from explorer.search.ranking import Mode
from explorer.storage.store import Store

DEPTH = 1000


@dataclass(frozen=True)
class Result:
    """One mode's figures on one set."""

    mode: Mode
    queries: int
    metrics: Mapping[str, Estimate]

    def to_dict(self) -> dict[str, Any]:
        means = {name: each.mean for name, each in self.metrics.items()}
        intervals = {name: [each.low, each.high] for name, each in self.metrics.items()}
        return {"queries": self.queries, **means, "intervals": intervals}


class Corpus:
    """An index, addressed by the ids of a labelled set."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.keys = {paper.id: key for key, paper in store.db.stream(store.db.keys())}

    def run(self, task: Task, mode: Mode) -> dict[str, float]:
        """Ids and their scores, best first."""
        pool = np.array(self._known(task.grades), dtype=np.int64)
        filters = Filters(within=pool.tobytes() if task.pooled else None)
        request = searching.Request(max(len(pool), 1) if task.pooled else DEPTH, mode, filters, notices=False)
        if examples := self._known(task.examples):
            hits = searching.similar(self.store, examples, (), None, request)
        else:
            hits = searching.search(self.store, task.text, request)
        return {hit.paper.id: hit.score for hit in hits}

    def _known(self, names: Iterable[str]) -> list[int]:
        return list(dict.fromkeys(self.keys[name] for name in names if name in self.keys))


def evaluate(
    store: Store, tasks: Sequence[Task], *, modes: Sequence[Mode] = get_args(Mode), relevant_from: float = 1
) -> list[Result]:
    """Score each mode on an index of the set's corpus. Recall and MAP count grades of `relevant_from` and above."""
    corpus = Corpus(store)
    wanted = {name for task in tasks for name, grade in task.grades.items() if grade >= relevant_from}
    if not wanted & corpus.keys.keys():
        raise InvalidArgument("None of the papers graded as relevant is in the corpus. Check the ids in the qrels.")
    if absent := wanted - corpus.keys.keys():
        text = f"{len(absent)} relevant papers are not in the corpus, or have no text. They count as missed."
        notice("relevant_papers_absent", text, count=len(absent))
    results = []
    for mode in modes:
        rows = []
        for task in tasks:
            rows.append(_measure(list(corpus.run(task, mode)), task, relevant_from))
            store.progress(f"Running {mode} queries", len(rows), len(tasks))
        results.append(Result(mode, len(tasks), {name: estimate([row[name] for row in rows]) for name in rows[0]}))
    return results


def _measure(ranking: Sequence[str], task: Task, relevant_from: float) -> dict[str, float]:
    grades = {name: grade for name, grade in task.grades.items() if name not in task.examples}
    relevant = {name for name, grade in grades.items() if grade >= relevant_from}
    return {
        "ndcg@10": ndcg(ranking, grades),
        "recall@100": recall(ranking, relevant),
        "map": average_precision(ranking, relevant),
    }
