"""Each task's weight for each feature, beside 1 for the cosine. `python -m benchmarks.fit --write` fits them."""

from explorer.search.query import Task

WEIGHTS: dict[Task, dict[str, float]] = {
    "text": {
        "cosine": 1,
        "rocchio": 0.71,
        "neighbours": 0.25,
        "bm25": 0.32,
        "all_in_title": 0.32,
        "coverage": 0.38,
        "all_terms": 0.39,
        "author": 2.72,
    },
    "examples": {
        "cosine": 1,
        "bm25": 0.26,
        "title": 0.08,
        "votes": 0.39,
    },
    "prior": {
        "cosine": 1,
        "neighbours": 0.22,
        "bm25": 0.65,
        "title": 0.28,
        "votes": 0.62,
        "times_cited": 0.18,
        "author": 2.72,
    },
    "draft": {
        "cosine": 1,
        "opening": 0.41,
        "bm25": 0.18,
        "title": 0.18,
    },
    "people": {
        "cosine": 1,
        "bm25": 0.64,
    },
}
