from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest

from explorer.embedding.encoder import Encoder, load_encoder
from explorer.vectors.arrays import unit


def test_a_query_has_the_vector_that_sentence_transformers_gives(minilm, reference):
    texts = ["making a model forget some of its training data", "C++", "图神经网络"]
    expected = reference(minilm, texts, query=True)

    np.testing.assert_allclose(load_encoder(replace(minilm, precision="fp32")).queries(texts), expected, atol=1e-5)
    assert (load_encoder(minilm).queries(texts) * expected).sum(axis=1).min() > 0.98


def test_a_long_query_is_the_length_weighted_mean_of_its_windows(minilm):
    encoder = load_encoder(minilm)
    start, end = "graph " * 254, "coral reef " * 50

    expected = unit(254 * encoder.query(start) + 100 * encoder.query(end))

    np.testing.assert_allclose(encoder.query(start + end), expected, atol=1e-6)


def test_many_queries_have_the_vectors_that_each_has_alone(minilm, abstracts):
    encoder = load_encoder(minilm)
    texts = ["coral reefs", *abstracts[:3], "reward hacking"]

    np.testing.assert_allclose(encoder.queries(texts), [encoder.query(text) for text in texts], atol=1e-5)
    assert encoder.queries([]).shape == (0, 384)


@pytest.mark.parametrize("text", ["", "\x00", "caf\udce9", "[SEP]", "🙂"])
def test_any_text_has_a_unit_vector(minilm, text):
    assert np.linalg.norm(load_encoder(minilm).query(text)) == pytest.approx(1)


def test_a_query_keeps_its_vector_when_the_encoder_changes_to_its_faster_engine(minilm):
    encoder = Encoder(minilm)

    vectors = [encoder.query("unlearning in language models") for _ in range(6)]

    np.testing.assert_allclose(vectors, [vectors[0]] * 6, atol=1e-6)


def test_threads_share_one_encoder(minilm):
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(load_encoder, [minilm] * 4))) == 1
