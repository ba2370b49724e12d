"""Surveys and people.

python -m benchmarks.surveying cut [CORPUS...]      where a survey cuts, beside cuts of a search's hits
python -m benchmarks.surveying fit                  the weights that choose a key phrase
python -m benchmarks.surveying people [CORPUS...]   finding a new abstract's own authors
python -m benchmarks.surveying cost SMALL LARGE     time and memory as new processes, in two indexes of yours

`subjects.tsv` is model-written. A subject's right papers are those whose text matches all its `key_words`, which are
regular expressions joined by &. Its odd rows were used to design the cut and to fit it, and its even rows are held out.
"""

import logging
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from statistics import mean, median
from typing import Annotated

import numpy as np
import typer
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.data import corpus, vectors_for
from benchmarks.table import print_table
from explorer import Paper, PaperIndex
from explorer.search.searching import Request, typed_query
from explorer.survey.key_phrases import WEIGHTS, candidates
from explorer.survey.names import name_of, names_of
from explorer.survey.subject import nearest_papers

CONFERENCES = ("icml-2025", "iclr-2025")
app = typer.Typer(help=__doc__)
Corpora = Annotated[list[str] | None, typer.Argument(help="Names in ../shared/corpora, or the folder of an index.")]


@dataclass(frozen=True)
class Subject:
    name: str
    descriptions: list[str]
    """In words that avoid the key word."""
    answers: set[str]
    held_out: bool


def subjects(papers: Sequence[Paper]) -> Iterator[Subject]:
    texts = {paper.id: paper.text.lower() for paper in papers}
    for number, line in enumerate(Path(__file__).with_name("subjects.tsv").read_text("utf-8").splitlines()[1:]):
        key_words, name, *descriptions = line.split("\t")
        patterns = [re.compile(each) for each in key_words.split("&")]
        answers = {key for key, text in texts.items() if all(pattern.search(text) for pattern in patterns)}
        yield Subject(name, descriptions, answers, held_out=number % 2 == 1)


@contextmanager
def index_of(names: Sequence[str], *, sample: int | None = None) -> Iterator[PaperIndex]:
    if Path(names[0]).is_dir():
        with PaperIndex.open(names[0]) as index:
            yield index
        return
    papers = corpus(*names)
    papers = random.Random(0).sample(papers, sample) if sample else papers
    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(Path(folder) / "index", create=True) as index:
        index.add(papers, vectors=vectors_for(papers))
        yield index


def f1(found: Sequence[str], answers: set[str]) -> float:
    return 2 * len(answers.intersection(found)) / (len(found) + len(answers))


@app.command()
def cut(corpora: Corpora = None, held_out: bool = True) -> None:
    """F1 against the papers that use a subject's key word."""
    scores, honest = defaultdict(list), []
    with index_of(corpora or CONFERENCES) as index:
        for subject in (each for each in subjects(list(index)) if each.held_out == held_out):
            if len(subject.answers) < 2:
                found = index.survey(subject.name)
                honest.append((not found.papers, len(found.papers) < 10 or bool(found.notices)))
                continue
            size = (
                "2 to 39" if len(subject.answers) < 40 else "40 to 800" if len(subject.answers) <= 800 else "over 800"
            )
            for asked, text in (
                ("by name", subject.name),
                *(("in other words", each) for each in subject.descriptions),
            ):
                hits = [hit.paper.id for hit in index.search(text, max(2 * len(subject.answers), 100))]
                right = np.cumsum([each in subject.answers for each in hits])
                best = (2 * right / (np.arange(1, len(hits) + 1) + len(subject.answers))).max()
                found = [hit.paper.id for hit in index.survey(text).papers]
                scores[size, asked].append((f1(found, subject.answers), f1(hits[:100], subject.answers), best))
    rows = [(", ".join(kind), len(each), *np.mean(each, axis=0).tolist()) for kind, each in sorted(scores.items())]
    print_table(("Papers in the subject", "Queries", "survey", "First 100 hits", "Best cut of the hits"), rows)
    empty, told = np.sum(honest, axis=0)
    print(f"Of {len(honest)} subjects with one paper or none, {empty} got no papers, and {told} few or a notice.")


