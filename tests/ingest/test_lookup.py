import pytest

from explorer.errors import InvalidArgument, UnknownPaper
from tests.ingest.works import PREPRINT, PUBLISHED
from tests.storage.made_up import add


@pytest.mark.parametrize("name", ["Ruiz2024", " ruiz2024 ", "doi:10.1000/X", "PMID: 123", "coral reefs: a SURVEY"])
def test_a_paper_is_found_by_any_of_its_names(index, name):
    add(index, {"id": "Ruiz2024", "title": "Coral reefs, a survey", "doi": "10.1000/x", "pmid": "123"})

    assert index.get(name).id == "Ruiz2024"


def test_a_paper_is_found_by_the_title_of_its_preprint(index):
    add(index, PREPRINT, PUBLISHED)

    assert index.get(PREPRINT["title"].upper()).title == PUBLISHED["title"]


def test_ids_that_differ_in_case_alone_keep_their_papers(index):
    add(index, {"id": "aB", "title": "Coral reefs"}, {"id": "Ab", "title": "Distant quasars"})

    assert [index.get(name).title for name in ("aB", "Ab")] == ["Coral reefs", "Distant quasars"]


def test_a_title_that_two_papers_have_lists_their_ids(index):
    add(index, {"id": "a", "title": "Editorial", "year": 2020}, {"id": "b", "title": "Editorial", "year": 2021})

    with pytest.raises(InvalidArgument, match="a, b"):
        index.get("Editorial")


@pytest.mark.parametrize("name", ["icml2025-8", "energy loss phenomenon in RLHF"])
def test_a_miss_suggests_what_was_meant(seeds, name):
    with pytest.raises(UnknownPaper, match=r"Did you mean .*icml2025-[01]8"):
        seeds.get(name)


@pytest.mark.parametrize("name", ["", " ", "'; DROP TABLE papers; --", "\udcff", "\0", "x" * 100_000], ids=range(6))
def test_any_text_is_only_a_miss(seeds, name):
    with pytest.raises(UnknownPaper):
        seeds.get(name)


def test_a_public_id_that_may_not_be_looked_up_says_so(seeds):
    with pytest.raises(UnknownPaper, match=r"not looked up.* offline"):
        seeds.similar("1605.08386", offline=True)
