"""Searching real papers with the real model."""

import logging
import shutil

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument
from explorer.search.query import MAX_QUERY_CHARACTERS

FILLER = "We report many experiments and discuss their results in the light of earlier work. " * 40


@pytest.fixture(scope="module")
def samples(seeds_folder, tmp_path_factory):
    with PaperIndex.open(shutil.copytree(seeds_folder, tmp_path_factory.mktemp("samples") / "seeds")) as index:
        yield index


def ids(hits):
    return [hit.paper.id for hit in hits]


def test_a_paraphrase_finds_its_paper(samples):
    assert ids(samples.search("making a model forget some of its training data", k=1)) == ["iclr2025-05"]


def test_similar_finds_the_other_papers_on_a_subject_and_never_the_paper_itself(samples):
    hits = samples.similar("icml2025-10", k=100)

    assert all("Wasserstein" in hit.paper.title for hit in hits[:2])
    assert len(hits) == 37
    assert "icml2025-10" not in ids(hits)


def test_every_paper_is_the_first_hit_for_its_title(samples):
    assert [ids(samples.search(paper.title, k=1))[0] for paper in samples] == [paper.id for paper in samples]


def test_words_past_the_models_window_count_in_a_paper_and_in_a_query(seeds):
    seeds.add([Paper(id="long", abstract=f"{FILLER} Finally we observe bleaching of coral reefs.")])

    assert ids(seeds.search("coral bleaching", k=1)) == ["long"]
    page = FILLER + seeds.get("icml2025-17").abstract * 2
    assert "icml2025-17" not in ids(seeds.search(FILLER, k=3, mode="dense"))
    assert "icml2025-17" in ids(seeds.search(page, k=3, mode="dense"))


@pytest.mark.parametrize("text", ["multi-agent", "C++", "BERT: pre", '"open', "NOT", "text:(a OR b)^2*", "强化学习"])
def test_what_a_user_types_is_never_syntax(seeds, text):
    seeds.add([Paper(id="it", title=f"{text} zebrafish")])

    assert ids(seeds.search(f"{text} zebrafish", k=1, mode="keyword")) == ["it"]


@settings(max_examples=60)
@given(st.text(st.characters(), max_size=60))
def test_any_text_is_answered_or_called_empty(samples, text):
    try:
        hits = samples.search(text, k=3)
    except InvalidArgument as error:
        assert "empty" in str(error)
    else:
        assert np.isfinite([hit.score for hit in hits]).sum() == 3


def test_a_query_over_the_limit_is_refused(samples):
    with pytest.raises(InvalidArgument, match="related"):
        samples.search("a" * (MAX_QUERY_CHARACTERS + 1))


def test_unlike_pushes_its_neighbours_down(samples):
    plain = ids(samples.similar("iclr2025-06", k=38))
    steered = ids(samples.similar("iclr2025-06", k=38, unlike="icml2025-10"))

    assert steered.index("icml2025-17") > plain.index("icml2025-17") + 3
    assert "icml2025-10" not in steered


def test_about_pulls_the_hits_its_way(samples):
    assert "iclr2025-05" not in ids(samples.similar("icml2025-10", k=3))
    assert "iclr2025-05" in ids(samples.similar("icml2025-10", k=3, about="machine unlearning"))


def test_a_paper_cannot_be_both_like_and_unlike(samples):
    with pytest.raises(InvalidArgument, match="one or the other"):
        samples.similar("icml2025-10", unlike="icml2025-10")


def test_with_several_examples_each_hit_names_its_nearest(samples):
    hits = samples.similar(["icml2025-10", "iclr2025-01"], k=12)

    nearest = {hit.paper.id: hit.why.nearest for hit in hits}
    assert nearest["icml2025-17"] == "icml2025-10"
    assert set(nearest.values()) == {"icml2025-10", "iclr2025-01"}


