"""Reading and storing a file against embedding it, and the memory that streamed formats need.

python -m benchmarks.reading [--papers 1000] [--stream 200000]
"""

import argparse
import gzip
import json
import logging
import subprocess
import sys
import tempfile
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from time import perf_counter

import numpy as np

from benchmarks.data import SHARED, corpus
from explorer import Paper, PaperIndex, read_papers
from explorer.embedding.bulk import embed_batches
from explorer.embedding.model import DEFAULT_MODEL, resolve_model
from explorer.paper import Record
from explorer.storage.exporting import export_file
from explorer.vectors.arrays import Vectors

# VmHWM, since the peak that getrusage reports includes the parent's.
_PEAK = """
import sys
from explorer import ExplorerError, read_papers
try:
    count = sum(1 for _ in read_papers(sys.argv[1]))
except ExplorerError:
    count = 0
assert count == int(sys.argv[2])
print(next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM")) / 1024)
"""


def embed(texts: list[str]) -> tuple[Vectors, float]:
    batches = [(None, texts[start : start + 64]) for start in range(0, len(texts), 64)]
    model = resolve_model(DEFAULT_MODEL)
    start = perf_counter()
    vectors = np.concatenate([rows for _, rows in embed_batches(model, batches, total=len(texts))])
    return vectors, perf_counter() - start


def compare(name: str, files: list[Path], vectors: Vectors, embedding: float) -> None:
    """With vectors given, `add` does all its other work: identity, SQLite, the keyword index and FAISS."""
    start = perf_counter()
    for file in files:
        list(read_papers(file).records())
    reading = perf_counter() - start
    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(folder, create=True) as index:
        start = perf_counter()
        index.add(files, vectors=vectors)
        both = perf_counter() - start
    ratios = f"{reading / embedding:.3f} | {both / embedding:.3f}"
    print(f"| {name} | {len(vectors):,} | {reading:.2f} | {both:.2f} | {embedding:.1f} | {ratios} |")


def time_table(papers: list[Paper], folder: Path) -> None:
    vectors, _ = embed([papers[0].text])  # the model's export and the libraries' imports are not timed
    with PaperIndex.open(folder / "warm", create=True) as index:
        index.add(papers[0], vectors=vectors)
    print("| File | Records | Read, s | Read and store, s | Embed, s | Read ÷ embed | Both ÷ embed |")
    print("|---" + "|--:" * 6 + "|")
    embedded = embed([paper.text for paper in papers])
    for suffix in ("jsonl", "csv", "parquet", "bib", "ris"):
        export_file(folder / f"papers.{suffix}", lambda: papers)
        compare(suffix, [folder / f"papers.{suffix}"], *embedded)
    lists = sorted(SHARED.glob("*exports/expected.json"))
    files = [path.parent / name for path in lists for name in json.loads(path.read_bytes()) if name[-4:] != ".pdf"]
    records = [record for file in files for record in read_papers(file).records()]
    texts = [record.paper.text or "-" if isinstance(record, Record) else "-" for record in records]
    compare(f"{len(files)} real exports", files, *embed(texts))


def memory_table(papers: list[Paper], folder: Path, most: int) -> None:
    print(f"\n| File | Peak MB, {most // 10:,} records | Peak MB, {most:,} records | Ratio |\n|---|--:|--:|--:|")
    for suffix in ("jsonl", "csv", "parquet"):
        small, large = (peak(papers, folder / f"stream.{suffix}", count) for count in (most // 10, most))
        print(f"| {suffix} | {small:.0f} | {large:.0f} | {large / small:.2f} |", flush=True)


def peak(papers: list[Paper], file: Path, count: int) -> float:
    """Megabytes that a process needs to read so many papers, all with different text."""

    def distinct(paper: Paper, number: int) -> Paper:
        return replace(paper, id=str(number), abstract=f"{paper.abstract} {number}", original={})

    export_file(file, lambda: map(distinct, islice(cycle(papers), count), range(count)))
    return float(subprocess.check_output([sys.executable, "-c", _PEAK, file, str(count)]))


def refusal_table(folder: Path) -> None:
    """Small files that stand for huge ones."""
    (folder / "line-ends.gz").write_bytes(gzip.compress(b"\n" * 39_000_000))
    print("\n| File | Seconds to refuse it, as a new process | Peak MB |\n|---|--:|--:|")
    for file in (SHARED / "faults/one-far-cell.xlsx", folder / "line-ends.gz"):
        start = perf_counter()
        megabytes = float(subprocess.check_output([sys.executable, "-c", _PEAK, file, "0"]))
        print(f"| {file.name} | {perf_counter() - start:.1f} | {megabytes:.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--papers", type=int, default=1000, help="papers in each timed file; 0 for none")
    parser.add_argument("--stream", type=int, default=200_000, help="papers in the largest streamed file; 0 for none")
    options = parser.parse_args()
    logging.disable()
    papers = corpus("icml-2025")
    with tempfile.TemporaryDirectory() as folder:
        if options.papers:
            time_table(papers[: options.papers], Path(folder))
        if options.stream:
            memory_table(papers, Path(folder), options.stream)
        refusal_table(Path(folder))


if __name__ == "__main__":
    main()
