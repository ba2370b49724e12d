from dataclasses import replace
from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from explorer.formats.records.fields import to_paper
from explorer.identity.combining import combine
from explorer.paper import Paper
from tests.identity.examples import CORAL, ONE_PAPER, REVISED, TITLE

RECORDS = [to_paper({"title": TITLE} | row) for pair in ONE_PAPER.values() for row in pair]
PUBLISHED = Paper(title=TITLE, authors=("A. Ruiz", "W. Li"), venue="Reefs", year=2024, doi="10.1000/x")


def in_any_order(*records):
    first, *others = (combine(each) for each in permutations(records))
    assert all(other == first for other in others)
    return first


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.data(), st.lists(st.sampled_from(RECORDS), min_size=2, max_size=5))
def test_the_order_of_records_decides_only_which_id_comes_first(data, records):
    records = [replace(record, id=f"id{number}") for number, record in enumerate(records)]
    paper, other = combine(records), combine(data.draw(st.permutations(records)))

    assert replace(paper, id="", aliases=()) == replace(other, id="", aliases=())
    assert {paper.id, *paper.aliases} == {other.id, *other.aliases} >= {record.id for record in records}
    assert paper.id == "id0"


def test_a_preprint_only_fills_the_gaps_of_its_published_form():
    preprint = Paper(
        title="Fish mend reefs",
        abstract=CORAL,
        authors=("Ana Ruiz",),
        venue="bioRxiv",
        year=2023,
        date="2023-05-02",
        doi="10.1101/2023.05.02.1",
    )

    paper = in_any_order(PUBLISHED, preprint)

    assert paper == replace(PUBLISHED, abstract=CORAL, aliases=("doi:10.1101/2023.05.02.1",))


def test_a_preprint_does_not_correct_the_published_form_under_the_same_id():
    records = replace(PUBLISHED, id="ruiz"), Paper(id="ruiz", title="Fish mend reefs", venue="arXiv", year=2023)

    assert in_any_order(*records) == records[0]


def test_a_retraction_is_never_erased():
    retracted = Paper(id="ruiz", title=f"RETRACTED: {TITLE}")

    assert in_any_order(retracted, PUBLISHED).title == f"RETRACTED: {TITLE}"
    assert in_any_order(retracted, replace(PUBLISHED, id="ruiz")).title == f"RETRACTED: {TITLE}"


def test_a_later_record_with_the_same_id_corrects_the_fields_that_it_fills():
    old = replace(PUBLISHED, id="a", title="Recovry of reefs", abstract=CORAL, citation_names=("Ruiz, A.", "{W. Li}"))

    paper = combine([old, Paper(id="a", title=TITLE, authors=("Ana Ruiz",), year=2023)])

    assert (paper.title, paper.abstract, paper.published) == (TITLE, CORAL, "Reefs 2023")
    assert (paper.authors, paper.citation_names) == (("Ana Ruiz",), ())


def test_the_plain_title_the_whole_abstract_and_the_full_names_win():
    noted = replace(PUBLISHED, title=f"{TITLE}. [Review]", abstract=REVISED[:90] + "…", pmid="7", url="https://a.org")
    named = Paper(
        title=TITLE, abstract=CORAL, authors=("Ana de Ruiz", "Wei Li"), citation_names=("de Ruiz, Ana", "Li, Wei")
    )

    paper = in_any_order(noted, named)

    assert (paper.title, paper.abstract, paper.venue) == (TITLE, CORAL, "Reefs")
    assert (paper.authors, paper.citation_names) == (named.authors, named.citation_names)


def test_what_each_record_brought_is_kept():
    first = replace(PUBLISHED, collections=("Thesis",), note="Read again.", references=("a",), citation_count=0)
    second = Paper(
        title=TITLE, year=2024, date="2024-03", collections=("Reefs",), note="Figure 2", references=("a", "b")
    )

    paper = in_any_order(first, second, Paper(citation_count=9, mark="liked"), Paper(mark="seen", extra={"shelf": 1}))

    assert (paper.date, paper.citation_count, paper.mark, paper.extra) == ("2024-03", 9, "liked", {"shelf": 1})
    assert (paper.collections, paper.references) == (("Thesis", "Reefs"), ("a", "b"))
    assert paper.note == "Read again.\n\nFigure 2"


def test_a_citations_details_come_from_one_publication():
    preprint = Paper(venue="CoRR", year=2019, citation={"volume": "abs/1901.00001", "publisher": "arXiv"})
    talk = Paper(venue="Reef Workshop", year=2020, citation={"type": "paper-conference", "editor": "Li, Wei"})
    article = Paper(venue="Coast Medicine", year=2021, citation={"volume": "7"})
    same = Paper(venue="Coast Med", year=2021, citation={"volume": "7", "page": "11-19"})

    assert in_any_order(preprint, talk, article, same).citation == {"volume": "7", "page": "11-19"}


@pytest.mark.parametrize("paper_id", ["", "same"])
def test_a_whole_list_of_authors_beats_a_cut_one_and_any_record_beats_a_pdf(paper_id):
    cut = to_paper({"id": paper_id, "title": "Silt", "authors": "Wei Li et al.", "venue": "Coast"})
    whole = Paper(id=paper_id, title="Silt", authors=("Wei Li", "Ada Okafor"), venue="bioRxiv" * (not paper_id))
    pdf = Paper(id=paper_id, title="Figure 1: Silt", authors=("A B", "C D", "E F"), extra={"read_from": "pdf"})

    paper = in_any_order(cut, whole, pdf)

    assert (paper.title, paper.authors, paper.has_more_authors, paper.extra) == ("Silt", whole.authors, False, {})
