"""Ranking against real reference lists and reviews, on the dev split of `../shared/citations`.

python -m benchmarks.citations [SET...] [--count N] [--keep FOLDER]

The index holds ICLR 2018-25, ICML 2025 and every paper with a reference list. No query's own list is in it. Answers
that are not among these papers are ignored.
"""

import gzip
import json
import logging
import tempfile
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import mean
from typing import Annotated
from unittest.mock import patch

import numpy as np
import typer

from benchmarks.data import SHARED, corpus, vectors_for
from benchmarks.table import print_table
from explorer import Paper, PaperIndex
from explorer.evaluation.metrics import estimate, ndcg, recall
from explorer.search.hits import Hits

DATA = SHARED / "citations"
SETS = ("abstracts", "paragraphs", "questions-auto", "together", "omissions", "drafts")
WHOLE = ("iclr-2018-2024", "iclr-2025", "icml-2025")
OTHERS = ("icml-2013-2024", "neurips-2008-2024", "neurips-2025", "aaai-2022")
DEPTH = 20


@dataclass(frozen=True)
class Question:
    own: str
    text: str
    examples: list[str]
    cited: list[str]
    answers: set[str]

    @property
    def depth(self) -> int:
        """Enough hits that `DEPTH` are left without the question's own paper and those that it cites."""
        return DEPTH + 1 + len(self.cited)


Method = Callable[[Question], Hits]


def questions(name: str, known: set[str]) -> list[Question]:
    answers = defaultdict(set)
    for line in (DATA / name / "qrels.tsv").read_text().splitlines()[1:]:
        query, paper, _ = line.split("\t")
        answers[query].add(paper)
    found = []
    for row in map(json.loads, gzip.decompress((DATA / name / "queries.jsonl.gz").read_bytes()).splitlines()):
        text = f"{row['title']} {row['text']}" if name == "abstracts" else row["text"]
        cited = [each["corpus_id"] for each in row["references"]] if name == "omissions" else []
        examples = [each for each in row.get("paper_ids", ()) if each in known]
        if (wanted := answers[row["_id"]] & known - set(cited)) and (text or examples):
            found.append(Question(row.get("paper", row["_id"]), text, examples, sorted(known & set(cited)), wanted))
    return found


def papers_with_lists() -> list[Paper]:
    lists = defaultdict(list)
    for line in gzip.decompress((DATA / "edges.tsv.gz").read_bytes()).decode().splitlines()[1:]:
        citing, cited = line.split("\t")
        lists[citing].append(cited)
    papers = [*corpus(*WHOLE), *(paper for paper in corpus(*OTHERS) if paper.id in lists)]
    known = {paper.id for paper in papers}
    for name in SETS:
        for question in questions(name, known):
            lists.pop(question.own, None)
    return [replace(paper, references=tuple(lists.get(paper.id, ()))) for paper in papers]


def methods(name: str, index: PaperIndex) -> tuple[Method, Method]:
    """The command that answers a set: without the index's references, and with them."""

    def similar(question: Question) -> Hits:
        return index.similar(question.examples, question.depth)

    def related(question: Question) -> Hits:
        return index.related(question.text, DEPTH, cited=[index.get(each) for each in question.cited])

    def prior(question: Question) -> Hits:
        return index.search(question.text, question.depth, prior=True)

    method = {"together": similar, "omissions": related, "drafts": related}.get(name, prior)
    return _without_references(index, method), method


def _without_references(index: PaperIndex, method: Method) -> Method:
    """Spares building a second index: ranking reads no reference list unless the database says that it has some."""

    def run(question: Question) -> Hits:
        with patch.object(index.store.db, "has_references", return_value=False):
            return method(question)

    return run


def scores(asked: Sequence[Question], method: Method) -> tuple[list[float], list[float]]:
    """Each query's nDCG@10, and its recall."""
    pairs = [
        ([hit.paper.id for hit in method(each) if hit.paper.id not in (each.own, *each.cited)], each.answers)
        for each in asked
    ]
    return (
        [ndcg(ranking, dict.fromkeys(answers, 1)) for ranking, answers in pairs],
        [recall(ranking, answers, DEPTH) for ranking, answers in pairs],
    )


def main(
    only: Annotated[list[str] | None, typer.Argument(help=", ".join(SETS))] = None,
    count: Annotated[int | None, typer.Option(help="Queries of each set. A draft takes some seconds.")] = None,
    keep: Annotated[Path | None, typer.Option(help="Keep the index here, for the next run.")] = None,
) -> None:
    logging.disable(logging.WARNING)
    papers, rows = papers_with_lists(), []
    with ExitStack() as stack:
        index = stack.enter_context(
            PaperIndex.open(keep or stack.enter_context(tempfile.TemporaryDirectory()), create=True)
        )
        if not len(index):
            index.add(papers, vectors=vectors_for(papers))
        for name in only or SETS:
            asked = questions(name, {paper.id for paper in papers})[:count]
            without, with_references = (scores(asked, method) for method in methods(name, index))
            gain = estimate(np.subtract(with_references[0], without[0]).tolist())
            both = (f"{mean(each[0]):.3f}, {mean(each[1]):.3f}" for each in (without, with_references))
            rows.append([name, len(asked), *both, f"{gain.mean:+.3f} ({gain.low:+.3f} to {gain.high:+.3f})"])
    print_table([f"nDCG@10, recall@{DEPTH}", "queries", "without references", "with them", "nDCG that they add"], rows)


if __name__ == "__main__":
    typer.run(main)
