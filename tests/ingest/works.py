"""A few works, each as several databases would export it."""

import json
import tempfile
from contextlib import contextmanager
from pathlib import Path

from explorer import PaperIndex
from tests.storage.made_up import add_as_own

CORAL = (
    "Warming seas bleach coral reefs, and their recovery depends on grazing fish and on the time between heat waves."
)
TITLE = "Recovery of coral reefs after bleaching"

PREPRINT = {
    "id": "pre",
    "title": "How bleached reefs recover",
    "abstract": CORAL,
    "authors": ["Ana Ruiz", "Wei Li"],
} | {
    "venue": "arXiv",
    "year": 2022,
    "arxiv_id": "2201.00001",
}
PUBLISHED = {"id": "pub", "title": TITLE, "abstract": CORAL, "authors": ["Ana Ruiz", "Wei Li"]} | {
    "venue": "Made-up Seas",
    "year": 2023,
    "doi": "10.1000/reefs",
}
INDEXED = {"title": TITLE, "authors": ["Ruiz, A.", "Li, W."], "year": 2023, "doi": "10.1000/reefs", "pmid": "123456"}
QUASARS = {"id": "far", "title": "Hydrogen clouds before distant quasars", "authors": ["Tom Berg"], "year": 2020}

_REPORT = {"title": "Annual report of the kelp forest survey", "authors": ["Ida Holm"], "venue": "Kelp"}
REPORTS = [
    _REPORT | {"id": "k20", "year": 2020, "volume": "7", "pages": "11-19"},
    _REPORT | {"id": "k21", "year": 2021, "volume": "8", "pages": "31-38"},
    _REPORT | {"id": "kelp"},  # it could be either
]
RECORDS = [PREPRINT, PUBLISHED, INDEXED, QUASARS, QUASARS | {"id": "berg20", "venue": "Sky"}, *REPORTS]


@contextmanager
def new_index():
    with tempfile.TemporaryDirectory() as scratch, PaperIndex.open(Path(scratch, "index"), create=True) as index:
        yield index


def add_file(index, name, *records, **options):
    """Add records from a file of this name, each with a made-up vector."""
    path = index.path.parent / name
    path.write_text("".join(f"{json.dumps(record)}\n" for record in records))
    return add_as_own(index, path, **options)


def everything(index):
    """All that a user can see of an index."""
    papers = list(index)
    return [
        (paper, vector.tobytes(), index.records(paper.id))
        for paper, vector in zip(papers, index.vectors(), strict=True)
    ]
