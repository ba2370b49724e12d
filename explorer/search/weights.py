"""Each task's weight for each feature, beside 1 for the cosine. `python -m benchmarks.fit --write` fits them."""

from explorer.search.query import Task

WEIGHTS: dict[Task, dict[str, float]] = {
    "text": {
        "cosine": 1,
        "rocchio": 0.69,
        "neighbours": 0.23,
        "bm25": 0.43,
        "all_in_title": 0.32,
        "coverage": 0.28,
        "all_terms": 0.44,
        "author": 2.78,
    },
    "examples": {
        "cosine": 1,
        "bm25": 0.34,
        "title": 0.07,
        "votes": 0.43,
    },
    "prior": {
        "cosine": 1,
        "neighbours": 0.43,
        "bm25": 0.65,
        "title": 0.27,
        "votes": 0.59,
        "times_cited": 0.18,
        "author": 2.78,
    },
    "draft": {
        "cosine": 1,
        "opening": 0.42,
        "bm25": 0.19,
        "title": 0.18,
    },
    "people": {
        "cosine": 1,
        "bm25": 0.67,
    },
}
