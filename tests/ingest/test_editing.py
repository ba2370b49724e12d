import pytest

from explorer.errors import InvalidArgument, UnknownPaper
from tests.ingest.works import INDEXED, PREPRINT, PUBLISHED, QUASARS, add_file
from tests.storage.made_up import add, ids, matching_ids, nearest_ids, numbered, vector_of


@pytest.mark.parametrize("mode", ["hybrid", "dense", "keyword"])
def test_a_removed_paper_is_gone_in_every_mode(seeds, mode):
    assert ids(seeds.search("reward hacking", 1, mode=mode)) == ["icml2025-08"]

    seeds.remove("icml2025-08")

    assert "icml2025-08" not in ids(seeds.search("reward hacking", 100, mode=mode))
    assert "icml2025-08" not in seeds


def test_a_new_paper_does_not_inherit_a_removed_one_s_vector(index):
    add(index, *numbered(100))
    index.remove("p99")
    add(index, {"id": "new", "title": "Sourdough"})

    assert nearest_ids(index, vector_of("Study of word99"), 1) != ["new"]


def test_one_unknown_id_removes_and_marks_nothing(seeds):
    with pytest.raises(UnknownPaper):
        seeds.remove(["icml2025-01", "nonsense"])
    with pytest.raises(UnknownPaper):
        seeds.mark(["icml2025-01", "nonsense"], "liked")

    assert len(list(seeds.papers(unseen=True))) == 38


def test_an_emptied_index_still_works(index):
    add(index, *numbered(2))
    index.remove(["p0", "p1"])

    assert (list(index.search("study")), index.check()) == ([], [])


def test_a_mark_survives_editing_adding_again_and_reindexing(index):
    add(index, *numbered(2))
    index.mark("p0", "liked")

    add(index, *numbered(2), *numbered(1, abstract="Now with an abstract.", mark="seen"))
    index.reindex()

    assert [paper.mark for paper in index] == ["liked", None]


@pytest.mark.parametrize("marks", [("liked", None), (None, "liked"), ("seen", "liked"), ("liked", "seen")])
def test_a_mark_survives_a_merge(index, marks):
    add(index, {"id": "a", "title": "Reefs", "doi": "10.1000/x"}, {"id": "b", "title": "Corals", "pmid": "123"})
    for name, mark in zip("ab", marks, strict=True):
        index.mark(name, mark)

    add(index, {"title": "Reefs", "doi": "10.1000/x", "pmid": "123"})

    assert [paper.mark for paper in index] == ["liked"]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "bib", "ris", "parquet"])
def test_marks_are_exported_and_read_back(index, seeds, tmp_path, suffix):
    seeds.mark(["icml2025-01", "icml2025-02"], "liked")
    seeds.export(tmp_path / f"liked.{suffix}", marked="liked", private=True)

    index.add(tmp_path / f"liked.{suffix}")

    assert ids(index.papers(marked="liked")) == ["icml2025-01", "icml2025-02"]


def test_a_search_sees_a_mark_at_once(seeds):
    assert ids(seeds.search("reward hacking", 1, unseen=True)) == ["icml2025-08"]
    seeds.mark("icml2025-08", "seen")
    assert ids(seeds.search("reward hacking", 1, unseen=True)) != ["icml2025-08"]
    seeds.mark("icml2025-08", "none")
    assert ids(seeds.search("reward hacking", 1, unseen=True)) == ["icml2025-08"]


def test_an_unknown_mark_is_refused(seeds):
    with pytest.raises(InvalidArgument, match="liked, disliked, seen or none"):
        seeds.mark("icml2025-08", "great")


def test_an_edit_is_searched_and_outlives_adding_the_record_again(index):
    add_file(index, "a.jsonl", PUBLISHED)

    index.edit("pub", title="Sourdough", author=["Van der Brugh, Pieter"], year=1999, doi="https://doi.org/10.1000/B")
    add_file(index, "a.jsonl", PUBLISHED, PUBLISHED | {"venue": "Seas"}, INDEXED)

    (paper,) = index
    assert (paper.title, paper.authors, paper.date) == ("Sourdough", ("Pieter Van der Brugh",), "1999")
    assert (paper.venue, paper.pmid, index.get("10.1000/b")) == ("Seas", "123456", paper)
    assert matching_ids(index, "sourdough", author="brugh", year=1999) == ["pub"]
    assert index.check() == []


def test_empty_text_empties_a_field(index):
    add(index, PUBLISHED | {"note": "From the file."})

    paper = index.edit("pub", author="", year="", venue="", note="")

    assert (paper.authors, paper.year, paper.date, paper.venue, paper.note) == ((), None, "", "", "")


@pytest.mark.parametrize("fields", [{}, {"year": "soon"}, {"doi": "none yet"}, {"title": ""}, {"note": 7}])
def test_an_edit_that_makes_no_sense_is_refused(index, fields):
    add(index, QUASARS)

    with pytest.raises(InvalidArgument):
        index.edit("far", **fields)

    assert len(index.history()) == 1


def test_collections_and_notes_outlive_adding_again_and_merging(index):
    add(index, PREPRINT | {"collections": ["Inbox"]}, QUASARS)
    state = index.store.db.state()
    index.collect("Thesis", ["pre", "far"])
    index.collect("inbox", "pre", remove=True)
    index.collect(" THESIS ", "far", remove=True)
    index.edit("pre", note="See table 2.\nAsk Ana.")
    assert index.store.db.state() == state  # which would lay out the map again

    add(index, PREPRINT | {"collections": ["Inbox"]}, PUBLISHED)

    assert [(paper.collections, paper.note) for paper in index] == [(("Thesis",), "See table 2.\nAsk Ana."), ((), "")]
    assert (index.info().collections, ids(index.papers(collection="thesis"))) == ({"Thesis": 1}, ["pre"])


@pytest.mark.parametrize(("name", "remove"), [(" ", False), ("a\0b", False), ("Thesis", True)])
def test_a_collection_that_cannot_be_or_is_not_is_refused(index, name, remove):
    add(index, QUASARS)

    with pytest.raises(InvalidArgument, match="collection"):
        index.collect(name, "far", remove=remove)
