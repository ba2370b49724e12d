"""Each task's weight for each feature, beside 1 for the cosine. `python -m benchmarks.fit --write` fits them."""

from explorer.search.query import Task

WEIGHTS: dict[Task, dict[str, float]] = {
    "text": {
        "cosine": 1,
        "rocchio": 0.65,
        "neighbours": 0.26,
        "bm25": 0.31,
        "all_in_title": 0.33,
        "word_pairs": 0.12,
        "coverage": 0.35,
        "all_terms": 0.39,
        "author": 2.76,
    },
    "examples": {
        "cosine": 1,
        "bm25": 0.26,
        "title": 0.08,
        "votes": 0.39,
    },
    "prior": {
        "cosine": 1,
        "neighbours": 0.56,
        "bm25": 0.57,
        "title": 0.28,
        "author": 2.2,
        "votes": 0.67,
        "times_cited": 0.08,
    },
    "draft": {
        "cosine": 1,
        "opening": 0.41,
        "bm25": 0.18,
        "title": 0.18,
    },
}
