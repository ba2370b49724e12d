"""The FAISS file: exact for small indexes, inverted lists of 8-bit codes for large ones."""

import math
import secrets
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any, cast

import faiss
import numpy as np

from explorer.progress import Progress
from explorer.storage.derived.verifying import are_intact
from explorer.storage.files import replacing
from explorer.storage.sql.database import Database, chunks
from explorer.storage.sql.selection import Selection
from explorer.vectors.arrays import Keys, Scores, Vectors, unit

EXACT_UP_TO = 100_000
TARGET_RECALL = 0.995  # on trial queries, which are easier than a few typed words
_CHUNK = 20_000
_MOST_COPIED = 200_000
_COPIES_KEPT = 4
_untyped: Any = faiss  # for what its type stubs leave out


@dataclass(frozen=True)
class VectorFile:
    """What the database records about the file.

    `probes` is 0 for an exact one. `drift` counts the vectors that changed since its lists were trained.
    """

    name: str
    count: int
    last_key: int
    probes: int
    checksum: int
    drift: int = 0


def build(db: Database, progress: Progress, earlier: VectorFile | None = None) -> VectorFile:
    """Write every stored vector to a new file. An earlier file's lists serve until a quarter of it has changed."""
    keys, stale = db.embedded_keys(), db.stale_keys("vectors")
    if len(keys) <= EXACT_UP_TO:
        index, probes, drift = _exact(db, keys), 0, 0
    elif earlier and earlier.probes and earlier.drift + len(stale) < len(keys) / 4 and is_sound(db.folder, earlier):
        with (db.folder / earlier.name).open("rb") as old:
            index = _untyped.read_index(_untyped.PyCallbackIOReader(old.read))
        index.remove_ids(stale)
        _fill(index, db, stale)
        probes, drift = earlier.probes, earlier.drift + len(stale)
    else:
        (index, probes), drift = _approximate(db, keys, progress), 0
    name = f"vectors-{secrets.token_hex(8)}.faiss"
    # FAISS cannot open non-ASCII paths on Windows, so Python writes and maps the file for it.
    with replacing(db.folder / name) as file:
        faiss.write_index(index, _untyped.PyCallbackIOWriter(file.write))
        file.write(name.encode())  # a truncated file, or another one in its place, does not end like this
    checksum = zlib.crc32(np.memmap(db.folder / name, dtype=np.uint8, mode="r").data)
    return VectorFile(name, len(keys), int(keys.max(initial=0)), probes, checksum, drift)


def open_file(parent: Path, file: VectorFile, *, thorough: bool = False) -> faiss.Index | None:
    """Open a file for searching; None if it is missing or damaged. The result must never be modified."""
    path, note = parent / file.name, parent / "verified-vectors.json"
    intact = are_intact([path], lambda data: zlib.crc32(data.data) == file.checksum, note, thorough=thorough)
    return map_file(path) if intact else None


def is_sound(parent: Path, file: VectorFile) -> bool:
    return open_file(parent, file, thorough=True) is not None


def map_file(path: Path) -> faiss.Index | None:
    try:
        data = np.memmap(path, dtype=np.uint8, mode="r")
        if data[-len(path.name) :].tobytes() != path.name.encode():
            return None
        index: faiss.Index = faiss.read_index(_untyped.ZeroCopyIOReader(faiss.swig_ptr(data), data.size))
    except (OSError, ValueError, RuntimeError, MemoryError):
        return None
    index.referenced_objects = [data]  # type: ignore[attr-defined]  # the index points into this mapping
    return index


class DenseIndex:
    """One state's vectors: the file, less its stale entries, plus the vectors that are newer than it."""

    def __init__(self, db: Database, file: faiss.Index | None, record: VectorFile | None) -> None:
        self._file = file
        self._probes = max(record.probes, 1) if record and file and faiss.try_extract_index_ivf(file) else 0
        stale = db.stale_keys("vectors")
        self._current = Selection.all_but(stale, db.last_key()).mask
        self._newer = _exact(db, db.select_keys("vectors", "1" if file is None else "key IN stale_vectors"))
        self._retired = bool(record and (stale <= record.last_key).any())
        self._copies: dict[Selection, faiss.Index] = {}

    def search(
        self, queries: Vectors, k: int, *, among: Selection | None = None, exact: bool = False
    ) -> tuple[Keys, Scores]:
        """Each query's k nearest papers, best first, padded with key -1.

        From a large file the cosines are rough.
        """
        found = []
        if self._file is None or self._newer.ntotal:  # searching even an empty index takes a millisecond
            found.append(_search(self._newer, queries, k, among.mask if among else None))
        if self._file is not None and self._probes:
            found.append(self._probe(self._file, queries, k, among, exact))
        elif self._file is not None:
            found.append(_search(self._file, queries, k, self._mask(among)))
        keys, cosines = (np.hstack(parts) for parts in zip(*found, strict=True))
        best = np.argsort(-cosines, axis=1, kind="stable")[:, :k]
        return np.take_along_axis(keys, best, axis=1), np.take_along_axis(cosines, best, axis=1)

    def _mask(self, among: Selection | None) -> np.ndarray | None:
        """Which of the file's entries may be returned; None for all."""
        if among is None:
            return self._current if self._retired else None
        return among.mask & self._current if self._retired else among.mask

    def _probe(
        self, file: faiss.Index, queries: Vectors, k: int, among: Selection | None, exact: bool
    ) -> tuple[Keys, Scores]:
        lists = faiss.extract_index_ivf(file).nlist
        share = min(len(among.keys) / file.ntotal, 1) if among else 1
        if among and share <= min(self._probes / lists, _MOST_COPIED / file.ntotal):
            # No more papers pass than an ordinary search compares, so all of them are compared.
            file, mask, wanted = self._copy_of(file, among), None, float(lists)
        else:
            # The nearest papers that pass a filter are farther away, and so are spread over more lists.
            mask, wanted = self._mask(among), self._probes / math.sqrt(share)
        probes = lists if exact else min(lists, math.ceil(wanted))
        keys, cosines = _search(file, queries, k, mask, probes)
        return _search(file, queries, k, mask, lists) if probes < lists and (keys < 0).any() else (keys, cosines)

    def _copy_of(self, file: faiss.Index, among: Selection) -> faiss.Index:
        """An index of just these papers. Scanning it is six times as fast as picking them out of the file each time."""
        if (copy := self._copies.get(among)) is None:
            if len(self._copies) >= _COPIES_KEPT:
                self._copies.clear()
            copy = self._copies[among] = _subset(file, Selection(among.mask & self._current))
        return copy


