import textwrap

import pytest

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


def pdf(*pages, title="Microsoft Word - draft7.doc"):
    """A PDF whose pages are lists of lines, each with its type size."""
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    parts = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>",
        f"<</Title({title})>>",
    ]
    for lines in pages:
        text = "".join(f"BT /F {size} Tf 50 {750 - 22 * n} Td ({line}) Tj ET\n" for n, (size, line) in enumerate(lines))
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
