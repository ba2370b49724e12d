"""llm with llm-sentence-transformers: the calls that its embed-multi and similar commands make."""

import llm
import sqlite_utils
from command import MODEL, run


def collection():
    return llm.Collection("papers", sqlite_utils.Database("papers.db"), model_id=MODEL)


def add(papers, vectors):
    stored = collection()
    if vectors is not None:
        ready = dict(zip((paper["text"] for paper in papers), vectors.tolist(), strict=True))
        stored.model().embed_batch = lambda texts: [ready[text] for text in texts]
    stored.embed_multi(((paper["id"], paper["text"]) for paper in papers), store=True)


def search(text):
    return [entry.id for entry in collection().similar(text, 10)]


def similar(paper_id):
    return [entry.id for entry in collection().similar_by_id(paper_id, 10)]


run(add, search, similar)
