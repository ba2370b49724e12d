"""Kill the writer with SIGKILL at seeded moments, and see that nothing is lost.

    python -m benchmarks.soak --kills 1000

After each kill the index must open, hold either what it held before or what the command makes, and answer searches. If
the change is in the history, undoing it must give back the start, and redoing it what the kill left. Then finishing the
command must leave the index exactly as an undisturbed run does. A round in which the command ends before the kill is
checked too, but not counted.

Everything runs in forked children, so that a round pays for no imports, and the parent never starts a thread.
"""

import argparse
import logging
import multiprocessing
import random
import shutil
import sqlite3
import sys
import tempfile
import time
import zlib
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from importlib import import_module
from itertools import chain
from pathlib import Path

import numpy as np

from explorer import Paper, PaperIndex
from explorer.ingest import adding
from explorer.ingest.embedding import Embedding
from explorer.ingest.inputs import records_of
from explorer.progress import silent
from explorer.storage.derived import dense
from explorer.storage.sql import schema
from explorer.vectors.arrays import unit

Contents = dict[str, tuple[Paper, bytes]]

_FORK = multiprocessing.get_context("fork")
_PRELOADED = [
    "filelock",
    "numpy.ma",
    "platformdirs",
    "tokenizers",
    "explorer.embedding.runtime",
    "explorer.embedding.local",
]
_PRELOADED += [f"explorer.ingest.{name}" for name in ("checking", "merging", "history")]
_PRELOADED += ["explorer.formats.records.upgrade"]
_AS_FORMAT = {
    1: "UPDATE papers SET details = json_remove(details, '$.references')",
    2: f"""UPDATE records SET checksum = (SELECT {schema.CHECKSUM} FROM papers WHERE key = records.key);
        INSERT INTO changes SELECT number, time, action, subject, finished, last_key,
            json_object('added', added, 'removed', removed), json_object() FROM new.history WHERE action != 'mark';
        INSERT INTO replaced SELECT change, key, mark_after,
            json_array(added, records, details, id, year, venue, mark, title, abstract), vector
            FROM new.saved_papers""",
}


def _papers(numbers: range, **fields: object) -> list[dict[str, object]]:
    return [{"id": f"p{n}", "title": f"Study of word{n}", "references": [f"p{n + 1}"], **fields} for n in numbers]


def _add_with_vectors(index: PaperIndex, papers: list[dict[str, object]]) -> None:
    """The made-up vectors pass for the model's own, so that no time goes into trying them."""
    model, random = Embedding().model_for(None), np.random.default_rng(len(papers))
    pairs = zip(records_of(papers), unit(random.normal(size=(len(papers), 384))), strict=True)
    records = [replace(record, vector=vector, model=model.identity) for record, vector in pairs]
    adding.add(adding.Target(index.path, lambda: index.store, silent), records, None, Embedding())


def _add_in_batches(index: PaperIndex) -> None:
    adding.BATCH_RECORDS = 25
    _add_with_vectors(index, _papers(range(40, 140), abstract="Reefs"))


COMMANDS: dict[str, Callable[[PaperIndex], object]] = {
    "add": lambda index: index.add(_papers(range(60, 130), abstract="Reefs")),
    "add, with vectors": _add_in_batches,
    "remove": lambda index: index.remove([f"p{n}" for n in range(10, 30)]),
    "edit": lambda index: index.edit("p0", abstract="Reefs", note="Read it again."),
    "collect": lambda index: index.collect("Thesis", [f"p{n}" for n in range(10, 30)]),
    "merge": lambda index: index.merge(["p5", "p6", "p0"]),
    "split": lambda index: index.split("p1"),
    "mark": lambda index: index.mark([f"p{n}" for n in range(10, 30)], "seen"),
    "undo": lambda index: index.undo(),
    "redo": lambda index: index.redo(),
    "history --clear": lambda index: index.history(clear=True),
    "reindex": lambda index: index.reindex(),
    "upgrade from format 1": len,  # opening the index does it
    "upgrade from format 2": len,
    "exact vector file": lambda index: index.check(repair=True),
    "approximate vector file": lambda index: index.check(repair=True),
}
_NOT_REPEATABLE = ("remove", "merge", "split", "undo", "redo")


@dataclass(frozen=True)
class Job:
    """A command, the index that it starts from, and what an undisturbed run makes of it and how fast."""

    name: str
    start: Path
    steps: int
    before: Contents
    after: Contents
    seconds: float


def prepare(name: str, scratch: Path) -> Job:
    start = scratch / name
    steps, before = _in_child(_make_start, name, start)
    folder = shutil.copytree(start, scratch / f"{name}, undisturbed")
    process = _started(name, folder)
    began = time.perf_counter()
    process.join()
    seconds = time.perf_counter() - began
    assert process.exitcode == 0
    return Job(name, start, steps, before, _in_child(_contents_at, folder), seconds)


def kill_and_resume(job: Job, moment: float, folder: Path) -> bool:
    """Kill the job at this share of its time. Returns whether it was still running."""
    process = _started(job.name, shutil.copytree(job.start, folder))
    time.sleep(moment * job.seconds)
    process.kill()
    process.join()
    assert process.exitcode in (0, -9)
    _in_child(_verify, job, folder, process.exitcode == 0)
    shutil.rmtree(folder)
    return process.exitcode != 0


