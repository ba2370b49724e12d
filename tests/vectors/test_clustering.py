import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.vectors import neighbours
from explorer.vectors.arrays import unit
from explorer.vectors.clustering import cluster


def blobs(sizes, *, noise=0.15):
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(len(sizes)), sizes)
    return unit(unit(random.normal(size=(len(sizes), 32)))[truth] + random.normal(0, noise, (len(truth), 32))), truth


def test_groups_of_unequal_size_are_found_and_numbered_from_the_largest():
    vectors, truth = blobs([200, 90, 40, 20], noise=0.1)

    assert cluster(vectors, 4).tolist() == truth.tolist()


def test_the_order_of_the_vectors_makes_no_difference():
    vectors, _ = blobs([300], noise=1)
    order = np.random.default_rng(1).permutation(300)

    assert cluster(vectors[order], 7).tolist() == cluster(vectors, 7)[order].tolist()


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.integers(0, 3), max_size=30), st.integers(1, 8))
def test_every_group_asked_for_has_a_member_even_among_copies(rows, count):
    labels = cluster(np.eye(4, dtype=np.float32)[rows], count)

    assert len(labels) == len(rows)
    assert set(labels.tolist()) == set(range(min(count, len(rows))))


def test_the_quick_search_for_neighbours_agrees_with_sorting_everything(monkeypatch):
    vectors, _ = blobs([150] * 40)
    truth = np.argsort(-vectors[::20] @ vectors.T, axis=1)[:, :10]

    exact, _ = neighbours.nearest(vectors[::20], vectors, 10)
    monkeypatch.setattr(neighbours, "EXACT_COMPARISONS", 0)
    quick, cosines = neighbours.nearest(vectors[::20], vectors, 10)

    assert (exact == truth).mean() > 0.999
    assert (quick[:, :, None] == truth[:, None]).any(axis=2).mean() > 0.95
    assert (np.diff(cosines, axis=1) <= 0).all()


def test_four_times_the_papers_take_far_less_than_sixteen_times_the_comparisons(monkeypatch):
    compared, scan = [], neighbours._scan
    monkeypatch.setattr(neighbours, "EXACT_COMPARISONS", 0)
    monkeypatch.setattr(neighbours, "_scan", lambda a, b, k: compared.append(len(a) * len(b)) or scan(a, b, k))

    neighbours.nearest_others(blobs([1500], noise=1)[0], 5)
    few = sum(compared)
    neighbours.nearest_others(blobs([6000], noise=1)[0], 5)

    assert sum(compared) - few < 9 * few
