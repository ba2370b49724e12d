"""Each task's weight for each feature, beside 1 for the cosine."""

from explorer.search.query import Task

WEIGHTS: dict[Task, dict[str, float]] = {
    "text": {"cosine": 1, "rocchio": 0.5, "bm25": 0.7, "all_terms": 0.85, "author": 1.5},
    "examples": {"cosine": 1, "bm25": 0.6, "votes": 0.35},
    "prior": {"cosine": 1, "relative_bm25": 0.71, "title": 0.25, "author": 1.5, "votes": 0.4, "times_cited": 0.08},
    "draft": {"cosine": 1, "summary_cosine": 0.5, "relative_bm25": 0.5, "title": 0.2, "votes": 0.05},
}