def _make_start(name: str, folder: Path) -> tuple[int, Contents]:
    _set_up(name)
    with PaperIndex.open(folder, create=True) as index:
        _add_with_vectors(index, _papers(range(400 if name.startswith(("approximate", "upgrade")) else 70)))
        index.mark(["p0", "p69"], "liked")
        index.merge(["p1", "p2"])
        index.remove(["p3", "p69"])
        if name == "redo":
            _add_with_vectors(index, _papers(range(40, 140), abstract="Reefs"))
            index.undo()
        start = len(index.history()), _contents(index)
    if name.startswith("upgrade"):
        _as_format(int(name[-1]), folder)
        with PaperIndex.open(shutil.copytree(folder, folder.with_suffix(".read"))) as index:
            return len(index.history()), _contents(index)
    if name.endswith("vector file"):
        next(folder.glob("*.faiss")).unlink()
    return start


def _as_format(version: int, folder: Path) -> None:
    """Copy the database into an older format's tables. Each paper gets a volume in `extra`, for the upgrade to move."""
    new = (folder / "papers.sqlite").rename(folder / "new.sqlite")
    with closing(sqlite3.connect(folder / "papers.sqlite", isolation_level=None)) as old:
        old.create_function("crc32", 1, zlib.crc32)
        old.execute("PRAGMA journal_mode = WAL")
        for statement in chain(*schema.MIGRATIONS[:version]):
            old.execute(statement.format(db="main"))
        old.execute("ATTACH ? AS new", [str(new)])
        tables = "SELECT name FROM {}.sqlite_schema WHERE type = 'table' AND sql NOT LIKE 'CREATE VIRTUAL%'"
        for (table,) in old.execute(f"{tables.format('main')} INTERSECT {tables.format('new')}").fetchall():
            old.executescript(f"DELETE FROM main.{table}; INSERT INTO main.{table} SELECT * FROM new.{table}")
        old.execute("UPDATE papers SET details = json_set(details, '$.extra', json_object('volume', '7'))")
        old.executescript(f"{_AS_FORMAT[version]}; PRAGMA user_version = {version}")
    new.unlink()


def _verify(job: Job, folder: Path, acknowledged: bool) -> None:
    _set_up(job.name)
    # Opening and searching mend things, so they are tried on a copy, and the command finds what the kill left.
    with PaperIndex.open(shutil.copytree(folder, folder / "copy")) as index:
        found, steps = _contents(index), len(index.history())
        if acknowledged:
            assert found == job.after
        elif job.name == "add, with vectors":  # each batch is committed on its own
            assert all(held in (job.before.get(name), job.after[name]) for name, held in found.items())
            assert found.keys() >= job.before.keys()
        elif job.name in ("add", "edit", "merge", "split"):  # they store first, and then embed
            assert _without_vectors(found) in (_without_vectors(job.before), _without_vectors(job.after))
            assert all(found[name] == held for name, held in job.before.items() if job.after.get(name) == held)
        else:
            assert found in (job.before, job.after)
        _assert_searchable(index, found)
        if steps > job.steps:
            index.undo()
            assert _contents(index) == job.before
            index.redo()
            assert _without_vectors(_contents(index)) == _without_vectors(found)
    with PaperIndex.open(folder) as index:
        if job.name in _NOT_REPEATABLE and steps != job.steps:
            index.check(repair=True)  # embeds a paper whose text the change has altered
        else:
            COMMANDS[job.name](index)
        assert _contents(index) == job.after
        _assert_searchable(index, job.after)
        assert index.check() == []


def _started(name: str, folder: Path) -> multiprocessing.process.BaseProcess:
    """The command as a process that is about to open the index."""
    ready = _FORK.Event()

    def run() -> None:
        _set_up(name)
        ready.set()
        with PaperIndex.open(folder) as index:
            COMMANDS[name](index)

    process = _FORK.Process(target=run)
    process.start()
    ready.wait()
    return process


def _in_child(function: Callable, *arguments: object):
    with ProcessPoolExecutor(1, mp_context=_FORK) as pool:
        return pool.submit(function, *arguments).result()


def _set_up(name: str) -> None:
    logging.getLogger("explorer").setLevel(logging.ERROR)
    if name.startswith("approximate"):
        dense.EXACT_UP_TO = 100


def _contents(index: PaperIndex) -> Contents:
    return {paper.id: (paper, vector.tobytes()) for paper, vector in zip(index, index.vectors(), strict=True)}


def _contents_at(folder: Path) -> Contents:
    with PaperIndex.open(folder) as index:
        return _contents(index)


def _without_vectors(contents: Contents) -> list[Paper]:
    return [paper for paper, _ in contents.values()]


def _assert_searchable(index: PaperIndex, contents: Contents) -> None:
    with index.store.view() as view:
        keys, vectors = view.db.keys(), view.db.vectors(view.db.keys())
        embedded = vectors.any(axis=1)
        assert np.array_equal(view.dense.search(vectors[embedded], 1, exact=True)[0].ravel(), keys[embedded])
        assert np.array_equal(np.sort(view.keyword.search({"studi": 1}, 10_000)[0]), keys)
        reefs = sum(bool(paper.abstract) for paper in _without_vectors(contents))
        assert len(view.keyword.search({"reef": 1}, 10_000)[0]) == reefs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    for module in _PRELOADED:
        import_module(module)
    moments, kills = random.Random(options.seed), Counter[str]()
    with tempfile.TemporaryDirectory() as scratch:
        jobs = [prepare(name, Path(scratch)) for name in COMMANDS]
        while kills.total() < options.kills:
            job = jobs[kills.total() % len(jobs)]
            print(f"Kill {kills.total() + 1}: {job.name}", file=sys.stderr)
            # A quiet moment can make the command quicker than it was when it was timed.
            moment = moments.random()
            while not kill_and_resume(job, moment, Path(scratch, "killed")):
                moment *= moments.random()
            kills[job.name] += 1
    print("| Command | Kills, all survived |\n|---|--:|")
    print(*(f"| {name} | {count} |" for name, count in kills.items()), sep="\n")


if __name__ == "__main__":
    main()
