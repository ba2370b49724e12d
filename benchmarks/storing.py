"""The time and disk that storing records takes, beside an earlier release.

    git worktree add ../earlier 7a87d39
    python -m benchmarks.storing --earlier ../earlier

Each figure comes from a new process that adds made-up records with their vectors, so nothing is embedded. Times are
CPU seconds for the whole `add`.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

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


def measure(kind: str, count: int) -> dict[str, float]:
    from explorer import PaperIndex

    records, vectors = made_up(kind, count), np.random.default_rng(0).standard_normal((count, 384), dtype=np.float32)
    with tempfile.TemporaryDirectory() as scratch:
        with PaperIndex.open(Path(scratch), create=True) as index:
            index.add({"title": "The first add also prepares the model"}, vectors=vectors[:1])
            began = time.process_time()
            index.add(records, vectors=vectors)
            seconds, papers = time.process_time() - began, len(index) - 1
        sizes = {path.name: path.stat().st_size for path in Path(scratch).rglob("*") if path.is_file()}
    return {"seconds": seconds, "papers": papers, "database": sizes["papers.sqlite"], "folder": sum(sizes.values())}


def measured_in(tree: Path, kind: str, count: int) -> dict[str, float]:
    command = [sys.executable, __file__, "--measure", kind, "--records", str(count)]
    environment = os.environ | {"PYTHONPATH": str(tree.resolve()), "PYTHONSAFEPATH": "1"}
    return json.loads(subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--earlier", type=Path, help="a checkout of the release to compare with")
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--crowd", type=int, default=4000, help="how many records share a title or DOI; 0 skips that")
    parser.add_argument("--measure", choices=KINDS, help=argparse.SUPPRESS)
    options, here = parser.parse_args(), Path(__file__).parents[1]
    if options.measure:
        print(json.dumps(measure(options.measure, options.records)))
        return
    if options.earlier:
        print("| Records | Seconds | Time, to the earlier release's | Database | Folder |\n|---|--:|--:|--:|--:|")
        for kind in KINDS[:2]:
            now, then = (measured_in(tree, kind, options.records) for tree in (here, options.earlier))
            ratios = " | ".join(f"{now[name] / then[name]:.2f}" for name in ("seconds", "database", "folder"))
            print(f"| {options.records:,}, {kind} | {now['seconds']:.1f} | {ratios} |", flush=True)
    if options.crowd:
        print("\n| Records | Papers made | Seconds | Time for four times as many |\n|---|--:|--:|--:|")
        for kind in KINDS[2:]:
            few, many = (measured_in(here, kind, count) for count in (options.crowd, 4 * options.crowd))
            growth = many["seconds"] / few["seconds"]
            print(f"| {options.crowd:,}, {kind} | {few['papers']:,} | {few['seconds']:.1f} | {growth:.1f} times |")


if __name__ == "__main__":
    main()
