"""Adding beside the plain script, with this CPU's instructions and with AVX2 alone: python -m benchmarks.adding

Both run as whole processes on one core, and their CPU time is compared. A second table sets the model beside the
processor's int8 peak. It needs x86-64 Linux and a C compiler.
"""

import json
import math
import os
import resource
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import onnx
import typer

from benchmarks.data import corpus
from benchmarks.table import print_table
from explorer.embedding.model import prepare, resolve_model

HERE = Path(__file__).resolve().parent

TOKENS = 230

_PROFILE = f"""
import sys, numpy, onnxruntime
options = onnxruntime.SessionOptions()
options.intra_op_num_threads, options.enable_profiling = 1, True
options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
session = onnxruntime.InferenceSession(sys.argv[1], options)
for _ in range(30):
    session.run(None, dict(ids=numpy.arange(2000, 2000 + {TOKENS})[None]))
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
    """Where the model's time goes for one text. Each operator counts with its best of 30 runs."""
    _, name = run(["-c", _PROFILE, prepare(resolve_model()).graph("int8")], folder, settings)
    events = [each for each in json.loads((folder / name.strip()).read_text()) if each["name"].endswith("kernel_time")]
    best = {each["name"]: each for each in sorted(events, key=lambda each: -each["dur"])}
    total: Counter[str] = Counter()
    for each in best.values():
        total[_KINDS.get(each["args"]["op_name"], "the rest")] += each["dur"] / 1000
    return total


def milliseconds_at_peak(folder: Path, flag: str) -> float:
    """For the same text's int8 products. Each token is multiplied once by each 8-bit weight."""
    subprocess.run(["cc", "-O2", flag, HERE / "int8_peak.c", "-o", folder / "peak"], check=True)
    graph = onnx.load(prepare(resolve_model()).graph("int8"), load_external_data=False).graph
    weights = sum(math.prod(each.dims) for each in graph.initializer if each.data_type == onnx.TensorProto.INT8)
    return TOKENS * weights / float(subprocess.check_output(folder / "peak")) / 1e6


def main(papers: int = 1000) -> None:
    resolve_model()
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    kinds, rows, model_rows = ["int8 products", "attention", "the rest"], [], []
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
            least = milliseconds_at_peak(folder, "-mavx2" if "LD_PRELOAD" in settings else "-march=native")
            rows.append([name, ours, plain, plain / ours])
            shares = least / spent["int8 products"], least / spent.total()
            model_rows.append([name, *map(spent.get, kinds), least, *shares])
    print_table(["CPU", "paper-explorer, s", "Plain script, s", "Times as fast"], rows)
    peak = ["The products at peak, ms", "Products, share of peak", "Whole model, share of peak"]
    print_table(["CPU", *(f"{kind}, ms" for kind in kinds), *peak], model_rows)


if __name__ == "__main__":
    typer.run(main)
