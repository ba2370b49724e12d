"""A million papers: building, querying and changing such an index, and how many papers a second the writer takes.

    python -m benchmarks.scale build FOLDER --papers 1000000
    python -m benchmarks.scale query FOLDER
    python -m benchmarks.scale cold FOLDER --small CONFERENCE_INDEX
    python -m benchmarks.scale recall
    python -m benchmarks.scale writer

Large indexes hold synthetic papers (see blended.py). `recall` and `writer` use real ones only.
"""

import argparse
import logging
import os
import resource
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any
from unittest import mock

import faiss
import numpy as np

from benchmarks.blended import blend, real_papers
from benchmarks.data import SHARED, corpus, eval_corpus, vectors_for
from benchmarks.table import print_table
from explorer import PaperIndex
from explorer.embedding.bulk import embed_batches
from explorer.embedding.encoder import load_encoder
from explorer.embedding.model import resolve_model
from explorer.ingest import embedding
from explorer.search.hits import Hits
from explorer.storage.derived import dense
from explorer.storage.sql.database import chunks
from explorer.vectors.arrays import Keys, Vectors

FILTERS: list[dict[str, Any]] = [
    {},
    {"year": "2011-2025"},
    {"year": 2017},
    {"venue": "ICML", "year": 2017},
    {"published": "2017-03..2017-04"},
    {"author": "Yoshua Bengio"},
    {"collection": "review"},
    {"with_": "diffusion model"},
    {"without": "reinforcement learning"},
    {"cites": "synthetic-3"},
    {"cited_by": "synthetic-3"},
    {"unseen": True},
]
CLOCKS = {"wall": time.perf_counter, "cpu": time.process_time}


def build(folder: Path, papers: int, real: str) -> None:
    """Making the synthetic text and cleaning it count as part of the build."""
    blended = blend(*real_papers(real), papers)
    start, cpu = time.perf_counter(), time.process_time()
    with PaperIndex.open(folder, create=True) as index:
        index.add(blended.papers(), vectors=blended.vectors)
        with index.store.db.transaction():  # blended vectors are not the model's own, but stand in for them
            index.store.db.rows("DELETE FROM foreign_vectors")
        count = len(index)
    seconds = f"{time.perf_counter() - start:.0f} s", f"{time.process_time() - cpu:.0f} s"
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    size = sum(path.stat().st_size for path in folder.rglob("*")) / 2**30
    print_table(
        ("Synthetic papers", "Blended from", "Wall time", "CPU time", "Peak memory, input included", "On disk"),
        [(f"{count:,}", f"{len(blended.real):,}", *seconds, f"{peak:.2f} GB", f"{size:.2f} GB")],
    )


def cold(folder: Path, small: Path, runs: int) -> None:
    """Commands as new processes, on the large index and on a small one."""
    with tempfile.TemporaryDirectory() as scratch:
        _new_processes([shutil.copytree(small, Path(scratch, "small")), folder], _titles(runs))


def _new_processes(folders: list[Path], titles: list[str]) -> None:
    commands = {
        "Text query": lambda title: (["search", title], None),
        "Adding one paper": lambda title: (["add", "-"], f'{{"id": "one-more", "title": "Again, {title[:9]} works"}}'),
        "Removing it": lambda title: (["remove", "one-more"], None),
    }
    found: dict[tuple[str, Path], list[tuple[float, float]]] = {}
    for title in titles:
        for folder in folders:
            for name, command in commands.items():
                found.setdefault((name, folder), []).append(_run(folder, *command(title)))
    rows = []
    for name in commands:
        few, many = (median(seconds for seconds, _ in found[name, folder]) for folder in folders)
        peak = max(peak for _, peak in found[name, folders[1]])
        rows.append((name, f"{few:.2f} s", f"{many:.2f} s", f"{many / few:.2f}", f"{peak:.0f} MB"))
    sizes = (f"{len(PaperIndex.open(folder)):,} papers" for folder in folders)
    print_table(("New process, median", *sizes, "Ratio", "Peak memory, large"), rows)


