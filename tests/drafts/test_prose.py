from explorer.drafts.prose import join_pages
from explorer.drafts.reading import read_draft

PAPER = """Counting bees

First Author, Some University

Abstract. We count the bees
of one hive.

1 Introduction
Hives are busy, and 50% of bees are out.
2.1 Raids by wasps
They come in autumn.
References
1. Author F. Wasps at large. 2020.
2. Hornets and their kin
Appendix A Proofs
Every hive has a queen.
"""


def test_headings_are_told_by_their_look():
    draft = read_draft(PAPER)

    assert (draft.title, draft.abstract, draft.keys) == ("Counting bees", "We count the bees of one hive.", None)
    assert [(passage.section, passage.text) for passage in draft.passages] == [
        ("Abstract", "We count the bees of one hive."),
        ("1 Introduction", "Hives are busy, and 50% of bees are out."),
        ("2.1 Raids by wasps", "They come in autumn."),
        ("Appendix A Proofs", "Every hive has a queen."),
    ]
    assert "Hornets and their kin" in draft.references


def test_the_first_line_of_a_wrapped_paragraph_is_no_title():
    draft = read_draft("We count the bees of one\nhive in early spring.")

    assert (draft.title, draft.passages[0].text) == ("", "We count the bees of one hive in early spring.")


def test_page_furniture_is_removed():
    pages = [f"Under review\r\nA hyphen on page {word}\r\n{number}" for number, word in enumerate("abc")]

    assert join_pages(pages).splitlines() == [f"A hyphen on page {word}" for word in "abc"]
