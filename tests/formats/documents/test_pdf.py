import json
import textwrap
from pathlib import Path

import pytest

from explorer import Paper, read_papers
from explorer.formats.documents.pdf import page_texts
from tests.formats.library import ABSTRACTS

FRONT = [
    (9, "Journal of Marine Ecology 12"),
    (18, "Coral reefs recover faster"),
    (18, "near seagrass"),
    (11, "Ada Okafor and Wei Li"),
]
ABSTRACT = [(10, line) for line in textwrap.wrap(ABSTRACTS[0])]
BODY = [(12, "1 Introduction"), *((11, line) for line in textwrap.wrap(ABSTRACTS[1]))]


def pdf(*pages, title="Microsoft Word - draft7.doc", author=""):
    """A PDF whose pages are lists of lines, each with its type size and any operators that change its look."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Title({title})/Author({author})>>",
    ]
    for lines in pages:
        text = "".join(
            f"q BT /F {size} Tf 50 {750 - 22 * n} Td {' '.join(look)} ({line}) Tj ET Q\n"
            for n, (size, line, *look) in enumerate(lines)
        )
        parts.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents {len(parts) + 2} 0 R>>")
        parts.append(f"<</Length {len(text)}>>\nstream\n{text}endstream")
    objects = "".join(f"{number} 0 obj\n{part}\nendobj\n" for number, part in enumerate(parts, 1))
    return f"%PDF-1.4\n{objects}trailer\n<</Root 1 0 R/Info 3 0 R>>\n%%EOF\n".encode()


def test_the_title_is_the_largest_text_and_the_abstract_ends_at_the_first_section(read):
    [paper] = read(pdf([*FRONT, (12, "Abstract"), *ABSTRACT, *BODY, (8, "https://doi.org/10.1234/Reef.2021.")]))

    assert (paper.title, paper.abstract) == ("Coral reefs recover faster near seagrass", ABSTRACTS[0])
    assert paper.doi == "10.1234/reef.2021"


def test_the_arxiv_stamp_counts_and_the_ids_of_cited_papers_do_not(read):
    cited = [(12, "References"), (9, "arXiv:1706.03762 doi:10.1234/cited")]

    [paper] = read(pdf([(20, "arXiv:2103.99990v2 [q-bio.PE] 4 Mar 2021"), *FRONT, (12, "ABSTRACT"), *ABSTRACT, *cited]))

    assert (paper.arxiv_id, paper.year, paper.doi) == ("2103.99990", 2021, "")
    assert (paper.title[:11], paper.abstract) == ("Coral reefs", ABSTRACTS[0])


def test_a_scan_is_called_one(refusal):
    assert "probably a scan" in refusal(pdf([], []))


def test_words_broken_at_a_line_end_are_joined(tmp_path):
    (tmp_path / "a.pdf").write_bytes(pdf([(10, "State-space bleach-"), (10, "ing is state-"), (10, "space.")]))

    assert " ".join(page_texts(tmp_path / "a.pdf")[0].split()) == "State-space bleaching is state-space."


@pytest.mark.parametrize(
    "footnote",
    [
        "Frames: https://doi.org/10.5281/zenodo.1",
        "See doi:10.5061/dryad.ab12",
        "Our data are available at https://doi.org/10.1234/store.7",
        "Proceedings DOI: 10.1234/reefs.2023",
        "https://doi.org/10.1007/978-3-030-58452-8",
        "Erratum to: Reefs 12, https://doi.org/10.1234/first",
    ],
)
def test_the_doi_of_a_data_set_a_volume_or_another_paper_is_not_the_papers(read, footnote):
    page = [*FRONT, (12, "Abstract"), *ABSTRACT, *BODY, (8, footnote)]

    assert read(pdf(page))[0].doi == ""
    assert read(pdf([*page, (8, "DOI: 10.1234/own")]))[0].doi == "10.1234/own"


@pytest.mark.parametrize("first", [1, 95])
def test_a_review_copys_line_numbers_are_not_read_as_text(read, first):
    lines = [*FRONT, (12, "Abstract"), *ABSTRACT, *BODY]

    [paper] = read(pdf([(size, f"{number}    {line}") for number, (size, line) in enumerate(lines, first)]))

    assert (paper.title, paper.abstract) == ("Coral reefs recover faster near seagrass", ABSTRACTS[0])


TITLE = "Coral reefs recover faster near seagrass"
TEXT = [(12, "Abstract"), *ABSTRACT, *BODY]
COVER = [(24, "Harbour Research Online"), (10, "This is the accepted manuscript of an article that"), (10, "appeared.")]
PAGES = {
    "a figure's label": [[*FRONT, *TEXT, (30, "Dead Coral In The Bay")]],
    "a figure above the abstract": [[*FRONT, (9, "Okafor, A. 2021"), (24, "Map Of The Reef"), *TEXT]],
    "a footer that is not painted": [[*FRONT, *TEXT, (30, "Typeset by the publisher", "3 Tr")]],
    "a label above the title": [[(30, "The Reef In Spring"), (10, "Figure 1: The site."), *FRONT[1:], *TEXT]],
    "a masthead": [[(28, "Coastal Studies Quarterly"), (18, TITLE), *FRONT[3:], *TEXT]],
    "a thesis's abstract page": [FRONT, [TEXT[0], (10, TITLE.upper()), (10, "Ada Okafor, B.A."), *TEXT[1:]]],
    "white text": [[(30, "Typeset by the publisher", "1 g"), *FRONT, *TEXT]],
    "text off the page": [[(30, "Typeset by the publisher", "0 200 Td"), *FRONT, *TEXT]],
    "a cover sheet": [COVER, [*FRONT, *TEXT]],
    "a cover sheet that does not say so": [[(26, "Papers of the Harbour Trust")], [*FRONT, *TEXT]],
    "a title page": [FRONT, TEXT],
    "the article's kind": [[(18, "Research Article"), *FRONT[1:], *TEXT]],
    "the journal's name": [
        [(8, "Marine Ecology Letters 12 (2021) 1-9"), (20, "Marine Ecology Letters"), *FRONT[1:], *TEXT]
    ],
    "a scan's hidden text": [[(*line, "3 Tr") for line in [*FRONT, *TEXT]]],
    "one size of type": [[(10, line) for _, line in [(0, TITLE), *FRONT[3:], *TEXT]]],
    "a smaller body and no heading": [[*FRONT, (12, "Abstract"), *ABSTRACT, *((9.5, line) for _, line in BODY[1:])]],
    "another language": [[*FRONT, (10, "ZUSAMMENFASSUNG"), *ABSTRACT, *BODY]],
}


@pytest.mark.parametrize("pages", PAGES.values(), ids=PAGES)
def test_nothing_else_on_the_first_pages_is_taken_for_the_title_or_the_abstract(read, pages):
    [paper] = read(pdf(*pages))

    assert (paper.title, paper.abstract) == (TITLE, ABSTRACTS[0])


@pytest.mark.parametrize(
    ("claimed", "authors"),
    [("Ada Okafor", ()), ("Ada Okafor et al.", ()), ("Tom Berg", ()), ("Ada Okafor; Wei Li", ("Ada Okafor", "Wei Li"))],
)
def test_the_authors_in_the_metadata_count_only_if_they_are_all_there_are(read, claimed, authors):
    assert read(pdf([*FRONT, (11, "University of Leith"), *TEXT], author=claimed))[0].authors == authors


def test_a_line_of_the_title_that_ends_like_a_banner_stays(read):
    [paper] = read(pdf([(18, "A Systematic Review"), (18, "of Reef Research"), *FRONT[3:], *TEXT]))

    assert paper.title == "A Systematic Review of Reef Research"


def test_what_cannot_be_told_is_left_empty_or_marked_as_cut(read):
    endless = [(10, "Abstract"), *ABSTRACT * 7]

    assert read(pdf([*FRONT, *BODY]))[0].abstract == ""
    assert read(pdf(TEXT))[0].title == ""
    assert read(pdf([*FRONT, *endless], ABSTRACT * 9))[0].abstract.endswith("…")


@pytest.mark.parametrize("front", [FRONT, [], [(18, "Coral reefs recover"), (11, "Ada Okafor")]], ids=str)
@pytest.mark.parametrize("order", [1, -1])
def test_a_fuller_record_with_the_same_doi_completes_it(index, tmp_path, front, order):
    page = [*front, (12, "Abstract"), *ABSTRACT[:3], (8, "* Corresponding author"), (8, "doi:10.1234/reef")]
    (tmp_path / "a.pdf").write_bytes(pdf(page, author="Ada Okafor"))
    full = Paper(title=TITLE, abstract=ABSTRACTS[0], authors=("Ada Okafor", "Wei Li"), doi="10.1234/reef")

    for source in [tmp_path / "a.pdf", [full]][::order]:
        index.add(source)

    assert [(each.title, each.abstract, each.authors) for each in index] == [(TITLE, full.abstract, full.authors)]


REAL = Path(__file__).parents[4] / "shared" / "real"
EXPECTED = json.loads((REAL / "expected.json").read_text()) if REAL.is_dir() else {}


@pytest.mark.skipif(not EXPECTED, reason="needs the real PDFs in ../shared/real")
@pytest.mark.parametrize("name", [name for name in EXPECTED if name.endswith(".pdf")])
def test_real_papers(name):
    [paper], facts = read_papers(REAL / name), EXPECTED[name]

    assert (paper.title, paper.doi, paper.year) == (
        facts["title"],
        facts.get("doi", paper.doi),
        facts.get("year", paper.year),
    )
    assert paper.abstract.startswith(facts.get("abstract_starts", ""))
    assert paper.abstract.endswith(facts.get("abstract_ends", "."))
    assert len(paper.authors) in facts.get("author_count_one_of", [len(paper.authors)])
