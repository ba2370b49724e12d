import itertools
import threading
from dataclasses import replace

import numpy as np
import pytest

from explorer.embedding import local
from explorer.embedding.bulk import check_target, embed_batches
from explorer.embedding.devices import find_gpus
from explorer.embedding.engines import TorchEngine
from explorer.embedding.model import prepare, resolve_model
from explorer.errors import InvalidArgument, ModelUnavailable

TEXTS = ["graph neural network", "coral", "protein folding " * 30]


def embed(model, *batches, total=1000, device="cpu"):
    found = dict(embed_batches(model, enumerate(batches), total=total, device=device))
    return np.vstack([found[tag] for tag in range(len(batches))])


def test_papers_have_the_vectors_that_sentence_transformers_gives(minilm, abstracts, reference):
    expected = reference(minilm, abstracts)

    np.testing.assert_allclose(embed(replace(minilm, precision="fp32"), abstracts), expected, atol=1e-5)
    assert (embed(minilm, abstracts) * expected).sum(axis=1).min() > 0.985


def test_a_vector_does_not_depend_on_its_batch_mates(minilm, abstracts):
    texts = ["short", *abstracts[:3]]

    np.testing.assert_array_equal(embed(minilm, texts), embed(minilm, texts[:1], [], texts[1:2], texts[2:]))


def test_batches_are_read_on_the_calling_thread_and_only_a_few_ahead(minilm):
    readers = []

    def endless():
        for tag in itertools.count():
            readers.append(threading.current_thread())
            yield tag, ["coral reefs"]

    results = embed_batches(minilm, endless(), total=10**6, device="cpu")
    list(itertools.islice(results, 3))
    results.close()

    assert set(readers) == {threading.current_thread()}
    assert len(readers) < 20


def test_an_interrupt_leaves_no_thread_behind(minilm, abstracts):
    def interrupted():
        yield 0, abstracts * 500
        raise KeyboardInterrupt

    before = set(threading.enumerate())
    with pytest.raises(KeyboardInterrupt):
        list(embed_batches(minilm, interrupted(), total=4000, device="cpu"))

    assert set(threading.enumerate()) <= before


def test_an_unknown_or_absent_device_is_refused(minilm):
    check_target(minilm, device="cpu")
    with pytest.raises(InvalidArgument, match="Choose auto, cpu"):
        check_target(minilm, device="gpu")
    with pytest.raises(ModelUnavailable, match="the device cpu"):
        check_target(minilm, device="cuda:99")


def test_a_gpu_is_tried_only_for_a_large_job_and_its_failure_costs_nothing(
    cache, warm, make_model, monkeypatch, caplog
):
    model = resolve_model(str(make_model()))
    expected = embed(model, TEXTS)
    monkeypatch.setattr(local, "find_gpus", lambda: ["cuda:99"])

    np.testing.assert_array_equal(embed(model, TEXTS, total=3, device="auto"), expected)
    assert "GPU" not in caplog.text
    np.testing.assert_array_equal(embed(model, TEXTS, total=10**9, device="auto"), expected)
    assert "the GPU failed" in caplog.text


def test_the_padded_batches_that_a_gpu_gets_give_the_same_vectors(cache, warm, make_model, reference):
    model = resolve_model(str(make_model("e5-small")))

    np.testing.assert_allclose(
        TorchEngine(model, prepare(model)).embed(TEXTS * 2), reference(model, TEXTS * 2), atol=1e-5
    )


@pytest.mark.skipif(not find_gpus(), reason="needs a GPU")
def test_a_gpu_gives_the_vectors_that_the_cpu_gives(cache, warm, make_model):
    model = resolve_model(str(make_model()), precision="fp32")

    np.testing.assert_allclose(embed(model, TEXTS, device=find_gpus()[0]), embed(model, TEXTS), atol=1e-4)
