import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from explorer.vectors.arrays import unit
from explorer.vectors.cosines import affinity, nearest_examples


def drawn(count, seed):
    return unit(np.random.default_rng(seed).normal(size=(count, 8)).astype(np.float32))


@given(st.integers(0, 700), st.sampled_from([1, 2, 3, 4, 2000]))
def test_blocks_give_what_the_whole_matrix_does(papers, examples):
    vectors, others = drawn(papers, 0), drawn(examples, 1)
    whole = vectors @ others.T

    assert affinity(vectors, others) == pytest.approx(np.sort(whole)[:, -3:].mean(axis=1), abs=1e-5)
    rows, cosines = nearest_examples(vectors, others)
    assert cosines == pytest.approx(whole.max(axis=1), abs=1e-5)
    assert cosines == pytest.approx(whole[np.arange(papers), rows], abs=1e-5)


def test_memory_does_not_grow_with_papers_times_examples():
    vectors, examples = drawn(6000, 0), drawn(3000, 1)

    tracemalloc.start()
    affinity(vectors, examples), nearest_examples(vectors, examples)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()

    assert peak < 6000 * 3000 * 4 / 3
