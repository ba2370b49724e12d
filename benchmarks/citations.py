"""Ranking against real reference lists and reviews, on the dev split of `../shared/citations`.

python -m benchmarks.citations [SET...] [--count N] [--release FOLDER]

The index holds ICLR 2018-25, ICML 2025 and every paper with a reference list. No query's own list is in it. Answers
that are not among these papers are ignored.
"""

import gzip
import json
import logging
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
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
from explorer.evaluation.metrics import ndcg, recall
from explorer.search.hits import Hits

DATA = SHARED / "citations"
SETS = ("abstracts", "paragraphs", "questions-auto", "together", "omissions", "drafts")
WHOLE = ("iclr-2018-2024", "iclr-2025", "icml-2025")
OTHERS = ("icml-2013-2024", "neurips-2008-2024", "neurips-2025", "aaai-2022")
DEPTH = 20
OPENING = 1800  # characters of a draft

# Runs in a checkout of an earlier release, which builds an index in its own format from the same papers and vectors.
_IN_RELEASE = """
import json, sys, numpy, explorer
folder = sys.argv[1]
with explorer.PaperIndex.open(folder + "/index", create=True) as index:
    if not len(index):
        index.add(json.load(open(folder + "/papers.json")), vectors=numpy.load(folder + "/vectors.npy"))
    asked = json.load(sys.stdin)
    lists = (index.similar(ids, k) if ids else index.search(text, k) for text, ids, k in asked)
    json.dump([[hit.paper.id for hit in hits] for hits in lists], sys.stdout)
"""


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


def methods(name: str, index: PaperIndex) -> dict[str, Method]:
    """The ways to answer a set. The first uses no references."""

    def related(question: Question) -> Hits:
        return index.related(question.text, DEPTH, cited=[index.get(each) for each in question.cited])

    if name == "together":
        return {
            "similar, no references": _without_references(index, lambda each: index.similar(each.examples, each.depth)),
            "similar": lambda each: index.similar(each.examples, each.depth),
        }
    if name in ("omissions", "drafts"):
        return {
            "search with the opening": lambda each: index.search(each.text[:OPENING], each.depth),
            "related, no references": _without_references(index, related),
            "related": related,
        }
    return {
        "search": lambda each: index.search(each.text, each.depth),
        "search --prior": lambda each: index.search(each.text, each.depth, prior=True),
    }


def _without_references(index: PaperIndex, method: Method) -> Method:
    """Spares building a second index: ranking reads no reference list unless the database says that it has some."""

    def run(question: Question) -> Hits:
        with patch.object(index.store.db, "has_references", return_value=False):
            return method(question)

    return run


@contextmanager
def release_at(checkout: Path, papers: Sequence[Paper]) -> Iterator[Callable[[list[Question]], list[list[str]]]]:
    with tempfile.TemporaryDirectory() as folder:
        rows = [{name: getattr(paper, name) for name in ("id", "title", "abstract", "authors")} for paper in papers]
        Path(folder, "papers.json").write_text(json.dumps(rows))
        np.save(Path(folder, "vectors.npy"), vectors_for(papers))

        def answer(asked: list[Question]) -> list[list[str]]:
            text = json.dumps([(each.text, each.examples, each.depth) for each in asked])
            command = [sys.executable, "-c", _IN_RELEASE, folder]
            return json.loads(subprocess.check_output(command, input=text, text=True, cwd=checkout))  # type: ignore[no-any-return]

        yield answer


def scores(asked: Sequence[Question], rankings: Sequence[list[str]]) -> tuple[float, float]:
    pairs = [
        ([name for name in ranking if name != each.own and name not in each.cited], each.answers)
        for each, ranking in zip(asked, rankings, strict=True)
    ]
    return (
        mean(ndcg(ranking, dict.fromkeys(answers, 1)) for ranking, answers in pairs),
        mean(recall(ranking, answers, DEPTH) for ranking, answers in pairs),
    )


def main(
    only: Annotated[list[str] | None, typer.Argument(help=", ".join(SETS))] = None,
    count: Annotated[int | None, typer.Option(help="Queries of each set. A draft takes some seconds.")] = None,
    release: Annotated[Path | None, typer.Option(help="A checkout of a release to use as the baseline.")] = None,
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
        released = release and stack.enter_context(release_at(release, papers))
        for name in only or SETS:
            asked, results = questions(name, {paper.id for paper in papers})[:count], {}
            if released:
                cut = OPENING if name in ("omissions", "drafts") else None
                results["the release"] = scores(
                    asked, released([replace(each, text=each.text[:cut]) for each in asked])
                )
            for label, method in methods(name, index).items():
                results[label] = scores(asked, [[hit.paper.id for hit in method(each)] for each in asked])
            baseline = next(iter(results.values()))[0]
            rows += [[name, len(asked), label, *each, f"{each[0] / baseline:.2f}"] for label, each in results.items()]
    print_table(["set", "queries", "method", "nDCG@10", f"recall@{DEPTH}", "times the first nDCG"], rows)


if __name__ == "__main__":
    typer.run(main)
