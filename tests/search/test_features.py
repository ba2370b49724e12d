"""What each feature rewards, read from `why.features`."""

import itertools
import re
from pathlib import Path

import pytest

from explorer import Paper
from explorer.search.features import FEATURES
from explorer.search.weights import WEIGHTS


def feature(hits, name):
    return {hit.paper.id: hit.why.features[name] for hit in hits}


def test_the_docs_show_the_weights_in_use():
    page = (Path(__file__).parents[2] / "docs" / "ranking.md").read_text("utf-8")
    rows = [
        re.split(r" ?\| ?", line)[1:-1] for line in page.splitlines() if line.split("`")[1:2] in [[n] for n in FEATURES]
    ]
    rows = [row for row in rows if len(row) == 3 + len(WEIGHTS)]

    assert {row[0].strip("`"): row[1] for row in rows} == {name: each.part for name, each in FEATURES.items()}
    for column, weights in enumerate(WEIGHTS.values(), 3):
        assert {row[0].strip("`"): float(row[column]) for row in rows if row[column]} == weights


def test_a_draft_prefers_the_paper_whose_whole_title_it_mentions(index):
    rest = "seen over many nights from several mountain observatories"
    twins = {"named": ("Pulsar timing", rest), "longer": ("Pulsar timing seen over many nights", rest[22:])}
    index.add(Paper(name, *text, doi=f"10.1000/{name}") for name, text in twins.items())

    shares = feature(index.related("We measure gravitational waves. For that we use pulsar timing."), "title")

    assert shares["named"] > 2 * shares["longer"] > 0


def test_feedback_grows_smoothly_with_the_length_of_a_query(seeds):
    words = ["reward", "hacking", "language", "models", "alignment", "human", "preferences", "policy", "training"]

    def share_of_feedback(count):
        hit = seeds.search(" ".join(words[:count]), 1)[0]
        return hit.why.features["rocchio"] / WEIGHTS["text"]["rocchio"]

    shares = [share_of_feedback(count) for count in range(2, len(words) + 1)]

    assert shares[0] < 0.05
    assert shares[-1] > 0.7
    assert max(abs(after - before) for before, after in itertools.pairwise(shares)) < 0.3


def test_an_authors_paper_on_a_common_subject_is_above_all_that_only_have_its_words(index):
    crowd = [Paper(f"p{n}", f"Language models for task {n}", "Large language models do well.") for n in range(40)]
    index.add([*crowd, Paper("hers", "Pruning transformers", "We shrink an LLM.", ("Ingrid Solheim",))])

    assert index.search("Ingrid Solheim language models")[0].paper.id == "hers"


@pytest.mark.parametrize("prior", [False, True])
def test_the_features_add_up_to_the_score(index, prior):
    index.add([Paper("new", "Pruning networks", references=("old",)), Paper("old", "Optimal brain damage")])

    for hit in index.search("pruning neural networks", prior=prior):
        assert hit.why.features.keys() == WEIGHTS["prior" if prior else "text"].keys()
        assert sum(hit.why.features.values()) == pytest.approx(hit.score)


def test_times_cited_counts_each_citing_paper_once(index):
    old = Paper("old", "Optimal brain damage", doi="10.1000/obd")
    citing = [
        Paper(f"p{n}", f"Pruning, part {n}", references=refs)
        for n, refs in enumerate([("old", "10.1000/obd"), ("old",)])
    ]
    index.add([old, *citing])

    assert index.store.db.times_cited([2, 1, 999, 1]).tolist() == [0, 2, 0, 2]


def test_a_few_words_find_the_paper_that_has_them_in_its_title(index):
    about = [Paper(f"p{n}", f"Reef survey {n}", "Glowing corals, and more glowing corals at night.") for n in range(8)]
    index.add([*about, Paper("titled", "Why corals keep glowing", "We measure a pigment.")])

    shares = feature(index.search("glowing corals"), "all_in_title")

    assert [name for name in shares if shares[name] > 0.01] == ["titled"]
