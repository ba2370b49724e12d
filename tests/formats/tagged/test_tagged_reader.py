import re

import pytest

from tests.formats.library import ABSTRACTS, TITLES, sample

RIS = sample("library.ris")
OTHER_TAGS = {"TI": "T1", "AB": "N2", "AU": "A1", "PY": "Y1", "JO": "JF"}


@pytest.mark.parametrize(
    "text",
    [
        RIS.replace("ER  - \n", ""),
        RIS.replace("TY  - JOUR\n", ""),
        RIS.replace("TY  - JOUR\n", "").replace("ER  - \n", ""),
        RIS.replace("ER  - \n\n", "ER  -\n"),
        RIS.replace("TY  -", "1.\nTY  -"),
        "Provider: A library\nContent: text/plain\n\n" + RIS,
        RIS.replace("  - ", " - "),
        RIS.replace("  - ", "  – "),
        RIS.replace("  - ", "\xa0\xa0-\xa0"),
        RIS.replace("\n", "\n\n"),
        RIS.replace(". Cover", ".\nAB  - Cover").replace(". We keep", ".\n\nWe keep"),
        re.sub("^[A-Z]{2}", lambda tag: OTHER_TAGS.get(tag[0], tag[0]), RIS, flags=re.MULTILINE),
    ],
    ids=range(12),
)
def test_ris_as_databases_and_editors_leave_it_gives_the_same_papers(read, text):
    assert read(text) == read(RIS)


def test_ovid_records_with_neither_an_opening_nor_a_closing_tag_stay_apart(read):
    records = enumerate(zip(TITLES, ABSTRACTS, strict=True), 1)
    text = "".join(f"<{n}>\nVN  - Ovid\nUI  - {n}\nTI  - {title}\nAB  - {about}\n\n" for n, (title, about) in records)

    assert [(paper.title, paper.abstract) for paper in read(text)] == [*zip(TITLES, ABSTRACTS, strict=True)]


def test_refworks_is_read_like_ris(read):
    text = RIS.replace("TY  - JOUR", "RT Journal Article").replace("ER  - \n", "").replace("  - ", " ")

    assert [(paper.text, paper.authors) for paper in read(text)] == [(p.text, p.authors) for p in read(RIS)]


def test_a_record_without_text_is_reported(titles):
    assert titles(RIS + "TY  - JOUR\nPY  - 2020\nER  - \n") == [*TITLES, "no title or abstract"]


def test_an_accession_number_is_a_pmid_only_where_pubmed_gave_it(read):
    text = "".join(f"TY  - JOUR\nTI  - A\nAN  - 12345\nDB  - {name}\nER  - \n" for name in ("PubMed", "PsycINFO"))

    assert [paper.pmid for paper in read(text)] == ["12345", ""]


@pytest.mark.parametrize(("name", "tag"), [("library.enw", "%X"), ("wos_tagged.txt", "AB"), ("medline.nbib", "AB")])
def test_a_no_break_space_after_a_tag_loses_no_abstract(read, name, tag):
    assert [paper.abstract for paper in read(sample(name).replace(f"\n{tag} ", f"\n{tag}\xa0"))] == ABSTRACTS


def test_cochranes_numbers_are_no_venue_and_give_the_pmid(read):
    [paper] = read("TY  -  JOUR\nTI  -  Honey\nJA  -  Wounds\nC3  -  PUBMED 123456,EMBASE 654321\nER  -  \n")

    assert (paper.venue, paper.pmid) == ("Wounds", "123456")


def test_what_tells_works_apart_has_the_same_names_in_every_format(read):
    files = (
        "TY  - CHAP\nTI  - A\nVL  - 2\nSP  - 3\nEP  - 9\nSN  - 9781234567897\nM3  - Erratum\nER  - ",
        "PMID- 1\nTI  - A\nVI  - 2\nPG  - 3-9\nISBN- 9781234567897\nPT  - Erratum",
        "PT J\nTI A\nVL 2\nBP 3\nEP 9\nBN 9781234567897\nDT Erratum\nER",
    )

    for [paper] in map(read, files):
        assert {"volume": "2", "page": "3-9", "ISBN": "9781234567897"}.items() <= paper.citation.items()
        assert {name: value for name, value in paper.extra.items() if name != "PT"} == {"publication type": "Erratum"}
