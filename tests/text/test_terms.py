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
