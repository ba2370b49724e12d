"""The rules as a user meets them, through `add`."""

import pytest

from benchmarks.data import SHARED, corpus
from tests.identity.examples import CORAL, ONE_PAPER, QUASARS, TITLE, TWO_PAPERS
from tests.storage.made_up import add, ids, vector_of


@pytest.mark.parametrize(("first", "second"), ONE_PAPER.values(), ids=ONE_PAPER)
def test_records_are_one_paper_that_answers_to_both_ids(index, first, second):
    second = {"id": "b", "title": TITLE} | second
    add(index, {"id": "a", "title": TITLE} | first)
    add(index, second)

    assert ids(index) == ["a"]
    assert index.get(second["id"]).id == "a"


@pytest.mark.parametrize(("first", "second"), TWO_PAPERS.values(), ids=TWO_PAPERS)
def test_records_stay_apart_however_often_they_are_added(index, first, second):
    papers = {"title": TITLE} | first, {"title": TITLE} | second

    assert add(index, *papers).added == 2
    assert add(index, *papers).unchanged == 2


def test_papers_whose_abstract_is_a_placeholder_stay_apart(index):
    report = add(index, *({"title": f"Study of word{n}", "abstract": "N/A"} for n in range(200)))

    assert (report.added, report.without_abstract) == (200, 200)


def test_an_abstract_that_several_papers_have_joins_no_more(index):
    chapters = [{"title": f"Reefs of {sea}", "authors": [f"Ana {sea}"], "abstract": CORAL} for sea in ("Java", "Cuba")]

    assert add(index, *chapters, {"title": "Warming seas", "abstract": CORAL}).added == 3


def test_papers_that_one_file_adds_and_merges_count_as_one(index):
    first, second = {"title": "Corals: a survey", "doi": "10.1000/x"}, {"title": "Corals", "pmid": "123"}

    report = add(index, first, second, first | second)

    assert (report.read, report.added, len(index)) == (3, 1, 1)


def test_many_editorials_are_each_recognised_again(index):
    editorials = [{"title": "Editorial", "year": 1900 + n} for n in range(120)]

    assert add(index, *editorials).added == 120
    assert add(index, *editorials).unchanged == 120


def test_an_id_never_moves_to_another_paper(index):
    add(index, {"id": "1", "title": TITLE, "abstract": CORAL})
    newcomer = {"id": "1", "title": "Distant quasars", "abstract": QUASARS}

    assert add(index, newcomer).renamed == 1
    assert add(index, newcomer).unchanged == 1
    assert index.get("1").title == TITLE
    assert index.get("Distant quasars").id != "1"


def test_a_record_that_links_two_papers_merges_them(index):
    add(index, {"id": "preprint", "title": "Bleached reefs", "arxiv_id": "2301.10140v1", "abstract": CORAL})
    add(index, {"id": "proceedings", "title": TITLE, "doi": "10.1000/x", "venue": "Reefs", "year": 2024})
    add(index, {"id": "ruiz2024", "title": TITLE, "doi": "10.1000/x", "arxiv_id": "2301.10140"})

    (paper,) = index
    assert (paper.id, paper.title, paper.abstract, paper.venue) == ("preprint", TITLE, CORAL, "Reefs")
    for name in ("proceedings", "ruiz2024", "arXiv:2301.10140v7", "https://doi.org/10.1000/X", TITLE.lower()):
        assert index.get(name) == paper
    assert index.check() == []


def test_an_empty_or_poorer_field_never_overwrites_a_full_one(index):
    full = {"title": TITLE, "abstract": CORAL, "authors": ["Ana Ruiz", "Wei Li"], "venue": "Reefs", "year": 2024}
    add(index, {"id": "a", "shelf": "top"} | full)
    poorer = {"abstract": CORAL[:90] + "…", "authors": ["A. Ruiz"], "venue": "arXiv", "year": 2022}
    add(index, {"id": "b", "title": TITLE}, {"id": "c", "title": TITLE} | poorer)

    assert (full | {"extra": {"shelf": "top"}}).items() <= index.get("c").to_dict().items()


def test_two_publications_of_a_paper_settle_on_one_of_them(index):
    first = {"id": "a", "title": TITLE, "venue": "ICLR", "year": 2020, "openreview_id": "aB3dE"}
    second = {"id": "b", "title": TITLE, "venue": "ICML", "year": 2021, "openreview_id": "fG4hI"}
    add(index, first, second)

    assert add(index, first, second).unchanged == 2
    assert index.get("openreview:aB3dE").published == "ICML 2021"


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the corpora in ../shared")
def test_the_seeds_are_found_among_their_conferences(seeds):
    papers = corpus("icml-2025", "iclr-2025")

    report = seeds.add(papers, vectors=[vector_of(paper.text) for paper in papers])

    assert (len(seeds), report.added, report.updated) == (7033, 7033 - 38, 38)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the samples in ../shared/faults")
@pytest.mark.parametrize(
    ("files", "openings"),
    [
        ("supplement-abstracts-one-doi.ris", ["Hearing", "Jellyfish", "Night-time"]),
        ("annual-report-two-years.ris", ["Annual", "Annual"]),
        ("titles-differ-by-sign.csv", ["Ten-year", "Ten-year"]),
        ("co-publication-two-pmids.nbib", ["Care", "Care"]),
        ("article-and-erratum.ris", ["Chewing", "Erratum:"]),
        ("retracted-current.ris retracted-older-export.bib", ["RETRACTED:"]),
        ("retracted-older-export.bib retracted-current.ris", ["RETRACTED:"]),
        ("published-version.bib preprint-added-later.bib", ["Pruning"]),
        ("preprint-added-later.bib published-version.bib", ["Pruning"]),
        ("title-suffix-language.ris", ["Warm"]),
        ("mistyped-title.jsonl corrected-title.csv", ["Effects"]),
    ],
)
def test_files_that_once_lost_or_doubled_a_paper(index, files, openings):
    for name in files.split():
        index.add(SHARED / "faults" / name)

    assert sorted(paper.title.split()[0] for paper in index) == openings
