"""How other tools rank a corpus against several papers, and an index of ours to set beside them."""

import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from benchmarks.data import vectors_for
from explorer import Paper, PaperIndex
from explorer.embedding.model import DEFAULT_MODEL
from explorer.vectors.arrays import Scores, Vectors


@contextmanager
def indexed(papers: Sequence[Paper], model: str = DEFAULT_MODEL, precision: str | None = None) -> Iterator[PaperIndex]:
    with tempfile.TemporaryDirectory() as folder, PaperIndex.open(folder, create=True) as index:
        index.add(papers, vectors=vectors_for(papers, model, precision=precision), model=model, precision=precision)
        yield index


def centroid(corpus: Vectors, examples: Vectors) -> Scores:
    return corpus @ examples.mean(axis=0)


class TfidfSvm:
    """arxiv-sanity's method: a linear SVM on TF-IDF of words and word pairs, the examples against all the rest."""

    def __init__(self, corpus: Sequence[Paper]) -> None:
        self._words = TfidfVectorizer(
            stop_words="english", ngram_range=(1, 2), max_features=20_000, min_df=5, max_df=0.1, sublinear_tf=True
        )
        self._corpus = self._words.fit_transform(paper.text for paper in corpus)

    def scores(self, examples: Sequence[Paper], *, own_rows: Sequence[int] = ()) -> Scores:
        """`own_rows` are where the examples stand in the corpus, if they do."""
        others = self._corpus[np.setdiff1d(np.arange(self._corpus.shape[0]), own_rows)]
        rows = sparse.vstack([self._words.transform(paper.text for paper in examples), others])
        svm = LinearSVC(C=0.01, class_weight="balanced", max_iter=10_000, random_state=0)
        return svm.fit(rows, np.arange(rows.shape[0]) < len(examples)).decision_function(self._corpus)


def best_first(papers: Sequence[Paper], scores: Scores, *, without: Sequence[int] = ()) -> list[str]:
    """The papers' ids, in the order of their scores."""
    return [papers[row].id for row in np.argsort(-scores, kind="stable") if row not in without]
