"""Papers with given vectors, for tests in which the model is not the subject."""

import zlib
from dataclasses import replace

import numpy as np

from explorer.ingest import adding
from explorer.ingest.embedding import Embedding
from explorer.ingest.inputs import records_of, subject_of
from explorer.notices import with_notices
from explorer.paper import Record
from explorer.vectors.arrays import unit

DIMENSION = 384


def vector_of(text):
    return unit(np.random.default_rng(zlib.crc32(text.encode())).normal(size=DIMENSION))


def add(index, *papers):
    """Add dicts, each with the vector of its own text, so that none is embedded."""
    return add_as_own(index, papers)


@with_notices
def add_as_own(index, source, vectors=None, **options):
    """Like `index.add`, but the vectors pass for the model's own. By default each is that of its record's text."""
    target = adding.Target(index.path, lambda: index.store, index._progress)
    model = Embedding().model_for(target.model()).identity

    def with_vector(number, record):
        vector = vector_of(record.paper.text) if vectors is None else unit(np.asarray(vectors[number]))
        return replace(record, vector=vector, model=model)

    records = (with_vector(*pair) if isinstance(pair[1], Record) else pair[1] for pair in enumerate(records_of(source)))
    return adding.add(target, records, None, Embedding(), subject=subject_of(source), **options)


def numbered(count, start=0, **fields):
    """Papers p0, p1, ..., each with a word of its own: word0, word1, ..."""
    return [{"id": f"p{n}", "title": f"Study of word{n}", **fields} for n in range(start, start + count)]


def ids(papers_or_hits):
    return [getattr(each, "paper", each).id for each in papers_or_hits]


def nearest_ids(index, vector, k, **filters):
    """A dense search with no model."""
    with index.store.view() as view:
        keys = view.dense.search(vector[None], k, among=view.select(index._filters.resolve(filters)))[0][0]
        return ids(view.db.papers(keys[keys >= 0]))


def matching_ids(index, word, k=1000, **filters):
    """A keyword search with no model."""
    with index.store.view() as view:
        keys, _ = view.keyword.search({word: 1.0}, k, among=view.select(index._filters.resolve(filters)))
        return ids(view.db.papers(keys))
