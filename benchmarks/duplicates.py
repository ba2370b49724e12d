"""Wrong and missed merges on real database searches that people have sorted into works, beside bib-dedupe.

    python -m benchmarks.duplicates [--sets stroke cytology]
    python -m benchmarks.duplicates --damage
    python -m venv PEER && PEER/bin/pip install bib-dedupe
    python -m benchmarks.duplicates --peer PEER

Each search is added to an empty index, with random vectors, since merging never looks at them. With --damage, a
third of the records are first damaged as imports and spreadsheets do it, in one way at a time and then in all.
"""

import argparse
import csv
import gzip
import json
import subprocess
import tempfile
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.damaged_values import DAMAGES, Row, damaged
from benchmarks.data import SHARED
from benchmarks.table import print_table
from explorer import PaperIndex
from explorer.embedding.model import DEFAULT_MODEL, resolve_model
from explorer.formats.records.fields import to_paper
from explorer.identity.grouping import group

SEARCHES = SHARED / "duplicates"

_BIB_DEDUPE = """
import json, sys
import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep
records = pd.read_json(sys.stdin, lines=True, dtype=False).fillna("").rename(columns={"id": "ID"})
records["ENTRYTYPE"] = "article"
if "booktitle" in records:
    records.loc[records["booktitle"] != "", "ENTRYTYPE"] = "inproceedings"
groups = cluster(match(block(prep(records, verbosity_level=0, cpu=1), cpu=1), cpu=1))
print(json.dumps({record: group[0] for group in groups for record in group}))
"""


@dataclass(frozen=True)
class Outcome:
    """`made` and `due` count merges: a paper of three records took two."""

    wrong: int
    missed: int
    made: int
    due: int


def score(papers: Mapping[str, Hashable], works: Mapping[str, str]) -> Outcome:
    """Both are by record. A paper with records of two works is one wrong merge, and a work in two papers one miss."""
    pairs = len({(papers[record], work) for record, work in works.items()})
    paper_count, work_count = len(set(papers.values())), len(set(works.values()))
    return Outcome(pairs - paper_count, pairs - work_count, len(works) - paper_count, len(works) - work_count)


def works_in(search: Path) -> dict[str, str]:
    with (search / "works.tsv").open(newline="") as file:
        return {row["record"]: row["work"] for row in csv.DictReader(file, delimiter="\t")}


def rows_in(search: Path) -> list[Row]:
    return [json.loads(line) for line in gzip.decompress((search / "records.jsonl.gz").read_bytes()).splitlines()]


def by_paper_explorer(rows: Sequence[Row]) -> dict[str, str]:
    vectors = np.random.default_rng(0).normal(size=(len(rows), resolve_model(DEFAULT_MODEL).dimension))
    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(folder, create=True) as index:
        index.add(rows, vectors=vectors)
        return {name: paper.id for paper in index for name in (paper.id, *paper.aliases)}


def by_the_rules(rows: Sequence[Row]) -> dict[str, str]:
    """What `add` would make of them, in a fraction of its time."""
    groups = group([to_paper(row) for row in rows])
    return {rows[member]["id"]: rows[each.members[0]]["id"] for each in groups for member in each.members}


def by_bib_dedupe(peer: Path, rows: Sequence[Row]) -> dict[str, str]:
    command, lines = [peer / "bin" / "python", "-c", _BIB_DEDUPE], "\n".join(map(json.dumps, rows))
    done = subprocess.run(command, input=lines, text=True, stdout=subprocess.PIPE, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def measure(merge: Callable[[Sequence[Row]], dict[str, str]], sets: Sequence[str], damage: Sequence[str]) -> list:
    """Wrong and missed merges in each search, then precision and recall over all."""
    outcomes = []
    for search in (SEARCHES / name for name in sets):
        rows = rows_in(search)
        papers = merge(damaged(rows, damage) if damage else rows)
        outcomes.append(score({row["id"]: papers.get(row["id"], row["id"]) for row in rows}, works_in(search)))
    total = Outcome(*map(sum, zip(*map(astuple, outcomes), strict=True)))
    cells = [f"{each.wrong}, {each.missed}" for each in outcomes]
    return [*cells, 1 - total.wrong / total.made, 1 - total.missed / total.due]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sets", nargs="+", default=sorted(each.name for each in SEARCHES.glob("*/")))
    parser.add_argument("--peer", type=Path, help="a virtual environment that has bib-dedupe")
    parser.add_argument("--damage", action="store_true")
    options = parser.parse_args()
    programs = {"paper-explorer": by_paper_explorer}
    if options.peer:
        programs["bib-dedupe"] = partial(by_bib_dedupe, options.peer)
    rows = [[name, *measure(merge, options.sets, [])] for name, merge in programs.items()]
    if options.damage:
        rows += [[f"{name}, all damage", *measure(merge, options.sets, [*DAMAGES])] for name, merge in programs.items()]
        rows += [[f"paper-explorer, {name}", *measure(by_the_rules, options.sets, [name])] for name in DAMAGES]
    print_table(["Wrong merges, missed merges", *options.sets, "Precision", "Recall"], rows)


if __name__ == "__main__":
    main()
