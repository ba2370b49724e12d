import pytest

from explorer.text.terms import terms_of
from tests.storage.made_up import add, ids


@pytest.mark.parametrize(
    ("query", "paper", "other"),
    [
        ("T cells", "Resident T cells", "B cells don't die"),
        ("t cells", "T-cells", "Cells"),
        ("protein S", "Low protein S levels", "The protein's fold"),
        ("Hepatitis A", "Hepatitis A Virus Infection", "Hepatitis. A review"),
        ("vitamin a deficiency", "VITAMIN A DEFICIENCY IN INDIA", "A vitamin deficiency"),
        ("cyclosporin A", "Doses of cyclosporin A in rats", "Cyclosporin is a drug"),
        ("troponin I", "Cardiac troponin I rose", "Here I measure troponin"),
        ("A/B testing", "A/B tests", "A test of B"),
        ("NO release", "NO release", "No release"),
        ("WHO guidelines", "The WHO's guidelines", "Guidelines for those who run"),
        ("childhood ALL", "ALL in childhood", "NOT ALL OF CHILDHOOD IS PLAY"),
        ("uptake of As", "Rice uptake of As in floods", "Uptake. As rice grows"),
    ],
)
def test_a_stop_word_counts_where_it_is_a_name(query, paper, other):
    wanted = set(terms_of(query))

    assert wanted <= set(terms_of(paper))
    assert not wanted <= set(terms_of(other))


@pytest.mark.parametrize(
    "text", ["A reef", "reef AND NOT", "How can I do a reef?", "METHODS A", "It's Towards A Reef", "reef: A what"]
)
def test_ordinary_stop_words_are_dropped(text):
    assert set(terms_of(f"{text} is")) <= {"reef", "method", "toward"}


def test_a_keyword_search_puts_the_paper_with_the_telling_word_first(index):
    add(
        index,
        {"id": "b", "title": "Hepatitis B in prisons", "abstract": "Hepatitis B spread less with hepatitis tests."},
        {"id": "a", "title": "Hepatitis A after the flood", "abstract": "Cases rose for six weeks in the villages."},
    )

    assert ids(index.search("Hepatitis A", mode="keyword")) == ["a", "b"]


@pytest.mark.parametrize(
    ("word", "title", "other"),
    [
        ("μαθηση", "Μηχανική μάθηση", "Μηχανική ρευστών"),
        ("ΚΑΡΚΙΝΟΣ", "Ο καρκίνος του μαστού", "Η νόσος του ήπατος"),
        ("ученые", "Учёные и данные", "Данные и модели"),
        ("تعلم", "تَعَلُّم الآلة", "تصميم الآلة"),
        ("प्रोटीन", "प्रोटीन की संरचना", "प्रकाश की गति"),
        ("단백질", "단백질의 구조를 예측한다", "교통 흐름을 예측한다"),
        ("암", "암의 조기 진단", "암호의 안전성"),
        ("โปรตีน", "การทำนายโครงสร้างโปรตีนด้วยคอมพิวเตอร์", "การพยากรณ์การจราจรในเมือง"),
        ("น้ำ", "คุณภาพน้ำในเมือง", "การจราจรในเมือง"),
    ],
)
def test_a_word_of_another_script_is_found_by_search_and_by_filter(index, word, title, other):
    add(index, {"id": "wanted", "title": title}, {"id": "other", "title": other})

    assert ids(index.search(word, 1, mode="keyword")) == ["wanted"]
    assert ids(index.search(word, mode="keyword", with_=[word])) == ["wanted"]
    assert "wanted" not in ids(index.search(other, mode="keyword", without=[word]))
