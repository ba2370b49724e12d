import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.data import SHARED, corpus
from explorer.identity.rules import same_title
from explorer.text.markup import fold
from tests.storage.made_up import add, ids, vector_of

CORAL = (
    "Warming seas bleach coral reefs. We surveyed four hundred reefs over twenty years, and find that recovery depends "
    "on grazing fish, on the depth of the water and on the time between heat waves. Protected reefs regained their "
    "cover twice as fast as fished ones, while shallow reefs near rivers did not recover at all within the period of "
    "our survey. We discuss what follows for the design of marine reserves."
)
REVISED = CORAL.replace("four hundred", "six hundred").replace("We discuss what follows", "This matters")
QUASARS = "Spectra of distant quasars reveal hydrogen clouds, whose absorption lines trace early galaxy formation."
NOTICE = "This item has been withdrawn at the request of its publisher, who apologises for any inconvenience caused."
TITLE = "Recovery of coral reefs after bleaching"

ONE_PAPER = {
    "a DOI in two spellings": ({"doi": "10.1000/ABC"}, {"title": "Other", "doi": "https://doi.org/10.1000/abc"}),
    "arXiv versions": ({"arxiv_id": "2301.10140v1"}, {"title": "Other", "url": "https://arxiv.org/abs/2301.10140v3"}),
    "an arXiv DOI": ({"arxiv_id": "2301.10140"}, {"title": "Other", "doi": "10.48550/arXiv.2301.10140"}),
    "a PMID": ({"pmid": "123456"}, {"title": "Other", "pmid": 123456}),
    "an OpenReview id": ({"openreview_id": "aB3dE"}, {"title": "Other", "url": "openreview.net/forum?id=aB3dE"}),
    "an abstract in other markup": ({"abstract": CORAL}, {"title": "Other", "abstract": f"<p>{CORAL}</p>"}),
    "a short abstract under a new title": (
        {"title": "Hydrogen clouds before quasars", "abstract": QUASARS},
        {"title": "Other", "abstract": QUASARS},
    ),
    "an abstract without its authors": ({"abstract": CORAL, "authors": ["Wei Li"]}, {"title": "X", "abstract": CORAL}),
    "a title in other case": ({}, {"title": TITLE.upper() + "."}),
    "a revised abstract": ({"abstract": CORAL}, {"abstract": REVISED}),
    "authors written otherwise": ({"authors": ["Ana Müller", "Wei Li"]}, {"authors": "Muller, A. and Li, W."}),
    "a preprint and its publication": ({"year": 2020, "venue": "arXiv"}, {"year": 2023, "doi": "10.1000/x"}),
    "a short title a year later": (
        {"title": "Neural ODEs", "year": 2018, "authors": ["Ana Ruiz"]},
        {"title": "Neural ODEs", "year": 2019, "authors": ["A. Ruiz"]},
    ),
    "an own id with a corrected PMID": ({"pmid": "123"}, {"id": "a", "pmid": "124"}),
    "an own id with a new abstract": ({"abstract": CORAL}, {"id": "a", "abstract": QUASARS}),
    "an own id with a new title": ({"abstract": CORAL}, {"id": "a", "title": "Other", "abstract": REVISED}),
}
TWO_PAPERS = {
    "two DOIs": ({"doi": "10.1000/a", "abstract": CORAL}, {"doi": "10.1000/b", "abstract": CORAL}),
    "two arXiv ids": ({"arxiv_id": "2301.10140"}, {"arxiv_id": "2301.10141"}),
    "two parts": ({"title": f"{TITLE}, Part I"}, {"title": f"{TITLE}, Part II"}),
    "two parts with one abstract": (
        {"title": f"{TITLE}, Part I", "abstract": CORAL, "authors": ["Wei Li"]},
        {"title": f"{TITLE}, Part II", "abstract": CORAL, "authors": ["Wei Li"]},
    ),
    "a sequel": ({"authors": ["Wei Li"]}, {"title": f"{TITLE}++", "authors": ["Wei Li"]}),
    "an abstract filed under a colleague's paper": (
        {"abstract": CORAL, "authors": ["Ana Ruiz", "Wei Li"]},
        {"title": "Distant quasars", "abstract": CORAL, "authors": ["Tom Berg", "Wei Li"]},
    ),
    "chapters with their book's blurb": (
        {"title": "Guano", "abstract": CORAL, "authors": ["Ana Ruiz", "Wei Li"]},
        {"title": "Fishing fleets", "abstract": CORAL, "authors": ["Ana Ruiz", "Tom Berg"]},
    ),
    "a book and its chapter": ({"abstract": CORAL}, {"title": "Guano", "abstract": CORAL, "authors": ["Wei Li"]}),
    "other authors": ({"authors": ["Ana Ruiz"]}, {"authors": ["Wei Li"]}),
    "distant years": ({"year": 1999}, {"year": 2019}),
    "unrelated abstracts": ({"abstract": CORAL}, {"abstract": QUASARS}),
    "editorials of two years": (
        {"title": "Editorial", "year": 2020, "authors": ["Wei Li"]},
        {"title": "Editorial", "year": 2021, "authors": ["Wei Li"]},
    ),
    "editorials of two journals": ({"title": "Editorial", "venue": "Gut"}, {"title": "Editorial", "venue": "Brain"}),
    "a publisher's notice": ({"abstract": NOTICE}, {"title": "Distant quasars", "abstract": NOTICE}),
}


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
    first, second = {"title": "Reefs", "doi": "10.1000/x"}, {"title": "Corals", "pmid": "123"}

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


@given(st.text(st.characters(exclude_characters="+"), min_size=1))
def test_titles_are_compared_as_folded_text(title):
    assert same_title(title, fold(title) or title)


@pytest.mark.skipif(not SHARED.is_dir(), reason="needs the corpora in ../shared")
def test_the_seeds_are_found_among_their_conferences(seeds):
    papers = corpus("icml-2025", "iclr-2025")

    report = seeds.add(papers, vectors=[vector_of(paper.text) for paper in papers])

    assert (len(seeds), report.added, report.updated) == (7033, 7033 - 38, 38)
