from pathlib import Path

import pytest

from explorer.drafts.manuscript import read_draft
from explorer.drafts.pdf import join_pages, without_line_numbers
from explorer.drafts.references import ReferenceList

EXPORTS = Path(__file__).parents[3] / "shared" / "exports"
LINES = """Abstract
We count the bees of one hive for 12
weeks, and find that wasps make a differ-
ence to how many of them come home.
1 Introduction
Hives are busy places in the summer.
References
[1] F. Author. Wasps at large in the
apiaries of the north. 2020.""".splitlines()


def typeset(path, margin):
    """One page, with line numbers `margin` points from its left edge, if anywhere."""
    words = [(18, 100, 740, "Counting Bees")]
    for row, line in enumerate(LINES):
        words += [(10, 100, 700 - 14 * row, line)] + [(6, margin, 700 - 14 * row, row + 8)] * bool(margin)
    page = "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for size, x, y, text in words)
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman>>>>>>>>",
        f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
    ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF")
    return path


@pytest.mark.parametrize("margin", [None, 70, 400])
def test_a_review_copy_reads_like_the_plain_one(tmp_path, margin):
    draft = read_draft(typeset(tmp_path / "paper.pdf", margin))

    abstract = (
        "We count the bees of one hive for 12 weeks, and find that wasps make a difference "
        "to how many of them come home."
    )
    assert (draft.title, draft.abstract) == ("Counting Bees", abstract)
    assert [(passage.section, passage.text) for passage in draft.passages] == [
        ("Abstract", abstract),
        ("1 Introduction", "Hives are busy places in the summer."),
    ]
    assert "Wasps at large in the apiaries of the north" in ReferenceList(draft.references)


def test_a_numbered_table_is_not_taken_for_line_numbers():
    pages = ["Plain words.\n" * 30 + "".join(f"{number} layers\n" for number in range(1, 7))]

    assert without_line_numbers(pages) == pages


def test_page_furniture_is_removed():
    pages = [f"000\nUnder review\nWords on page {word}\n{number}" for number, word in enumerate("abc")]

    assert join_pages(pages).splitlines() == [f"Words on page {word}" for word in "abc"]


@pytest.mark.skipif(not EXPORTS.is_dir(), reason="the real exports in ../shared/exports are absent")
def test_a_real_two_column_pdf_is_read_by_section():
    draft = read_draft(EXPORTS / "two_column_acl.pdf")

    sections = list(dict.fromkeys(passage.section for passage in draft.passages))
    assert draft.title.startswith("How to make words with vectors")
    assert sections[:2] == ["Abstract", "1 Introduction"]
    assert sections[-1].endswith("Conclusion")
    assert "Near-optimal" in draft.references
    assert "Near-optimal" not in str(draft.passages)
