"""Made-up papers on a few subjects, with vectors that lie in one cloud a subject."""

import hashlib

import numpy as np

from explorer.paper import Paper
from explorer.vectors.arrays import unit


def direction(text):
    return unit(np.random.default_rng(list(hashlib.sha256(text.encode()).digest())).normal(size=384))


def add_about(index, subject, count, *, first=0, **fields):
    """Add papers with the ids `coral-0`, `coral-1`, … for the subject "Coral Bleaching"."""
    word, numbers = subject.split()[0].lower(), range(first, first + count)
    papers = [Paper(id=f"{word}-{n}", title=f"{subject}, {n}", **fields) for n in numbers]
    report = index.add(papers, vectors=unit([direction(subject) + 0.8 * direction(paper.id) for paper in papers]))
    assert report.added == count


def add_three_subjects(index):
    add_about(index, "Coral Bleaching", 30, venue="Reefs", year=2024)
    add_about(index, "Dark Matter", 10, venue="Reefs", year=2024)
    add_about(index, "Dark Matter", 10, first=10, venue="Skies", year=2025)
    add_about(index, "Gut Microbiome", 10, venue="Skies", year=2025)
    return index


def subjects_of(ids):
    return {paper_id.split("-")[0] for paper_id in ids}
