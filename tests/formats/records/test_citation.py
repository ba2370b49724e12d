"""A citation's details, from each kind of file to BibTeX and RIS."""

import io
import json
import re

import pytest

from explorer import Paper, write_papers
from explorer.formats.records.fields import to_paper
from explorer.formats.records.upgrade import upgraded


def written(paper, format):
    out = io.StringIO()
    write_papers([paper], out, format)
    return out.getvalue()


def entry(paper):
    text = written(paper, "bibtex")
    return {"@": re.match(r"@(\w+)", text)[1], **dict(re.findall(r"(?m)^  (\w+) = \{(.*)\},?$", text))}


def ris(**tags):
    return "".join(f"{tag}  - {value}\n" for tag, value in (tags | {"ER": ""}).items())


CHAPTERS = {
    "BibTeX": "@incollection{a, title={Tides}, author={Li, Wei}, editor={Brekke, Ilan and {Reef Watch}}, "
    "booktitle={Coasts}, publisher={Shore}, address={Leith}, pages={10--30}, year=2020}",
    "RIS": "TY  - CHAP\nTI  - Tides\nAU  - Li, Wei\nA2  - Brekke, Ilan\nA2  - Reef Watch,\nT2  - Coasts\nPB  - Shore\n"
    "CY  - Leith\nSP  - 10\nEP  - 30\nPY  - 2020\nER  - ",
    "EndNote": "%0 Book Section\n%T Tides\n%A Li, Wei\n%E Brekke, Ilan\n%E Reef Watch,\n%B Coasts\n%I Shore\n%C Leith\n"
    "%P 10-30\n%D 2020",
    "RefWorks": "RT Book, Section\nT1 Tides\nA1 Li, Wei\nA2 Brekke, Ilan\nA2 Reef Watch,\nT2 Coasts\nPB Shore\n"
    "PP Leith\nSP 10\nOP 30\nYR 2020",
    "EndNote XML": '<xml><record><ref-type name="Book Section"/><contributors><authors><author>Li, Wei</author>'
    "</authors><secondary-authors><author>Brekke, Ilan</author><author>Reef Watch,</author></secondary-authors>"
    "</contributors><titles><title>Tides</title><secondary-title>Coasts</secondary-title></titles><pages>10-30</pages>"
    "<dates><year>2020</year></dates><pub-location>Leith</pub-location><publisher>Shore</publisher></record></xml>",
    "MEDLINE": "PMID- 1\nTI  - Tides\nFAU - Li, Wei\nFED - Brekke, Ilan\nFED - Reef Watch,\nBTI - Coasts\nPB  - Shore\n"
    "PL  - Leith\nPG  - 10-30\nDP  - 2020",
    "CSL": json.dumps(
        {"type": "chapter", "title": "Tides", "author": [{"family": "Li", "given": "Wei"}], "page": "10–30"}
        | {"editor": [{"family": "Brekke", "given": "Ilan"}, {"literal": "Reef Watch"}], "container-title": "Coasts"}
        | {"publisher": "Shore", "publisher-place": "Leith", "issued": {"date-parts": [[2020]]}}
    ),
    "Zotero's CSV": "Item Type,Title,Author,Editor,Publication Title,Publisher,Place,Pages,Publication Year\n"
    'bookSection,Tides,"Li, Wei","Brekke, Ilan; {Reef Watch}",Coasts,Shore,Leith,10-30,2020',
    "Hayagriva": "a:\n  type: anthos\n  title: Tides\n  author: Li, Wei\n  page-range: 10-30\n"
    "  parent:\n    title: Coasts\n"
    '    editor: ["Brekke, Ilan", {name: Reef Watch}]\n    publisher: {name: Shore, location: Leith}\n    date: 2020',
}
CHAPTER = {
    "@": "incollection",
    "title": "Tides",
    "author": "Li, Wei",
    "editor": "Brekke, Ilan and {Reef Watch}",
    "booktitle": "Coasts",
    "publisher": "Shore",
    "address": "Leith",
    "pages": "10--30",
    "year": "2020",
}


@pytest.mark.parametrize("name", CHAPTERS)
def test_a_chapter_is_cited_alike_from_every_format_and_through_ris(read, name):
    [paper] = read(CHAPTERS[name])

    for copy in (paper, *read(written(paper, "ris")), *read(written(paper, "bibtex"))):
        assert {field: value for field, value in entry(copy).items() if field not in ("url", "pmid")} == CHAPTER
    assert paper.extra == {}


