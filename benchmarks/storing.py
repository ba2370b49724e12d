"""How the time to store records grows with their number, also when all share a title or a DOI.

    python -m benchmarks.storing

The records are made up, and come with their vectors. Times are CPU seconds for the whole `add`.
"""

import argparse
import logging
import random
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.table import print_table
from explorer import PaperIndex

KINDS = ("distinct", "no ids", "one title", "one DOI")


def made_up(kind: str, count: int) -> list[dict]:
    """Records of different works, shaped like a database's export."""
    dice = random.Random(0)
    words = ["".join(dice.choices("abcdefghiklmnoprstuvy", k=dice.randint(4, 10))) for _ in range(20_000)]
    shared = {"no ids": {"id": ""}, "one title": {"title": "Editorial"}, "one DOI": {"doi": "10.1000/supplement"}}
    return [
        {
            "id": f"r{number}",
            "title": " ".join(dice.choices(words, k=9)).capitalize(),
            "abstract": " ".join(dice.choices(words, k=140)),
            "authors": [" ".join(dice.choices(words, k=2)).title() for _ in range(4)],
            "year": dice.randint(1990, 2025),
            "venue": f"Journal of {words[number % 300]}",
            "doi": f"10.1000/{number}",
            "volume": str(dice.randint(1, 200)),
            "pages": str(dice.randint(1, 3000)),
        }
        | shared.get(kind, {})
        for number in range(count)
    ]


def measure(kind: str, count: int) -> tuple[float, int]:
    """The seconds taken, and the number of papers made."""
    records, vectors = made_up(kind, count), np.random.default_rng(0).standard_normal((count, 384), dtype=np.float32)
    with tempfile.TemporaryDirectory() as scratch, PaperIndex.open(Path(scratch), create=True) as index:
        index.add({"title": "The first add also prepares the model"}, vectors=vectors[:1])
        began = time.process_time()
        index.add(records, vectors=vectors)
        return time.process_time() - began, len(index) - 1


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--records", type=int, default=4000)
    count, rows = parser.parse_args().records, []
    logging.getLogger("explorer").setLevel(logging.ERROR)
    for kind in KINDS:
        (few, papers), (many, _) = measure(kind, count), measure(kind, 4 * count)
        rows.append((kind, f"{papers:,}", f"{few:.1f}", f"{many / few:.1f} times"))
    print_table((f"{count:,} records", "Papers made", "Seconds", "Time for four times as many"), rows)


if __name__ == "__main__":
    main()
