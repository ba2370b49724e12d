"""fastembed, which only embeds. Its vectors go in a NumPy file, and it is given no texts to keep or show."""

import numpy as np
from command import WINDOW, run


def embed(texts):
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    name = "Xenova/all-MiniLM-L6-v2"  # the same weights, as an fp32 ONNX graph
    TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), dim=384)
    model = TextEmbedding(name)
    model.model.tokenizer.enable_truncation(WINDOW)
    model.model.tokenizer.enable_padding()  # to the longest text of a batch
    return np.stack(list(model.embed(texts, batch_size=32)))


def add(papers, vectors):
    vectors = embed([paper["text"] for paper in papers]) if vectors is None else vectors
    np.savez("papers.npz", ids=[paper["id"] for paper in papers], vectors=vectors)


def search(text):
    stored = np.load("papers.npz")
    return stored["ids"][np.argsort(-(stored["vectors"] @ embed([text])[0]))[:10]]


def similar(paper_id):
    stored = np.load("papers.npz")
    ids, vectors = stored["ids"], stored["vectors"]
    return ids[np.argsort(-(vectors @ vectors[ids == paper_id][0]))[1:11]]


run(add, search, similar)
