"""txtai. It has no query by id, so it searches for the paper's stored text."""

import numpy as np
from command import MODEL, WINDOW, run
from txtai import Embeddings


def add(papers, vectors):
    index = Embeddings(path=MODEL, maxlength=WINDOW, content=True, gpu=False)
    if vectors is not None:
        ready = dict(zip((paper["text"] for paper in papers), vectors, strict=True))
        index.model.encode = lambda texts, *_: np.stack([ready[text] for text in texts])
    index.index(papers)
    index.save("papers")


def search(text):
    return [hit["id"] for hit in Embeddings().load("papers").search(text, 10)]


def similar(paper_id):
    index = Embeddings().load("papers")
    (paper,) = index.search("select text from txtai where id = :id", parameters={"id": paper_id})
    return [hit["id"] for hit in index.search(paper["text"], 11)[1:]]


run(add, search, similar)