@app.command()
def fit() -> None:
    """Fit a softmax over each query's phrases, in indexes of three sizes, to favour those with a high F1."""
    queries = []
    for names, sample in ((CONFERENCES, None), (("neurips-2025",), None), (CONFERENCES, 1200)):
        with index_of(names, sample=sample) as index, index.store.view() as view:
            for subject in (each for each in subjects(list(index)) if not each.held_out and len(each.answers) > 1):
                both = [f"{subject.name}: {each}" for each in subject.descriptions[:1]]
                for text in (subject.name, *subject.descriptions, *both):
                    query = typed_query(view, text, Request())
                    if usages := candidates(view, nearest_papers(view, query), text, query.subjects):
                        table = [[each.features(len(index))[name] for name in WEIGHTS] for each in usages]
                        users = ([row[0] for row in view.db.facets(each.phrase.users(view))] for each in usages)
                        queries.append((np.array(table, float), np.array([f1(ids, subject.answers) for ids in users])))
    spread = np.vstack([table for table, _ in queries]).std(axis=0)

    def loss(weights: np.ndarray) -> float:
        # The sixth power counts only the phrases that are nearly right.
        gains = [softmax(table / spread @ weights) @ scores**6 for table, scores in queries]
        return -np.log(np.array(gains) + 0.01).mean() + 0.002 * weights @ weights

    fitted = minimize(loss, np.zeros(len(WEIGHTS)), method="L-BFGS-B").x / spread
    print_table(("Feature", "In use", "Fitted"), list(zip(WEIGHTS, WEIGHTS.values(), fitted.tolist(), strict=True)))


@app.command()
def people(corpora: Corpora = None, new: str = "neurips-2025", count: int = 2000) -> None:
    """Recall@10 of those of a new paper's authors who have a paper in the index. The new paper is not in it."""
    with index_of(corpora or ("iclr-2018-2024", *CONFERENCES)) as index:
        indexed = {paper.id for paper in index}
        known = {name for paper in index for name in names_of(paper.authors)}
        papers = [each for each in corpus(new) if each.id not in indexed and known & names_of(each.authors).keys()]
        recalls = []
        for paper in random.Random(1).sample(papers, min(count, len(papers))):
            nearest = Counter(name for hit in index.search(paper.text) for name in names_of(hit.paper.authors))
            lists = [name_of(each.name) for each in index.people(paper.text)], dict(nearest.most_common(10))
            authors = known & names_of(paper.authors).keys()
            recalls.append([len(authors.intersection(each)) / len(authors) for each in lists])
    ours, counting = np.mean(recalls, axis=0).tolist()
    error = float(np.diff(recalls).std() / len(recalls) ** 0.5 / counting)
    header = ("Abstracts", "people", "Counting the ten nearest papers' authors", "Ratio", "Its standard error")
    print_table(header, [(len(recalls), ours, counting, ours / counting, error)])


@app.command()
def cost(indexes: list[Path], subject: str = "federated learning", runs: int = 5) -> None:
    """A survey beside a search for the same words. They take turns."""
    rows = []
    for folder in indexes:
        with PaperIndex.open(folder) as index:
            sizes = f"{len(index):,}", f"{len(index.survey(subject).papers):,}"
        turns = [[_run(command, subject, folder) for command in ("survey", "search")] for _ in range(runs)]
        ratios = (median(ours[part] / search[part] for ours, search in turns) for part in (0, 1))
        rows.append((*sizes, *ratios, *(f"{mean(turn[side][2] for turn in turns):.0f} MB" for side in (0, 1))))
    header = ("Index", "Subject", "Time over a search's", "CPU time over a search's", "Peak memory", "A search's")
    print_table(header, rows)


def _run(command: str, subject: str, folder: Path) -> tuple[float, float, float]:
    """Seconds, CPU seconds and megabytes. The small process between keeps this one's memory out of the count."""
    measuring = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, capture_output=True); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    start = time.perf_counter()
    arguments = [sys.executable, "-m", "explorer", command, subject, "--index", os.fspath(folder)]
    seconds, kilobytes = subprocess.check_output([sys.executable, "-S", "-c", measuring, *arguments]).split()
    return time.perf_counter() - start, float(seconds), int(kilobytes) / 1024


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    app()
