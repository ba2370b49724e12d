"""paper-explorer beside its peers, as whole processes on the CPU, with the same papers, model and token limit.

    python -m venv PEERS && PEERS/bin/pip install -r benchmarks/peers/requirements.txt
    python -m benchmarks.peers add PEERS
    python -m benchmarks.peers query PEERS

Every program first runs once untimed, which downloads its model and compiles its byte code. The programs then take
turns, so that a slow spell of the machine falls on all of them.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import numpy as np

from benchmarks.data import corpus, vectors_for
from explorer import Paper, PaperIndex

HERE = Path(__file__).resolve().parent
US, PLAIN = "paper-explorer", "sentence-transformers + FAISS"
PEERS = {PLAIN: "with_faiss.py", "llm": "with_llm.py", "txtai": "with_txtai.py", "fastembed": "with_fastembed.py"}
QUERY = "making a model forget some of its training data"

# A child's peak memory starts at its parent's, so a small process stands between this one and the one measured.
_METER = """
import resource, subprocess, sys, time
start = time.perf_counter()
subprocess.run(sys.argv[1:], check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float
    printed: list[str]


def measure(command: Sequence[object], folder: Path, *, online: bool = False) -> Run:
    """Timed runs are offline, which spares the peers their calls to the model hub."""
    folder.mkdir(exist_ok=True)
    settings = {"HF_HUB_OFFLINE": "0" if online else "1", "PYTHONDONTWRITEBYTECODE": "", "ORT_DISABLE_TELEMETRY": "1"}
    done = subprocess.run(
        [sys.executable, "-S", "-c", _METER, *map(str, command)],
        cwd=folder,
        env=os.environ | settings | {"LLM_USER_PATH": str(folder), "HF_HUB_DISABLE_TELEMETRY": "1"},
        capture_output=True,
        text=True,
    )
    if done.returncode:
        sys.exit(done.stderr)
    *printed, seconds, peak = done.stdout.split()
    return Run(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), printed)


def add(peers: dict[str, list[object]], papers: list[Paper], runs: int, scratch: Path) -> None:
    few, many = _write(papers[:2], scratch / "few.jsonl"), _write(papers, scratch / "many.jsonl")
    commands = {US: _ours("add"), f"{US} --precision fp32": _ours("add", "--precision", "fp32")}
    commands |= {name: [*command, "add"] for name, command in peers.items()}
    for name, command in commands.items():
        measure([*command, few], scratch / name, online=True)
    turns = [
        {name: measure([*command, many], scratch / f"{name} {turn}") for name, command in commands.items()}
        for turn in range(runs)
    ]
    _table(f"Adding {len(papers):,} papers", turns)


def query(peers: dict[str, list[object]], papers: list[Paper], runs: int, scratch: Path) -> None:
    """Every index is filled with the same ready vectors."""
    vectors = vectors_for(papers)
    np.save(scratch / "vectors.npy", vectors)
    with PaperIndex.open(scratch / US / "papers", create=True) as index:
        index.add(papers, vectors=vectors)
    source = _write(papers, scratch / "papers.jsonl")
    for name, command in peers.items():
        measure([*command, "add", source, scratch / "vectors.npy"], scratch / name, online=True)
    for title, verb, argument in ("Text query", "search", QUERY), ("Query by id", "similar", papers[0].id):
        commands = {US: _ours(verb, argument, "--format", "ids")}
        commands |= {name: [*command, verb, argument] for name, command in peers.items()}
        if verb == "search":
            for name, command in commands.items():
                measure(command, scratch / name, online=True)
        turns = [{name: measure(command, scratch / name) for name, command in commands.items()} for _ in range(runs)]
        _table(f"{title}, {len(papers):,} papers", turns)
        shared = (f"{name} {len(set(run.printed) & set(turns[0][PLAIN].printed))}" for name, run in turns[0].items())
        print(f"Hits shared with the plain script's ten ({US} adds keyword search): {', '.join(shared)}.\n")


def _ours(*arguments: str) -> list[object]:
    device = ["--device", "cpu"] if arguments[0] == "add" else []
    return [Path(sys.executable).with_name(US), *arguments, "--index", "./papers", *device]


def _write(papers: list[Paper], path: Path) -> Path:
    path.write_text("".join(json.dumps(paper.to_dict()) + "\n" for paper in papers), encoding="utf-8")
    return path


def _table(title: str, turns: list[dict[str, Run]]) -> None:
    seconds = {name: median(turn[name].seconds for turn in turns) for name in turns[0]}
    print(f"| {title} | Median of {len(turns)} | Times {US}'s | Peak memory |\n|---|--:|--:|--:|")
    for name, taken in seconds.items():
        peak = max(turn[name].megabytes for turn in turns)
        print(f"| {name} | {taken:.2f} s | {taken / seconds[US]:.1f} | {peak:,.0f} MB |")
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("work", choices=["add", "query"])
    parser.add_argument("environment", type=Path, help="the virtual environment that holds the peers")
    parser.add_argument("--papers", type=int, help="by default 1,000 for add, and all 7,033 for query")
    parser.add_argument("--runs", type=int, help="by default 1 for add, and 3 for query")
    given = parser.parse_args()
    work, count, runs = (add, 1000, 1) if given.work == "add" else (query, None, 3)
    peers = {name: [given.environment.absolute() / "bin" / "python", HERE / script] for name, script in PEERS.items()}
    with tempfile.TemporaryDirectory() as scratch:
        work(peers, corpus("icml-2025", "iclr-2025")[: given.papers or count], given.runs or runs, Path(scratch))


if __name__ == "__main__":
    main()
