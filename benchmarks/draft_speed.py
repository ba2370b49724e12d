"""`related` beside one `search` for the same text, in CPU time: python -m benchmarks.draft_speed FOLDER

FOLDER is the index that `benchmarks.citations --keep` leaves.
"""

import logging
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

import typer

from benchmarks.citations import questions
from benchmarks.table import print_table
from explorer import PaperIndex


def seconds(call: Callable[[str], object], text: str) -> float:
    start = time.process_time()
    call(text)
    return time.process_time() - start


def main(folder: Path, count: int = 10) -> None:
    logging.disable(logging.WARNING)
    with PaperIndex.open(folder) as index:
        drafts = [each.text for each in questions("omissions", {paper.id for paper in index})[:count]]
        index.related(drafts[0][:5000])  # loads the model
        times = [(seconds(index.search, text), seconds(index.related, text)) for text in drafts]
    medians = (median(column) for column in zip(*times, strict=True))
    ratio = median(related / search for search, related in times)
    print_table(["drafts", "search, s", "related, s", "related over search"], [[count, *medians, ratio]])


if __name__ == "__main__":
    typer.run(main)
