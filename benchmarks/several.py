"""Three indexes searched together, beside one that holds all their papers: agreement of the top ten, and time.

python -m benchmarks.several [--queries N]
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

from benchmarks.data import corpus, vectors_for
from explorer import PaperIndex
from explorer.search.hits import Hits

PARTS = ("icml-2025", "iclr-2025", "iclr-2018-2024")


def build(folder: Path) -> tuple[list[Path], Path]:
    for name in PARTS:
        papers = corpus(name)
        for target in (name, "combined"):
            with PaperIndex.open(folder / target, create=True) as index:
                index.add(papers, vectors=vectors_for(papers))
    return [folder / name for name in PARTS], folder / "combined"


def compare(ask: Callable[[PaperIndex, str], Hits], questions: list[str], *indexes: PaperIndex) -> str:
    """The two take turns, so that a slow spell of the machine falls on both."""
    shared, seconds = [], [0.0, 0.0]
    for question in questions:
        found = []
        for side, index in enumerate(indexes):
            start = time.perf_counter()
            found.append({hit.paper.id for hit in ask(index, question)})
            seconds[side] += time.perf_counter() - start
        shared.append(len(found[0] & found[1]))
    return f"{mean(shared):.2f} | {seconds[0] / seconds[1]:.2f}"


def cold(query: str, paths: list[Path]) -> float:
    start = time.perf_counter()
    flags = [f"--index={path}" for path in paths]
    subprocess.run([sys.executable, "-m", "explorer", "search", query, *flags], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--queries", type=int, default=200)
    count = parser.parse_args().queries
    titles = [paper.title for paper in corpus("neurips-2025")[:count]]
    with tempfile.TemporaryDirectory() as scratch:
        parts, whole = build(Path(scratch))
        with PaperIndex.open(parts) as several, PaperIndex.open(whole) as combined:
            examples = [paper.id for paper in combined][:: len(combined) // count]
            for index in (several, combined):
                list(index.search_each(["warming up"] * 5))
            print("| Query | Of the top ten, shared | Times the combined index's time |\n|---|--:|--:|")
            print(f"| Text, warm | {compare(PaperIndex.search, titles, several, combined)} |")
            print(f"| One paper, warm | {compare(PaperIndex.similar, examples, several, combined)} |")
        ratio = median(cold(each, parts) / cold(each, [whole]) for each in titles[:9])
        print(f"| Text, a new process | | {ratio:.2f} |")


if __name__ == "__main__":
    main()
