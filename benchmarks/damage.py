"""Flip a byte of one of an index's files, or cut the file short, and see what a user would get.

    python -m benchmarks.damage --trials 1000

Every trial damages a new copy of an index of real papers, opens it, searches it in several ways and checks it. In every
fourth trial another writer holds the lock, so that nothing can be repaired on disk, as in a read-only folder. The exit
status is 1 if any trial ends badly.
"""

import argparse
import logging
import os
import shutil
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import IO

import numpy as np
from filelock import FileLock

from benchmarks.data import corpus, vectors_for
from benchmarks.table import print_table
from explorer import PaperIndex
from explorer.errors import ExplorerError
from explorer.notices import collecting
from explorer.storage.derived.verifying import is_failure

SAME, REBUILT, REFUSED, FOUND = "Same answers", "Same, after a notice", "A clear error", "Wrong, and check says so"
UNNOTICED, CRASHED = "Wrong, unnoticed", "Traceback or panic"
OUTCOMES = (SAME, REBUILT, REFUSED, FOUND, UNNOTICED, CRASHED)
PATTERNS = {"FAISS": "*.faiss", "tantivy": "words-*/*", "SQLite": "*.sqlite"}


def build(folder: Path, count: int) -> list[str]:
    """An index with a history, so that tantivy has two segments and a file of deletions. Returns the ids."""
    real = corpus("icml-2025")[:count]
    vectors, ids = vectors_for(real), [paper.id for paper in real]
    papers = [
        replace(paper, references=tuple(ids[number // 2 : number][:5]), collections=("review",) * (number % 3 == 0))
        for number, paper in enumerate(real)
    ]
    with PaperIndex.open(folder, create=True) as index:
        index.add(papers[:-20], vectors=vectors[:-20])
        index.add(papers[-20:], vectors=vectors[-20:])
        index.remove(ids[-1])
        index.mark(ids[1], "liked")
    return ids


def answers(index: PaperIndex, ids: list[str]) -> object:
    searches = (
        index.search("reward hacking in language models"),
        index.search("graph networks", mode="keyword", with_="neural network", without="diffusion"),
        index.similar(ids[0], 30, collection="review", year=2025),
        index.similar(ids[2], mode="dense", cites=ids[5]),
    )
    return [[hit.paper for hit in hits] for hits in searches], list(index.papers(unseen=True))


def damage(path: Path, random: np.random.Generator) -> str:
    data = bytearray(path.read_bytes())
    place = int(random.integers(len(data)))
    if random.random() < 0.2:
        path.write_bytes(data[:place])
        return f"{path.name} cut to {place} bytes"
    bits = 0xFF if random.random() < 0.5 else 1 << int(random.integers(8))
    data[place] ^= bits
    path.write_bytes(data)
    return f"{path.name}, byte {place} ^ {bits}"


def outcome(folder: Path, ids: list[str], expected: object, once_rebuilt: object) -> tuple[str, str]:
    """What happened, and any details. A rebuilt index no longer counts the removed paper's words, so near ties move."""
    try:
        with collecting() as notices, PaperIndex.open(folder) as index:
            given, faults = answers(index, ids), index.check()
    except ExplorerError as error:
        return REFUSED, str(error)
    except BaseException as error:
        if not is_failure(error):
            raise
        return CRASHED, repr(error)
    if any(notice.kind.startswith("rebuilt") for notice in notices) and given in (expected, once_rebuilt):
        return REBUILT, ""
    return SAME if given == expected else FOUND if faults else UNNOTICED, ""


@contextmanager
def native_errors() -> Iterator[IO[bytes]]:
    """A file that receives what libraries print to standard error, such as the text of a panic."""
    original = os.dup(2)
    with tempfile.TemporaryFile() as printed:
        os.dup2(printed.fileno(), 2)
        try:
            yield printed
        finally:
            os.dup2(original, 2)
            os.close(original)


def run(scratch: Path, trials: int, papers: int, seed: int, kinds: list[str]) -> bool:
    whole, copy = scratch / "whole", scratch / "copy"
    ids = build(whole, papers)
    with PaperIndex.open(whole) as index:
        expected = answers(index, ids)
    with PaperIndex.open(shutil.copytree(whole, scratch / "bare", ignore=shutil.ignore_patterns("words-*"))) as index:
        once_rebuilt = answers(index, ids)
    counts, passed = Counter[tuple[str, str]](), True
    for trial in range(trials):
        random, kind = np.random.default_rng([seed, trial]), kinds[trial % len(kinds)]
        shutil.copytree(whole, copy)
        files = sorted(copy.glob(PATTERNS[kind]), key=lambda path: (path.suffix, path.stat().st_size))
        files = [path for path in files if path.stat().st_size]
        done = damage(files[random.integers(len(files))], random)
        with FileLock(copy / "writer.lock") if trial % 4 == 3 else nullcontext(), native_errors() as printed:
            result, details = outcome(copy, ids, expected, once_rebuilt)
            if printed.seek(0, os.SEEK_END):
                result = CRASHED
        counts[kind, result] += 1
        if result not in (OUTCOMES[:4] if kind == "SQLite" else OUTCOMES[:2]):
            passed = False
            print(f"Trial {trial}, {done}: {result}. {details:.200}", flush=True)
        shutil.rmtree(copy)
    rows = [(kind, *(counts[kind, result] for result in OUTCOMES)) for kind in kinds]
    print_table((f"{trials:,} damaged files", *OUTCOMES), rows)
    return passed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--trials", type=int, default=1000)
    parser.add_argument("--papers", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--kinds", nargs="+", choices=PATTERNS, default=list(PATTERNS))
    logging.getLogger("explorer").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(0 if run(Path(scratch), **vars(parser.parse_args())) else 1)


if __name__ == "__main__":
    main()
