"""Tiny real models, and one child that the tests share, since each new one spends seconds importing torch."""

import json
import string
from itertools import count
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import BertWordPieceTokenizer

from explorer.embedding import child as child_module
from explorer.embedding.model import resolve_model

WIDTH, WINDOW = 32, 24
WORDS = "query passage graph neural network protein folding coral reef language model".split()  # noqa: SIM905
CHARACTERS = string.ascii_lowercase + string.digits + string.punctuation
VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *WORDS, *CHARACTERS, *(f"##{c}" for c in CHARACTERS)]


def bert_weights(seed):
    random = np.random.default_rng(seed)
    tables = {"word": len(VOCABULARY), "position": 64, "token_type": 2}
    weights = {f"embeddings.{name}_embeddings.weight": random.normal(size=(n, WIDTH)) for name, n in tables.items()}
    attention = [f"attention.{part}" for part in ("self.query", "self.key", "self.value", "output.dense")]
    for name in [*attention, "intermediate.dense", "output.dense"]:
        weights[f"encoder.layer.0.{name}.weight"] = random.normal(scale=0.15, size=(WIDTH, WIDTH))
        weights[f"encoder.layer.0.{name}.bias"] = np.zeros(WIDTH)
    for name in ("embeddings", "encoder.layer.0.attention.output", "encoder.layer.0.output"):
        weights |= {f"{name}.LayerNorm.weight": np.ones(WIDTH), f"{name}.LayerNorm.bias": np.zeros(WIDTH)}
    return weights


def modernbert_weights(*, outlier):
    """With `outlier`, the first token alone wakes a neuron that has no effect but to be huge."""
    random = np.random.default_rng(0)
    weights = {"embeddings.tok_embeddings.weight": random.normal(size=(len(VOCABULARY), WIDTH))}
    shapes = {"attn.Wqkv": (3, 1), "attn.Wo": (1, 1), "mlp.Wi": (4, 1), "mlp.Wo": (1, 2)}
    for layer in (0, 1):
        for name, (rows, columns) in shapes.items():
            weights[f"layers.{layer}.{name}.weight"] = random.normal(scale=0.2, size=(rows * WIDTH, columns * WIDTH))
    for name in ("embeddings.norm", "layers.0.mlp_norm", "layers.1.attn_norm", "layers.1.mlp_norm", "final_norm"):
        weights[f"{name}.weight"] = np.ones(WIDTH)
    if outlier:
        weights["embeddings.tok_embeddings.weight"][:, 0] = -2
        weights["embeddings.tok_embeddings.weight"][VOCABULARY.index("[CLS]"), 0] = 20
        weights["layers.0.mlp.Wi.weight"][[0, 2 * WIDTH]] = 10 * np.eye(WIDTH)[0]
        weights["layers.0.mlp.Wo.weight"][:, 0] = 0
    return weights


@pytest.fixture
def make_sliding_model(make_model):
    """Write a two-layer ModernBERT, whose second layer sees four tokens to each side."""

    def make(*, outlier=False):
        config = {
            "model_type": "modernbert",
            "vocab_size": len(VOCABULARY),
            "hidden_size": WIDTH,
            "intermediate_size": 2 * WIDTH,
            "num_hidden_layers": 2,
            "num_attention_heads": 2,
            "local_attention": 8,
            "pad_token_id": 0,
        }
        files = {
            "config.json": config,
            "sentence_bert_config.json": {"max_seq_length": 8192},
            "tokenizer_config.json": {"pad_token": "[PAD]"},
            "tokenizer.json": json.loads(BertWordPieceTokenizer(dict(zip(VOCABULARY, count()))).to_str()),
        }
        return make_model("sliding", weights=modernbert_weights(outlier=outlier), files=files)

    return make


@pytest.fixture
def make_model(tmp_path):
    """Write a one-layer BERT with random weights. `edit` changes them, and `files` replaces settings."""

    def make(name="tiny", *, seed=0, weights=None, edit=None, files=None):
        folder = tmp_path / name
        (folder / "1_Pooling").mkdir(parents=True, exist_ok=True)
        modules = [("", "Transformer"), ("1_Pooling", "Pooling")]
        settings = {
            "modules.json": [
                {"idx": place, "name": str(place), "path": path, "type": f"sentence_transformers.models.{kind}"}
                for place, (path, kind) in enumerate(modules)
            ],
            "config.json": {
                "model_type": "bert",
                "vocab_size": len(VOCABULARY),
                "hidden_size": WIDTH,
                "intermediate_size": WIDTH,
                "num_hidden_layers": 1,
                "num_attention_heads": 2,
                "max_position_embeddings": 64,
            },
            "sentence_bert_config.json": {"max_seq_length": WINDOW},
            "1_Pooling/config.json": {"word_embedding_dimension": WIDTH, "pooling_mode_mean_tokens": True},
        }
        for file, content in (settings | (files or {})).items():
            (folder / file).write_text(json.dumps(content))
        (folder / "vocab.txt").write_text("\n".join(VOCABULARY))
        weights = weights or bert_weights(seed)
        if edit:
            edit(weights)
        save_file({key: value.astype(np.float32) for key, value in weights.items()}, folder / "model.safetensors")
        return folder

    return make


@pytest.fixture(scope="session")
def child():
    with child_module.Child() as process:
        yield process


@pytest.fixture
def cache(tmp_path, monkeypatch):
    """An empty cache of prepared models."""
    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def warm(child, monkeypatch):
    """Send the work of every new child to the shared one."""

    class Borrowed(child_module.Child):
        def call(self, task, **arguments):
            return child.call(task, **arguments)

    monkeypatch.setattr(child_module, "Child", Borrowed)


@pytest.fixture
def reference(child):
    """What sentence-transformers itself gives for some texts."""

    def encode(model, texts, *, query=False):
        return child.vectors("embed", name=model.name, revision=model.revision, device="cpu", texts=texts, query=query)

    return encode


@pytest.fixture(scope="session")
def minilm():
    return resolve_model()


@pytest.fixture(scope="session")
def abstracts():
    """Real abstracts, about half of them longer than MiniLM's window."""
    lines = (Path(__file__).parents[2] / "seeds" / "icml2025.txt").read_text(encoding="utf-8").splitlines()
    return [line for line in lines if len(line) > 400][:8]
