"""Adding beside the plain script, with this CPU's instructions and with AVX2 alone: python -m benchmarks.adding

Both run as whole processes on one core, and their CPU time is compared. It needs x86-64 Linux and, to hide
VNNI on a CPU that has it, a C compiler.
"""

import json
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import typer

from benchmarks.data import corpus
from benchmarks.table import print_table
from explorer.embedding.model import prepare, resolve_model

HERE = Path(__file__).resolve().parent

_PROFILE = """
import sys, numpy, onnxruntime
options = onnxruntime.SessionOptions()
options.intra_op_num_threads, options.enable_profiling = 1, True
options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
session = onnxruntime.InferenceSession(sys.argv[1], options)
for _ in range(30):
    session.run(None, {"ids": numpy.arange(2000, 2230)[None]})
print(session.end_profiling())
"""
_KINDS = {
    "MatMulIntegerToFloat": "int8 products",
    "DynamicQuantizeMatMul": "int8 products",
    "MatMul": "attention",
    "FusedMatMul": "attention",
    "Softmax": "attention",
}


def run(arguments: list[object], folder: Path, settings: dict[str, str]) -> tuple[float, str]:
    """A Python process's CPU seconds and its output."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output([sys.executable, *map(str, arguments)], cwd=folder, env=os.environ | settings)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return sum(after[:2]) - sum(before[:2]), printed.decode()


def milliseconds_by_kind(folder: Path, settings: dict[str, str]) -> Counter[str]:
    """Where the model's time goes for a text of 230 tokens. Each operator counts with its best of 30 runs."""
    _, name = run(["-c", _PROFILE, prepare(resolve_model()).graph("int8")], folder, settings)
    events = [each for each in json.loads((folder / name.strip()).read_text()) if each["name"].endswith("kernel_time")]
    best = {each["name"]: each for each in sorted(events, key=lambda each: -each["dur"])}
    total: Counter[str] = Counter()
    for each in best.values():
        total[_KINDS.get(each["args"]["op_name"], "the rest")] += each["dur"] / 1000
    return total


def main(papers: int = 1000) -> None:
    resolve_model()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    kinds, rows = ["int8 products", "attention", "the rest"], []
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        source, hider = folder / "papers.jsonl", folder / "without_vnni.so"
        source.write_text("".join(json.dumps(paper.to_dict()) + "\n" for paper in corpus("icml-2025")[:papers]))
        variants: dict[str, dict[str, str]] = {"as it is": {}}
        if "vnni" in Path("/proc/cpuinfo").read_text():
            subprocess.run(["cc", "-O2", "-shared", "-fPIC", HERE / "without_vnni.c", "-o", hider], check=True)
            variants["AVX2 alone"] = {"LD_PRELOAD": str(hider)}
        for name, settings in variants.items():
            settings |= {"HF_HUB_OFFLINE": "1", "ORT_DISABLE_TELEMETRY": "1", "PYTHONPATH": str(HERE.parent)}
            ours, _ = run(["-m", "explorer", "add", source, "-i", folder / name, "--device", "cpu"], folder, settings)
            plain, _ = run([HERE / "peers" / "with_faiss.py", "add", source], folder, settings)
            spent = milliseconds_by_kind(folder, settings)
            rows.append([name, *(f"{each:.1f}" for each in (ours, plain, plain / ours, *map(spent.get, kinds)))])
    print_table(["CPU", "paper-explorer, s", "Plain script, s", "Ratio", *(f"{kind}, ms" for kind in kinds)], rows)


if __name__ == "__main__":
    typer.run(main)
