"""Wrong and missed merges on real database searches that people have sorted into works, beside bib-dedupe.

    python -m benchmarks.duplicates [--sets stroke cytology]
    python -m venv PEER && PEER/bin/pip install bib-dedupe
    python -m benchmarks.duplicates --peer PEER

Each search is added to an empty index, with random vectors, since merging never looks at them.
"""

import argparse
import csv
import gzip
import json
import subprocess
import tempfile
from collections.abc import Hashable, Mapping
from dataclasses import astuple, dataclass
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.data import SHARED
from benchmarks.table import print_table
from explorer import PaperIndex
from explorer.embedding.model import DEFAULT_MODEL, resolve_model

SEARCHES = SHARED / "duplicates"

_BIB_DEDUPE = """
import json, sys
import pandas as pd
from bib_dedupe.bib_dedupe import block, cluster, match, prep
records = pd.read_json(sys.argv[1], lines=True, dtype=False).fillna("").rename(columns={"id": "ID"})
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


def record_ids(file: Path) -> list[str]:
    return [json.loads(line)["id"] for line in gzip.decompress(file.read_bytes()).splitlines()]


def by_paper_explorer(file: Path) -> dict[str, str]:
    records = record_ids(file)
    vectors = np.random.default_rng(0).normal(size=(len(records), resolve_model(DEFAULT_MODEL).dimension))
    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(folder, create=True) as index:
        index.add(file, vectors=vectors)
        papers = {name: paper.id for paper in index for name in (paper.id, *paper.aliases)}
    return {record: papers.get(record, record) for record in records}  # a record without text is skipped


def by_bib_dedupe(peer: Path, file: Path) -> dict[str, str]:
    done = subprocess.run([peer / "bin" / "python", "-c", _BIB_DEDUPE, file], stdout=subprocess.PIPE, check=True)
    papers = json.loads(done.stdout.splitlines()[-1])
    return {record: papers.get(record, record) for record in record_ids(file)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--sets", nargs="+", default=sorted(each.name for each in SEARCHES.glob("*/")))
    parser.add_argument("--peer", type=Path, help="a virtual environment that has bib-dedupe")
    options = parser.parse_args()
    programs = {"paper-explorer": by_paper_explorer}
    if options.peer:
        programs["bib-dedupe"] = partial(by_bib_dedupe, options.peer)
    rows = []
    for program, merge in programs.items():
        searches = [SEARCHES / name for name in options.sets]
        outcomes = [score(merge(search / "records.jsonl.gz"), works_in(search)) for search in searches]
        total = Outcome(*map(sum, zip(*map(astuple, outcomes), strict=True)))
        cells = [f"{each.wrong}, {each.missed}" for each in outcomes]
        rows.append([program, *cells, 1 - total.wrong / total.made, 1 - total.missed / total.due])
    print_table(["Wrong merges, missed merges", *options.sets, "Precision", "Recall"], rows)


if __name__ == "__main__":
    main()
