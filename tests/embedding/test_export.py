import json
from dataclasses import replace

import numpy as np
import psutil
import pytest

from explorer.embedding.bulk import embed_batches
from explorer.embedding.encoder import load_encoder
from explorer.embedding.model import prepare, resolve_model
from explorer.errors import ModelUnavailable

pytestmark = pytest.mark.usefixtures("cache", "warm")

TEXTS = ["graph neural network", "coral reef", "protein folding " * 30]


def papers(model, texts):
    ((_, vectors),) = embed_batches(model, [(None, texts)], total=len(texts), device="cpu")
    return vectors


def test_a_folder_s_graph_gives_the_vectors_of_sentence_transformers(make_model, reference):
    model = resolve_model(str(make_model("modèle 图")), precision="fp32")

    assert set(prepare(model).graphs) == {"fp32", "int8"}
    np.testing.assert_allclose(papers(model, TEXTS), reference(model, TEXTS), atol=1e-5)


def test_a_model_that_int8_distorts_uses_fp32(make_model, reference):
    def add_an_outlier(weights):
        """One huge activation leaves too few of the 256 levels for the others."""
        weights["embeddings.LayerNorm.bias"][0] = 300
        for part in ("query", "key", "value"):
            weights[f"encoder.layer.0.attention.self.{part}.weight"][:, 0] = 0
        weights["encoder.layer.0.attention.output.dense.bias"][0] = -300

    model = resolve_model(str(make_model(edit=add_an_outlier)))

    assert model.precision == "fp32"
    with pytest.raises(ModelUnavailable, match="the precision fp32"):
        resolve_model(model.name, precision="int8")
    np.testing.assert_allclose(papers(replace(model, precision="int8"), TEXTS), reference(model, TEXTS), atol=1e-4)


def test_a_model_that_gives_one_token_huge_activations_keeps_int8(make_sliding_model, reference):
    model = resolve_model(str(make_sliding_model(outlier=True)))

    assert model.precision == "int8"
    assert (papers(model, TEXTS[2:]) * reference(model, TEXTS[2:])).sum() > 0.995


def test_a_model_with_a_sliding_window_has_a_graph_that_is_right_at_every_length(make_sliding_model, reference):
    model = resolve_model(str(make_sliding_model()), precision="fp32")
    texts = ["graph", *TEXTS, "graph " * 600 + "coral reef " * 600]

    assert set(prepare(model).graphs) == {"fp32", "int8"}
    assert prepare(model).window == 512
    np.testing.assert_allclose(papers(model, texts), reference(model, texts), atol=1e-5)


@pytest.mark.parametrize("had_graphs", [True, False])
def test_an_older_exporter_s_graphs_are_kept_and_its_failures_tried_again(make_model, caplog, had_graphs):
    model = resolve_model(str(make_model()))
    path = prepare(model).folder / "manifest.json"
    manifest = json.loads(path.read_text())
    path.write_text(
        json.dumps({"sizes": manifest["sizes"], "model": manifest["model"] | ({} if had_graphs else {"graphs": {}})})
    )
    caplog.clear()

    assert prepare(model).graphs
    assert ("Preparing" in caplog.text) != had_graphs


def test_e5_models_get_their_prefixes(make_model, reference):
    e5, twin = (resolve_model(str(make_model(name)), precision="fp32") for name in ("e5-small-v2", "twin"))

    np.testing.assert_allclose(papers(e5, ["coral reef"]), reference(twin, ["passage: coral reef"]), atol=1e-5)
    np.testing.assert_allclose(load_encoder(e5).queries(["coral"]), reference(twin, ["query: coral"]), atol=1e-5)


def test_a_model_whose_graph_would_be_wrong_keeps_working_through_the_child(make_model, reference, caplog):
    files = {
        "config_sentence_transformers.json": {"prompts": {"query": "query: ", "document": "passage: "}},
        "1_Pooling/config.json": {"word_embedding_dimension": 32, "include_prompt": False},
    }
    model = resolve_model(str(make_model(files=files)))
    encoder = load_encoder(model)

    assert not prepare(model).graphs
    assert "no fast form" in caplog.text
    np.testing.assert_allclose(papers(model, TEXTS), reference(model, TEXTS), atol=1e-5)
    np.testing.assert_allclose(encoder.queries(TEXTS[:2]), reference(model, TEXTS[:2], query=True), atol=1e-5)
    assert encoder.query(TEXTS[2]) @ encoder.query(TEXTS[2] + TEXTS[1] * 30) < 0.99


def test_damaged_weights_give_a_short_message(make_model):
    folder = make_model()
    (folder / "model.safetensors").write_bytes(b"cut short")

    with pytest.raises(ModelUnavailable, match="another model") as failure:
        resolve_model(str(folder))
    assert len(str(failure.value).splitlines()) == 2


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="needs limits on another process")
def test_a_disk_that_fills_is_reported_and_not_remembered_as_a_slow_model(make_model, child):
    folder = str(make_model())
    resolve_model(str(make_model("other")))
    process = psutil.Process(child._process.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    process.rlimit(psutil.RLIMIT_FSIZE, (20_000, usual[1]))
    try:
        with pytest.raises(ModelUnavailable, match="Make room"):
            resolve_model(folder)
    finally:
        process.rlimit(psutil.RLIMIT_FSIZE, usual)

    assert prepare(resolve_model(folder)).graphs