@pytest.mark.parametrize(
    "content",
    [
        ris(TY="BOOK", TI="Coasts", ED="Brekke, Ilan"),
        ris(TY="BOOK", TI="Coasts", A3="Brekke, Ilan"),
        ris(TY="BOOK", TI="Coasts", A2="Brekke, Ilan"),
        ris(TY="EDBOOK", TI="Coasts", AU="Brekke, Ilan"),
        "%0 Edited Book\n%T Coasts\n%A Brekke, Ilan",
        "PT B\nTI Coasts\nBE Brekke, Ilan\nDT Book\nER",
    ],
)
def test_an_edited_book_has_its_editors(read, content):
    assert entry(*read(content)) == {"@": "book", "title": "Coasts", "editor": "Brekke, Ilan"}


@pytest.mark.parametrize(
    ("content", "kind", "printed"),
    [
        (ris(TY="THES", TI="A", PB="Leith", M3="Master's thesis"), "mastersthesis", None),
        (ris(TY="THES", TI="A", PB="Leith", M3="M.Sc."), "mastersthesis", "M.Sc."),
        (ris(TY="THES", TI="A", PB="Leith", M3="Doctoral dissertation"), "phdthesis", "Doctoral dissertation"),
        (ris(TY="THES", TI="A", PB="Leith", VL="MSc", M3="Dissertation"), "mastersthesis", "MSc Dissertation"),
        (ris(TY="THES", TI="A", PB="Leith"), "phdthesis", None),
        ("%0 Thesis\n%T A\n%I Leith\n%9 Masterarbeit", "mastersthesis", "Masterarbeit"),
        ("@mastersthesis{a, title={A}, school={Leith}}", "mastersthesis", None),
        ("@mastersthesis{a, title={A}, school={Leith}, type={Tesi}}", "mastersthesis", "Tesi"),
        ("@thesis{a, title={A}, institution={Leith}, type={mathesis}}", "mastersthesis", None),
        ("@thesis{a, title={A}, institution={Leith}, type={phdthesis}}", "phdthesis", None),
        (
            '{"type": "thesis", "title": "A", "genre": "BA thesis", "publisher": "Leith", "issued": ""}',
            "mastersthesis",
            "BA thesis",
        ),
        ("Item Type,Title,Type,Publisher\nthesis,A,Master's thesis,Leith", "mastersthesis", None),
        ("Title,Type,Venue\nA,PhD thesis,Leith", "phdthesis", None),
        ("Title,Type,Publisher\nA,Master's thesis,Leith", "mastersthesis", None),
    ],
)
def test_a_thesis_keeps_its_degree(read, content, kind, printed):
    [paper] = read(content)

    assert [entry(paper).get(field) for field in ("@", "type", "school")] == [kind, printed, "Leith"]


@pytest.mark.parametrize(
    "content",
    [
        '{"type": "article-journal", "title": "A", "container-title": "Coast", "genre": "Original research"}',
        "@article{a, title={A}, journal={Coast}, type={Conference paper}}",
        ris(TY="JOUR", TI="A", JF="Coast", M3="Conference Paper", A2="Cited, Author", CY="The author's address"),
        "Title,Journal,Type,Editor,Issue,Chapter,Number\nA,Coast,review,Ann Vance,too few reefs,2,17",
    ],
)
def test_an_article_gets_no_field_that_would_be_printed_in_error(read, content):
    assert entry(*read(content)) == {"@": "article", "title": "A", "journal": "Coast"}


@pytest.mark.parametrize(
    "fields",
    [
        {"@": "manual", "organization": "R Foundation", "note": "R package version 1.2"},
        {"@": "techreport", "institution": "Leith", "number": "TR-7", "type": "Working paper"},
        {"@": "unpublished", "note": "Talk given at Leith"},
        {"@": "article", "journal": "Coast", "volume": "3", "number": "2", "eid": "e17", "note": "In press"},
        {"@": "inbook", "chapter": "3", "series": "Shores", "number": "12", "edition": "Second"},
        {"@": "online", "url": "https://example.org", "urldate": "2020-01-02"},
        {"@": "misc", "howpublished": "Poster", "editor": "Brekke, Ilan and others"},
    ],
    ids=lambda fields: fields["@"],
)
def test_a_bibtex_entry_is_cited_as_it_came(read, fields):
    text = ", ".join(f"{name}={{{value}}}" for name, value in fields.items() if name != "@")

    assert entry(*read(f"@{fields['@']}{{a, title={{A}}, {text}}}")) == fields | {"title": "A"}