def test_diverse_lifts_a_distinct_idea_over_near_copies(index):
    copies = [Paper(id=f"copy{n}", title=f"Graph neural networks for molecules, study {n}") for n in range(6)]
    index.add([*copies, Paper(id="other", title="Forecasting road traffic with graph networks")])

    assert "other" not in ids(index.search("graph neural networks", k=3))
    assert "other" in ids(index.search("graph neural networks", k=3, diverse=True))


def test_marks_move_the_hits_only_when_asked(seeds):
    before = ids(seeds.search("optimization", k=38))
    seeds.mark("icml2025-10", "liked")

    assert ids(seeds.search("optimization", k=38)) == before
    assert ids(seeds.search("optimization", k=38, feedback=True)).index("icml2025-17") < before.index("icml2025-17")


def test_a_hit_says_why(index):
    abstract = "Oceans are warming. Heat makes corals bleach. We thank the divers."
    index.add([Paper(title="Reefs", abstract=abstract), Paper(title="Sorting networks")])

    hit = index.search("coral bleaching")[0]

    assert hit.why.sentence == "Heat makes corals bleach."
    assert [hit.why.sentence[start:end] for start, end in hit.why.highlights] == ["corals", "bleach"]
    assert set(hit.why.terms) == {"corals", "bleach"}
    assert hit.why.dense + hit.why.keyword == pytest.approx(hit.score)
    assert hit.why.keyword > 0


@pytest.mark.parametrize("text", ["medieval French poetry", "heat transfer on a supersonic wing", "how to bake bread"])
def test_a_query_from_another_field_is_told_that_nothing_is_close(samples, text, caplog):
    with caplog.at_level(logging.WARNING, "explorer"):
        hits = samples.search(text)

    assert hits.nothing_close
    assert len(hits) == 10
    assert "min_similarity=" in caplog.text


@pytest.mark.parametrize(
    "text", ["making a model forget some of its training data", "optimal transport", "aligning language models"]
)
def test_a_query_that_has_an_answer_gets_no_such_notice(samples, text, caplog):
    assert not samples.search(text).nothing_close
    assert not caplog.text


def test_a_name_that_the_model_does_not_know_is_close_enough_where_a_paper_has_it(samples):
    hits = samples.search("BILBO")

    assert (hits[0].paper.id, hits.nothing_close) == ("icml2025-07", False)


def test_a_paper_with_no_peer_in_the_index_is_told_so(seeds):
    seeds.add([Paper(id="reefs", title="Coral bleaching", abstract="Warm water makes corals expel their algae.")])

    assert seeds.similar("reefs").nothing_close
    assert not seeds.similar("icml2025-10").nothing_close


def test_with_another_models_vectors_a_text_goes_by_its_words_and_says_why(index, samples):
    index.add(samples, vectors=np.random.default_rng(0).normal(size=(len(samples), 384)))
    draft = "## Ants\n\nScouts lay trails to food, and others follow.\n\n## Aim\n\nWe study machine unlearning."

    for hits in (index.search("machine unlearning"), index.search("unlearning", mode="dense"), index.related(draft)):
        assert (hits[0].paper.id, hits[0].similarity, hits[0].why.dense) == ("iclr2025-05", None, 0)
        assert "foreign_vectors" in [each.kind for each in hits.notices]
    assert index.related(draft)[0].section == "Aim"
    assert index.similar("iclr2025-05")[0].similarity is not None


def test_a_filter_given_as_a_generator_holds_for_every_query_of_a_batch(samples):
    lists = samples.search_each(["reward hacking", "optimal transport"], venue=(name for name in ["ICLR"]))

    assert [{hit.paper.venue for hit in hits} for hits in lists] == [{"ICLR"}, {"ICLR"}]


def test_the_unrelated_end_of_a_list_is_marked_as_weak(samples):
    hits = samples.search("machine unlearning", 38)

    assert (hits[0].why.weak, hits[-1].why.weak) == (False, True)
