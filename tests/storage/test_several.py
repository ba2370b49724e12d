"""Several indexes read as one. The standard is one index that holds all their papers."""

import json
from dataclasses import replace

import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument, ModelMismatch, UnknownIndex
from tests.cli.in_process import command  # noqa: F401

UNLEARNING = "iclr2025-05"
QUERIES = ["reward hacking", "making a model forget its training data", "optimal transport between distributions"]


def filled(name, papers, vectors):
    with PaperIndex.open(name, create=True) as index:
        index.add(papers, vectors=vectors)


@pytest.fixture
def parts(seeds):
    """The sample papers in two indexes, and a library with its own copy of one of them."""
    papers, vectors = list(seeds), seeds.vectors()
    for venue in ("ICML", "ICLR"):
        rows = [row for row, paper in enumerate(papers) if paper.venue == venue]
        filled(venue.lower(), [papers[row] for row in rows], vectors[rows])
    row = [paper.id for paper in papers].index(UNLEARNING)
    filled("library", [replace(papers[row], id="di2024", venue="arXiv", year=2024, date="2024")], vectors[[row]])


@pytest.fixture
def joint(parts):
    with PaperIndex.open(["library", "icml", "iclr"]) as index:
        yield index


def ids(hits):
    return [hit.paper.id for hit in hits]


def scores(hits):
    return {hit.paper.id: hit.score for hit in hits}


def titles(hits):
    return [hit.paper.title for hit in hits]


@pytest.mark.parametrize("mode", ["hybrid", "dense", "keyword"])
def test_the_hits_are_those_of_one_combined_index(parts, seeds, mode):
    with PaperIndex.open(["icml", "iclr"]) as two:
        for query in QUERIES:
            ours, combined = two.search(query, 5, mode=mode), seeds.search(query, 10, mode=mode)

            # BM25 compares a paper's length with the mean of its own index, so near ties can change places.
            assert scores(ours) == pytest.approx({name: scores(combined)[name] for name in ids(ours)}, rel=0.05)
            assert [hit.score for hit in ours] == pytest.approx([hit.score for hit in combined[:5]], rel=0.05)
            assert ids(ours)[:2] == ids(combined)[:2]
            assert [hit.index for hit in ours] == [hit.paper.venue.lower() for hit in ours]


def test_an_author_s_name_and_a_misspelt_word_are_recognised_across_indexes(joint):
    (hit,) = joint.search("Yuchun Miao reward", 1)

    assert (hit.paper.id, hit.why.reasons[0]) == ("icml2025-08", "By Yuchun Miao.")
    assert titles(joint.search("machine unlerning")) == titles(joint.search("machine unlearning"))


def test_a_paper_in_two_indexes_appears_once(joint, seeds):
    everything = sorted(paper.title for paper in seeds)

    assert sorted(titles(joint.search("machine unlearning", 100))) == everything
    assert sorted(paper.title for paper in joint) == everything
    assert len(joint) == len(seeds)
    assert joint.get(seeds.get(UNLEARNING).title).id == "di2024"


@pytest.mark.parametrize("name", ["di2024", UNLEARNING])
def test_an_example_from_any_index_is_not_its_own_hit(joint, seeds, name):
    hits = joint.similar(name, 100)

    assert len(hits) == len(seeds) - 1
    assert seeds.get(UNLEARNING).title not in titles(hits)
    assert ids(hits)[0] == ids(seeds.similar(UNLEARNING))[0]


def test_a_filter_shows_the_copy_that_passes(joint):
    assert ids(joint.search("machine unlearning", 1, venue="iclr")) == [UNLEARNING]
    assert ids(joint.search("machine unlearning", year=2024)) == ["di2024"]
    assert [paper.id for paper in joint.papers(with_="machine unlearning", author="Zonglin Di")] == ["di2024"]


def test_a_mark_on_one_copy_counts_for_the_paper(joint, seeds):
    title = seeds.get(UNLEARNING).title
    assert title in titles(joint.search("machine unlearning", unseen=True))

    with PaperIndex.open("library") as library:
        library.mark("di2024", "liked")

    assert [hit.paper.mark for hit in joint.search("machine unlearning", 1, venue="iclr")] == ["liked"]
    assert [paper.title for paper in joint.papers(venue="iclr") if paper.mark] == [title]
    assert title not in titles(joint.search("machine unlearning", unseen=True))
    assert title not in titles(joint.recommend(k=100))
    assert {hit.index for hit in joint.recommend(k=100)} <= {"icml", "iclr"}


def test_what_a_draft_cites_is_left_out_of_every_index(joint, seeds):
    cited = seeds.get(UNLEARNING)
    draft = "We remove the influence of chosen training data from a trained model, by machine unlearning."

    assert titles(joint.related(draft, 100)).count(cited.title) == 1
    assert cited.title not in titles(joint.related(draft, 100, cited=[Paper(title=cited.title)]))


def test_citations_cross_from_one_index_to_another(joint):
    with PaperIndex.open("library") as library:
        library.add(
            Paper(id=f"reef{n}", title=f"Coral reef bleaching in {sea}", references=("icml2025-03", "di2024"))
            for n, sea in enumerate(["the Caribbean", "the Red Sea", "Indonesia"])
        )

    assert [paper.id for paper in joint.papers(cites=UNLEARNING)] == ["reef0", "reef1", "reef2"]
    assert [paper.id for paper in joint.papers(cited_by="reef0")] == ["di2024", "icml2025-03"]
    prior = joint.search("coral reefs", 100, prior=True, year=2025)
    assert {hit.paper.id for hit in prior if hit.why.citations} == {"icml2025-03", UNLEARNING}


def test_an_empty_index_adds_nothing(parts, index):
    with PaperIndex.open(["mine", "icml"]) as two, PaperIndex.open("icml") as one:
        assert ids(two.search("reward hacking", year=2025)) == ids(one.search("reward hacking"))


def test_writing_and_the_rest_are_refused(joint):
    for attempt in (
        lambda: joint.add([Paper(title="Coral reefs")]),
        lambda: joint.mark("di2024", "liked"),
        lambda: joint.remove("di2024"),
        lambda: joint.recommend([Paper(title="Machine unlearning")], remember=True),
        lambda: joint.search("reward hacking", topic=1),
        lambda: PaperIndex.open(["library", "icml"], create=True),
        joint.topics,
    ):
        with pytest.raises(InvalidArgument, match=r"one index at a time|single index"):
            attempt()
    assert (len(joint), list(joint.papers(marked="seen"))) == (38, [])
    with pytest.raises(UnknownIndex, match="nowhere"):
        PaperIndex.open(["library", "nowhere"])


def test_indexes_of_different_models_are_refused(parts):
    with PaperIndex.open("library") as library, library.store.db.transaction():
        library.store.db.set("model", library.store.db.setting("model") | {"name": "another/model"})

    with pytest.raises(ModelMismatch, match="library has another/model"):
        PaperIndex.open(["icml", "library"])


def test_the_command_takes_several(parts, command):  # noqa: F811
    both = "-i", "icml", "-i", "iclr"

    hits = json.loads(command("search", "language models", *both, "-k", 38, "-f", "json").out)
    assert {hit["index"] for hit in hits} == {"icml", "iclr"}
    assert "in iclr" in command("search", "machine unlearning", *both, "-k", 1).out
    assert len(command("list", *both, "-f", "ids").out.split()) == 38
    for writing in (["mark", UNLEARNING, "--as", "liked"], ["add", "papers.bib"], ["undo"]):
        assert "one index at a time" in command(*writing, *both, status=1).err