@pytest.mark.parametrize(
    ("title", "protected"),
    [
        ("Tides in the North Sea: A survey", "Tides in the {North} {Sea:} A survey"),
        ("Long-Term Tides by Q-Learning and MiniLM", "Long-Term Tides by {Q-Learning} and {MiniLM}"),
        ("Tides in the North Sea", "Tides in the North Sea"),
        ("Tides in {N}orway and {Wales}", "Tides in {Norway} and {Wales}"),
    ],
)
def test_a_name_in_a_title_keeps_its_capital(title, protected):
    assert entry(to_paper({"title": title}))["title"] == protected


def test_pubmeds_table_gives_the_volume_and_pages():
    paper = to_paper({"Title": "A", "Citation": "Coast Med. 2021 Mar 3;7(Suppl 2):S11-S19. doi: 10.1234/a.1."})

    assert paper.citation == {"volume": "7", "issue": "Suppl 2", "page": "S11-S19"}


# What the readers of format 2 stored for each file.
OLD_EXTRAS = {
    "@mastersthesis{a, title={A}, school={Leith}, groups={Mine}, year=2020, month=mar, annote={Weak}}": {
        "entrytype": "mastersthesis",
        "school": "Leith",
        "groups": "Mine",
        "month": "mar",
        "annote": "Weak",
    },
    ris(TY="CHAP", TI="A", A2="Li, Wei", SN="9781234567897", M3="Review", ET="2", C7="9", RN="Weak"): {
        "TY": "CHAP",
        "A2": "Li, Wei",
        "issn": "9781234567897",
        "isbn": "9781234567897",
        "M3": "Review",
        "publication type": "Review",
        "ET": "2",
        "edition": "2",
        "C7": "9",
        "article number": "9",
        "RN": "Weak",
    },
    "PT J\nTI A\nBP 3\nEP 9\nTC 4\nDT Letter\nER": {
        "PT": "J",
        "BP": "3",
        "EP": "9",
        "pages": "3-9",
        "TC": "4",
        "DT": "Letter",
        "publication type": "Letter",
    },
    "PMID- 1\nTI  - A\nPT  - Letter\nPT  - Review": {"PT": ["Letter", "Review"], "publication type": "Letter; Review"},
    "Title,Note,My notes,Collections,Cited by,Volume\nA,Weak,Short,Mine,4,7": {
        "Note": "Weak",
        "My notes": "Short",
        "Collections": "Mine",
        "Cited by": "4",
        "Volume": "7",
    },
}


@pytest.mark.parametrize("content", OLD_EXTRAS, ids=range(len(OLD_EXTRAS)))
def test_a_stored_record_is_upgraded_to_what_its_file_gives_now(read, content):
    [paper] = read(content)

    old = Paper(**vars(paper) | {"citation": {}, "extra": OLD_EXTRAS[content]})

    assert upgraded(old) == paper == upgraded(paper)


def test_an_upgrade_keeps_what_no_field_holds():
    extra = {"Note": "Weak", "Collections": "Mine", "Date": "2020-03-14", "Cited by": "4", "Volume": "ask Ada"}

    assert upgraded(Paper(title="A", year=2020, extra=extra)).extra == extra


@pytest.mark.parametrize("extra", [{"AUC": 0.91, "N2": 0, "area": "reefs"}, {"location": "top shelf", "chapter": "2"}])
def test_an_upgrade_does_not_take_the_users_own_columns_for_a_formats(extra):
    assert upgraded(Paper(title="A", extra=extra)) == Paper(title="A", extra=extra)


@pytest.mark.parametrize("pages", ["12-Mar", "Oct-30", "2024-03-12", "3/12/2024"])
def test_what_a_spreadsheet_did_to_numbers_is_not_cited(pages):
    paper = to_paper({"Title": "A", "Volume": "7.0", "Pages": pages})

    assert entry(paper) == {"@": "misc", "title": "A", "volume": "7"}
