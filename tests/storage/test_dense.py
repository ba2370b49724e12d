"""The approximate index, on few enough papers to compare with a scan."""

import faiss
import numpy as np
import pytest

from explorer.storage.derived import dense
from explorer.vectors.arrays import unit
from tests.storage.made_up import DIMENSION, add, ids, nearest_ids, numbered, vector_of

COUNT = 1500


def clustered(count, seed):
    centres = np.random.default_rng(0).normal(size=(30, DIMENSION))
    random = np.random.default_rng(seed)
    return unit(centres[random.integers(30, size=count)] + 0.7 * random.normal(size=(count, DIMENSION)))


@pytest.fixture
def large(index, monkeypatch):
    monkeypatch.setattr(dense, "EXACT_UP_TO", 1000)
    papers = [paper | {"year": 2000 if n % 300 == 0 else 2020 + n % 2} for n, paper in enumerate(numbered(COUNT))]
    index.add(papers, vectors=clustered(COUNT, 1))
    return index


def probes(index):
    return index.store.db.setting("vectors")["probes"]


def test_a_large_index_probes_some_lists_and_keeps_its_recall(large):
    queries, keys = clustered(100, 2), large.store.db.keys()
    truth = keys[np.argsort(-queries @ large.vectors().T)[:, :10]]

    with large.store.view() as view:
        found, _ = view.dense.search(queries, 30)

    file = dense.map_file(next(large.path.glob("*.faiss")))
    assert 0 < probes(large) < faiss.extract_index_ivf(file).nlist / 2
    assert np.mean([np.isin(best, row) for best, row in zip(truth, found, strict=True)]) >= 0.98


def test_filters_stay_complete_and_exact_scans_everything(large):
    query = clustered(1, 2)[0]

    assert sorted(nearest_ids(large, query, 10, year=2000)) == sorted(f"p{n}" for n in range(0, COUNT, 300))
    assert len(nearest_ids(large, query, 700, year=2021)) == 700
    assert len(nearest_ids(large, query, 5000)) == COUNT
    best = np.argsort(-large.vectors() @ large.vectors()[7])[1:301]
    assert set(ids(large.similar("p7", 300, mode="dense", exact=True))) == {f"p{n}" for n in best}


def test_a_narrow_filter_finds_its_true_nearest_papers_however_far_they_are(large):
    chosen = np.arange(0, COUNT, 100)
    vectors, query = large.vectors(), clustered(1, 2)[0]
    best = [f"p{n}" for n in chosen[np.argsort(-vectors[chosen] @ query)]]
    large.remove(best[0])

    assert nearest_ids(large, query, 3, among=best) == nearest_ids(large, query, 3, among=best) == best[1:4]
    assert nearest_ids(large, query, 3, year=1900) == []


def test_the_kind_of_file_follows_the_size(large):
    large.remove([f"p{n}" for n in range(500)])

    assert probes(large) == 0


def test_changes_are_seen_before_and_after_the_file_is_rewritten_without_training(large, monkeypatch):
    monkeypatch.delattr(dense, "_approximate")
    first, gone = set(large.path.glob("*.faiss")), large.vectors()[0]
    large.remove("p0")
    add(large, *numbered(1, 1, abstract="Reefs."))

    def assert_current():
        assert nearest_ids(large, vector_of("Study of word1 Reefs."), 1) == ["p1"]
        assert sorted(nearest_ids(large, gone, 5000)) == sorted(ids(large))

    assert set(large.path.glob("*.faiss")) == first
    assert_current()
    add(large, *numbered(100, COUNT))
    assert set(large.path.glob("*.faiss")).isdisjoint(first)
    assert_current()
