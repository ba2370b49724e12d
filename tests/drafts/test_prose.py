import pytest

from explorer.drafts.manuscript import read_draft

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


@pytest.mark.parametrize("space", [" ", "\t", "\xa0"])
def test_headings_are_told_by_their_look(space):
    draft = read_draft(PAPER.replace(" ", space))

    assert (draft.title, draft.abstract, draft.keys) == ("Counting bees", "We count the bees of one hive.", None)
    assert [(passage.section, passage.text) for passage in draft.passages] == [
        ("Abstract", "We count the bees of one hive."),
        ("1 Introduction", "Hives are busy, and 50% of bees are out."),
        ("2.1 Raids by wasps", "They come in autumn."),
        ("Appendix A Proofs", "Every hive has a queen."),
    ]
    assert "Hornets and their kin" in draft.references


def test_an_appendix_is_told_from_a_cited_title_and_a_checklist_is_no_prose():
    entries = (
        "F. Author. 2019.\nA Survey of Bees and\nWasps. Letters.\nS. Writer. 2020. Hives.\nT. Writer. 2021. Combs."
    )
    appendix = "A Proof of Lemma 1\nEvery hive has a queen.\nB More Hives\nThey are the same (Author, 2019)."
    checklist = "NeurIPS Paper Checklist\n1. Claims\nAre they true?\n2. Limitations\nAre they stated?"

    draft = read_draft(f"We count bees.\nReferences\n{entries}\n{appendix}\n{checklist}")

    assert [passage.section for passage in draft.passages] == ["", "A Proof of Lemma 1", "B More Hives"]


@pytest.mark.parametrize("text", ["蜜蜂很忙。", "벌은 매우 바쁜 곤충", "मधुमक्खियाँ फूलों पर जाती हैं", "Пчёлы очень заняты."])
def test_prose_in_any_script_is_kept_and_a_row_of_figures_is_not(text):
    assert [passage.text for passage in read_draft(f"Abstract\n{text}\nResults\nF1 0.91 0.87 0.79").passages] == [text]


def test_the_first_line_of_a_wrapped_paragraph_is_no_title():
    draft = read_draft("We count the bees of one\nhive in early spring.")

    assert (draft.title, draft.passages[0].text) == ("", "We count the bees of one hive in early spring.")
