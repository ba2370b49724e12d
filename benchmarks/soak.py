"""Kill the writer with SIGKILL at seeded moments, and see that nothing is lost.

    python -m benchmarks.soak --rounds 200

After each kill the index must open, hold everything that was acknowledged before, and answer searches. Then the same
command must leave it exactly as an undisturbed run does.
"""

import argparse
import io
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from explorer import Paper, PaperIndex
from explorer.cli.app import build_app

JOBS = ("add", "remove", "reindex", "rebuild")

Contents = dict[str, tuple[Paper, bytes]]


@dataclass(frozen=True)
class Job:
    """A command, the index that it starts from, and what an undisturbed run makes of it and how fast."""

    arguments: list[str]
    start: Path
    before: Contents
    after: Contents
    seconds: float


def prepare(name: str, scratch: Path) -> Job:
    start, file = scratch / name, scratch / "more.csv"
    count = 70 if name == "reindex" else 200
    with PaperIndex.open(start, create=True) as index:
        papers = [{"id": f"p{n}", "title": f"Study of word{n}"} for n in range(count)]
        index.add(papers, vectors=np.random.default_rng(0).normal(size=(count, 384)))
        index.mark(["p0", "p69"], "liked")
        before = _contents(index)
    file.write_text("id,title,abstract\n" + "".join(f"p{n},Study of word{n},Reefs\n" for n in range(170, 240)))
    if name == "rebuild":
        next(start.glob("*.faiss")).unlink()
    arguments = {
        "add": ["add", str(file)],
        "remove": ["remove", *(f"p{n}" for n in range(1, 21))],
        "reindex": ["reindex"],
        "rebuild": ["check", "--repair"],
    }[name]
    folder = shutil.copytree(start, scratch / f"{name}-undisturbed")
    process = _writing(arguments, folder)
    began = time.perf_counter()
    while (folder / "writer.pid").exists() and process.poll() is None:
        time.sleep(0.001)
    seconds = time.perf_counter() - began
    assert process.wait() == 0
    with PaperIndex.open(folder) as index:
        return Job(arguments, start, before, _contents(index), seconds)


def kill_and_resume(job: Job, moment: float, folder: Path) -> bool:
    """Kill the job at this share of its time as the writer. Returns whether it still was the writer."""
    shutil.copytree(job.start, folder)
    process = _writing(job.arguments, folder)
    time.sleep(moment * job.seconds)
    process.kill()
    acknowledged = process.wait() == 0
    was_writing = (folder / "writer.pid").exists()

    # Searching mends things, so it is tried on a copy, and the command finds the folder as the kill left it.
    with PaperIndex.open(shutil.copytree(folder, folder / "copy")) as index:
        found = _contents(index)
        assert _papers(found) in ([_papers(job.after)] if acknowledged else [_papers(job.before), _papers(job.after)])
        if job.arguments[0] == "add":
            assert all(found[name] == held for name, held in job.before.items() if job.after[name] == held)
        else:
            assert found in (job.before, job.after)
        _assert_searchable(index, found)
    if found != job.after or job.arguments[0] != "remove":  # once they are gone, their ids are rightly unknown
        with redirect_stdout(io.StringIO()):
            build_app()([*job.arguments, "--index", str(folder)], standalone_mode=False)
    with PaperIndex.open(folder) as index:
        assert _contents(index) == job.after
        _assert_searchable(index, job.after)
        assert index.check() == []
    shutil.rmtree(folder)
    return was_writing


def _writing(arguments: list[str], folder: Path) -> subprocess.Popen[bytes]:
    """The command as a process that has just become the writer."""
    command = [sys.executable, "-m", "explorer", *arguments, "--index", str(folder)]
    process = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, cwd=Path(__file__).parents[1]
    )
    while not (folder / "writer.pid").exists() and process.poll() is None:
        time.sleep(0.001)
    return process


def _contents(index: PaperIndex) -> Contents:
    return {paper.id: (paper, vector.tobytes()) for paper, vector in zip(index, index.vectors(), strict=True)}


def _papers(contents: Contents) -> list[Paper]:
    return [paper for paper, _ in contents.values()]


def _assert_searchable(index: PaperIndex, contents: Contents) -> None:
    with index.store.view() as view:
        keys, vectors = view.db.keys(), view.db.vectors(view.db.keys())
        embedded = vectors.any(axis=1)
        assert np.array_equal(view.dense.search(vectors[embedded], 1)[0].ravel(), keys[embedded])
        assert np.array_equal(np.sort(view.keyword.search({"studi": 1}, 10_000)[0]), keys)
        assert len(view.keyword.search({"reef": 1}, 10_000)[0]) == sum(
            bool(each.abstract) for each in _papers(contents)
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    moments, kills, landed = random.Random(options.seed), Counter[str](), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        jobs = {name: prepare(name, Path(scratch)) for name in JOBS}
        for number in range(options.rounds):
            name = JOBS[number % len(JOBS)]
            print(f"Round {number + 1}: {name}", file=sys.stderr)
            kills[name] += 1
            landed[name] += kill_and_resume(jobs[name], moments.random(), Path(scratch, "killed"))
    print("| Command | Kills, all survived | While it held the lock |\n|---|--:|--:|")
    print(*(f"| {name} | {kills[name]} | {landed[name]} |" for name in JOBS), sep="\n")


if __name__ == "__main__":
    main()