def _subset(file: Any, chosen: Selection) -> faiss.Index:
    subset = _untyped.IndexIVFScalarQuantizer(file.quantizer, file.d, file.nlist, file.sq.qtype, file.metric_type)
    subset.sq, subset.is_trained = file.sq, True
    subset.referenced_objects = [file]  # which owns the quantizer
    source, target, width = file.invlists, subset.invlists, file.code_size
    for number in range(file.nlist):
        if not (size := source.list_size(number)):
            continue
        keys = faiss.rev_swig_ptr(source.get_ids(number), size)
        if len(rows := chosen.holds(keys).nonzero()[0]):
            codes = faiss.rev_swig_ptr(source.get_codes(number), size * width).reshape(size, width)[rows]
            keys = keys[rows]
            target.add_entries(number, len(rows), faiss.swig_ptr(keys), faiss.swig_ptr(codes))
    subset.ntotal = target.compute_ntotal()
    return cast(faiss.Index, subset)


def _search(
    index: faiss.Index, queries: Vectors, k: int, mask: np.ndarray | None, probes: int = 0
) -> tuple[Keys, Scores]:
    bits = None if mask is None else np.packbits(mask, bitorder="little")
    selector = None if bits is None else faiss.IDSelectorBitmap(len(bits), faiss.swig_ptr(bits))
    # Setting index.nprobe would change an index that other threads are searching.
    params = (
        _untyped.SearchParametersIVF(sel=selector, nprobe=probes) if probes else _untyped.SearchParameters(sel=selector)
    )
    cosines, keys = index.search(np.ascontiguousarray(queries, dtype=np.float32), k, params=params)
    return keys, cosines


def _exact(db: Database, keys: Keys) -> faiss.Index:
    index = faiss.index_factory(db.vectors([]).shape[1] or 1, "IDMap,Flat", faiss.METRIC_INNER_PRODUCT)
    _fill(index, db, keys)
    return index


def _fill(index: faiss.Index, db: Database, keys: Keys) -> None:
    for chunk in chunks(keys, _CHUNK):
        vectors = db.vectors(chunk)
        if (present := vectors.any(axis=1)).any():
            index.add_with_ids(vectors[present], chunk[present])


def _approximate(db: Database, keys: Keys, progress: Progress) -> tuple[faiss.Index, int]:
    task = "Building the vector index"
    progress(task, 0, len(keys))
    random = np.random.default_rng(0)
    lists = int(2 * math.sqrt(len(keys)))
    sample = db.vectors(np.sort(random.choice(keys, min(len(keys), 40 * lists), replace=False)))
    index = _untyped.index_factory(sample.shape[1], f"IVF{lists},SQ8", faiss.METRIC_INNER_PRODUCT)
    index.cp.min_points_per_centroid = 1  # or FAISS prints advice
    index.train(sample)

    # A text query seldom lies on a paper, so recall is measured on harder ones: points halfway between two papers.
    trials = unit(sample[random.integers(len(sample), size=(500, 2))].sum(axis=1))
    truth = faiss.ResultHeap(len(trials), 10, keep_max=True)
    for chunk in chunks(keys, _CHUNK):
        vectors = db.vectors(chunk)
        index.add_with_ids(vectors, chunk)
        cosines, rows = faiss.knn(trials, vectors, 10, metric=faiss.METRIC_INNER_PRODUCT)
        truth.add_result(cosines, chunk[rows])
        progress(task, index.ntotal, len(keys))
    truth.finalize()
    homes = index.quantizer.assign(db.vectors(truth.I.ravel()), 1).reshape(truth.I.shape)
    turns = index.quantizer.assign(trials, lists).argsort(axis=1)
    return index, int(np.quantile(np.take_along_axis(turns, homes, axis=1), TARGET_RECALL)) + 1