def _run(folder: Path, arguments: list[str], stdin: str | None) -> tuple[float, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "explorer", *arguments, "--index", str(folder)]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        process.stdin.write((stdin or "").encode())
        process.stdin.close()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def query(folder: Path, queries: int, clock: str) -> None:
    """Warm queries. Each includes embedding the text and making the hits; the exact scan includes neither.

    On a busy machine, use --clock cpu with OMP_NUM_THREADS=1. That adds up work which would run side by side.
    """
    titles, times = _titles(queries), partial(_times, clock=CLOCKS[clock])
    _read_into_memory(folder)
    with PaperIndex.open(folder) as index:
        vectors, flat = load_encoder(index.store.model).queries(titles), _flat(index)
        scan = median(times(partial(flat.search, k=10), vectors[:20, None]))
        keys, cosines = faiss.vector_to_array(flat.id_map), vectors @ flat.index.reconstruct_n().T
        del flat
        index.search(titles[0])

        def speed(seconds: float) -> tuple[str, str]:
            return f"{1000 * seconds:.1f} ms", f"{scan / seconds:.1f}"

        rows = []
        for filters in FILTERS:
            start = CLOCKS[clock]()
            passing = index._filters.keys(filters)
            first_use = f"{1000 * (CLOCKS[clock]() - start):,.0f} ms" if filters else ""
            search, passes = partial(index.search, **filters), np.flatnonzero(np.isin(keys, passing))
            truth = [keys[passes[np.argpartition(-row[passes], 9)[:10]]] for row in cosines]
            dense_recall = _recall(index, vectors, truth, filters)
            hybrid_recall = np.mean([_overlap(search(text), search(text, exact=True)) for text in titles[::5]])
            name = ", ".join(f"`{name}={value!r}`" for name, value in filters.items()) or "No filter"
            p95 = np.percentile(times(search, titles), 95)
            rows.append((name, f"{len(passing):,}", *speed(p95), dense_recall, float(hybrid_recall), first_use))
        print(f"An exact FAISS scan of {len(keys):,} vectors takes {1000 * scan:.1f} ms of {clock} time (median).\n")
        columns = "Pass", "p95", "Times as fast as the scan", "Recall@10, dense", "Recall@10, hybrid", "First use adds"
        print_table((f"{len(titles)} hybrid queries", *columns), rows)

        ids = [f"synthetic-{number}" for number in range(1000, 1000 + queries // 4)]
        calls = {
            "Dense, vector search alone": (lambda vector: _nearest(index, vector, {}), vectors),
            "Dense": (partial(index.search, mode="dense"), titles),
            "Hybrid": (index.search, titles),
            "Hybrid with votes (`prior=True`)": (partial(index.search, prior=True), titles),
            "Dense, by id": (partial(index.similar, mode="dense"), ids),
            "`similar`": (index.similar, ids),
        }
        medians = {name: median(times(*call)) for name, call in calls.items()}
        rows = [(name, *speed(seconds), f"{seconds / medians['Hybrid']:.2f}") for name, seconds in medians.items()]
        print_table(("No filter", "Median", "Times as fast as the scan", "Multiple of a hybrid query's time"), rows)
        found = np.mean([_overlap(index.similar(each), index.similar(each, exact=True)) for each in ids])
        print(f"Recall@10 of `similar` is {found:.3f}.")


def recall(queries: int, real: str) -> None:
    """The approximate index, forced on the real papers, against an exact scan."""
    papers, vectors = real_papers(real)
    picked = np.random.default_rng(0).choice(len(papers), queries, replace=False)
    held_out = np.isin(np.arange(len(papers)), picked)
    with (
        tempfile.TemporaryDirectory() as scratch,
        mock.patch.object(dense, "EXACT_UP_TO", 0),
        PaperIndex.open(Path(scratch), create=True) as index,
    ):
        index.add([paper for paper, out in zip(papers, held_out, strict=True) if not out], vectors=vectors[~held_out])
        encode, flat = load_encoder(index.store.model).queries, _flat(index)
        kinds = {
            "Papers that are not in the index": vectors[picked],
            "Their titles": encode([papers[row].label for row in picked]),
            "Titles from another field (SciFact)": encode([paper.label for paper in eval_corpus("scifact")[:queries]]),
        }
        rows = [(name, f"{_recall(index, each, flat.search(each, 10)[1], {}):.3f}") for name, each in kinds.items()]
        probes = index.store.db.setting("vectors")["probes"]
        print_table((f"{queries} queries on {len(index):,} real papers, {probes} lists probed", "Recall@10"), rows)


def writer(name: str, sample: int) -> None:
    """Both phases of `add` on a real file, with the model replaced by its known answers; then the model alone."""
    papers = corpus(name)
    known, phases = dict(zip((paper.text for paper in papers), vectors_for(papers), strict=True)), []
    spare = next(iter(known.values()))

    def answers(_model: object, batches: Iterable[Any], **_: object) -> Iterable[Any]:
        note_time()
        yield from ((tag, np.stack([known.get(text, spare) for text in texts])) for tag, texts in batches)

    def note_time() -> None:
        phases.append((time.perf_counter(), time.process_time()))

    model = resolve_model()
    with tempfile.TemporaryDirectory() as scratch, mock.patch.object(embedding, "embed_batches", answers):
        note_time()
        PaperIndex.open(Path(scratch), create=True).add(SHARED / "corpora" / f"{name}.jsonl.gz")
    note_time()
    list(embed_batches(model, [(0, list(known)[:sample])], total=sample, device="cpu"))
    note_time()
    each = np.diff(phases, axis=0) / [[len(papers)], [len(papers)], [sample]]
    rows = [
        (work, f"{1 / wall:,.0f}", f"{1 / cpu:,.0f}", f"{wall / each[2, 0]:.3f}")
        for work, (wall, cpu) in zip(("Reading and storing", "Committing vectors", "Embedding"), each, strict=True)
    ]
    print_table(
        (f"{len(papers):,} real papers", "Papers a second", "A CPU second", "Time, as a share of embedding"), rows
    )


def _flat(index: PaperIndex) -> faiss.Index:
    flat = faiss.index_factory(index.store.model.dimension, "IDMap,Flat", faiss.METRIC_INNER_PRODUCT)
    for keys in chunks(index.store.db.keys(), 50_000):
        flat.add_with_ids(index.store.db.vectors(keys), keys)
    return flat


def _read_into_memory(folder: Path) -> None:
    """So that no query waits for the disk, as the exact scan never does."""
    for path in filter(Path.is_file, folder.rglob("*")):
        with path.open("rb") as file:
            while file.read(2**24):
                pass


def _titles(count: int) -> list[str]:
    return [paper.title for paper in corpus("neurips-2025")[::17][:count]]


def _nearest(index: PaperIndex, vector: Vectors, filters: dict[str, Any]) -> Keys:
    """As a dense search does it: rough candidates, then their true cosines."""
    with index.store.view() as view:
        keys = view.dense.search(vector[None], 40, among=view.select(index._filters.resolve(filters)))[0][0]
        keys = keys[keys >= 0]
        return keys[np.argsort(-(view.db.vectors(keys) @ vector))[:10]]


def _recall(index: PaperIndex, vectors: Vectors, truth: Iterable[Keys], filters: dict[str, Any]) -> float:
    found = (_nearest(index, vector, filters) for vector in vectors)
    return float(np.mean([np.isin(best, keys) for best, keys in zip(truth, found, strict=True)]))


def _overlap(hits: Hits, truth: Hits) -> float:
    return len({hit.paper.id for hit in hits} & {hit.paper.id for hit in truth}) / len(truth)


def _times(call: Callable[[Any], object], inputs: Sequence[Any], clock: Callable[[], float]) -> list[float]:
    call(inputs[-1])
    readings = [clock()]
    for each in inputs:
        call(each)
        readings.append(clock())
    return np.diff(readings).tolist()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    options: dict[Callable[..., None], dict[str, Any]] = {
        build: {"folder": Path, "--papers": 1_000_000, "--real": "icml-2025,iclr-*"},
        query: {"folder": Path, "--queries": 200, "--clock": "wall"},
        cold: {"folder": Path, "--small": Path, "--runs": 7},
        recall: {"--queries": 500, "--real": "*"},
        writer: {"--name": "iclr-2025", "--sample": 1000},
    }
    commands = parser.add_subparsers(required=True)
    for run, flags in options.items():
        command = commands.add_parser(run.__name__, description=run.__doc__)
        command.set_defaults(run=run)
        for flag, default in flags.items():
            if default is Path:
                command.add_argument(flag, type=Path, **({"required": True} if flag.startswith("-") else {}))
            else:
                command.add_argument(flag, type=type(default), default=default)
    logging.getLogger("explorer").setLevel(logging.ERROR)
    arguments = vars(parser.parse_args())
    arguments.pop("run")(**arguments)


if __name__ == "__main__":
    main()
