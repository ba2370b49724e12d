"""A labelled set in BEIR layout: a corpus, queries, and grades of relevance."""

import gzip
import json
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from explorer.errors import UnreadableFile
from explorer.evaluation.metrics import Grades
from explorer.ingest.inputs import papers_of
from explorer.paper import Paper


@dataclass(frozen=True)
class Task:
    """One query, which is the `examples` from the corpus if there are any, and else the `text`."""

    text: str
    examples: Sequence[str]
    grades: Grades
    pooled: bool = False
    """Whether only the graded papers are to be ranked."""


def read_corpus(folder: Path) -> list[Paper]:
    """The set's records that have text.

    They were graded one by one, so none may be merged with another. Each gets a DOI of its own, under the prefix that
    is kept for examples, since different DOIs always stay apart.
    """
    papers = papers_of(_first_of(folder, "corpus.jsonl"))
    return [replace(paper, doi=f"10.5555/{number}") for number, paper in enumerate(papers) if paper.text]


def read_tasks(folder: Path, split: str = "test") -> list[Task]:
    """The queries that have grades in a split. An optional meta.json can say `fixed_pool` and `kind`."""
    plain = ["qrels.tsv"] if split == "test" else []
    grades = _grades(_first_of(folder, f"qrels/{split}.tsv", f"qrels-{split}.tsv", *plain))
    path = _first_of(folder, f"queries-{split}.jsonl", "queries.jsonl")
    queries = [_object(line, f"{path}, line {number}") for number, line in _lines(path)]
    described = folder / "meta.json"
    meta = _object(described.read_text("utf-8-sig"), str(described)) if described.is_file() else {}
    tasks = []
    for query in queries:
        if (name := str(query.get("_id", query.get("id")))) in grades:
            examples = [name] if meta.get("kind") == "paper-to-paper" else list(map(str, query.get("paper_ids", ())))
            tasks.append(Task(str(query.get("text") or ""), examples, grades[name], bool(meta.get("fixed_pool"))))
    if not tasks:
        raise UnreadableFile(f"No query in {path} has grades in the {split} split. Each needs the _id that qrels uses.")
    return tasks


def _first_of(folder: Path, *names: str) -> Path:
    for path in (folder / f"{name}{suffix}" for name in names for suffix in ("", ".gz")):
        if path.is_file():
            return path
    raise UnreadableFile(
        f"{folder} has no {' or '.join(names)}.\n"
        "A set in BEIR layout has corpus.jsonl, queries.jsonl and qrels/test.tsv."
    )


def _lines(path: Path) -> list[tuple[int, str]]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig") as file:
            return [(number, line) for number, line in enumerate(file, 1) if line.strip()]
    except (UnicodeError, EOFError, gzip.BadGzipFile) as error:
        raise UnreadableFile(f"Cannot read {path}: {error}. Save it as UTF-8 text.") from error


def _object(text: str, place: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
    except (ValueError, TypeError, RecursionError):
        raise UnreadableFile(f"{place} is not a JSON object. Mend or delete it.") from None


def _grades(path: Path) -> dict[str, dict[str, float]]:
    grades: dict[str, dict[str, float]] = {}
    for row, (number, line) in enumerate(_lines(path)):
        try:
            query, *_, paper, grade = map(str.strip, line.strip().split("\t" if "\t" in line else None))
            value = float(grade)
        except ValueError:
            if row:  # the first may be a header
                raise UnreadableFile(f"{path}, line {number}: expected a query id, a corpus id and a grade.") from None
        else:
            grades.setdefault(query, {})[paper] = value
    return grades
