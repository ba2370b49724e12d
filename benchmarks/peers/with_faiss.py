"""The plain script: sentence-transformers and FAISS, as their own examples use them."""

import json
from pathlib import Path

import faiss
from command import MODEL, run


def embed(texts):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(MODEL, device="cpu").encode(texts, normalize_embeddings=True)


def add(papers, vectors):
    vectors = embed([paper["text"] for paper in papers]) if vectors is None else vectors
    index = faiss.IndexFlatIP(vectors.shape[1])
    index.add(vectors)
    faiss.write_index(index, "papers.faiss")
    Path("papers.json").write_text(json.dumps(papers))


def search(text):
    index, papers = faiss.read_index("papers.faiss"), json.loads(Path("papers.json").read_text())
    return [papers[row]["id"] for row in index.search(embed([text]), 10)[1][0]]


def similar(paper_id):
    index, papers = faiss.read_index("papers.faiss"), json.loads(Path("papers.json").read_text())
    vector = index.reconstruct([paper["id"] for paper in papers].index(paper_id))
    return [papers[row]["id"] for row in index.search(vector[None], 11)[1][0][1:]]


run(add, search, similar)
