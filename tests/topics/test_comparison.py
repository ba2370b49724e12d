import pytest

from explorer.errors import InvalidArgument
from tests.subjects import add_about, add_three_subjects


@pytest.fixture
def topics(index):
    add_about(index, "Gut Microbiome", 5, first=50, venue="Dark Skies", year=1999)
    return add_three_subjects(index).topics(3)


def differences(comparison):
    return [(row.topic.label, row.difference) for row in comparison.rows]


@pytest.mark.parametrize("by", ["year", "venue"])
def test_the_last_two_years_or_the_two_largest_venues_are_compared_by_share(topics, by):
    assert differences(topics.compare(by)) == [
        ("gut microbiome", 0.5),
        ("dark matter", 0.25),
        ("coral bleaching", -0.75),
    ]


def test_any_two_can_be_named_by_words_in_any_case(topics):
    comparison = topics.compare("venue", ("skies", "DARK"))

    assert (comparison.first, comparison.second) == ("Skies", "Dark Skies")
    assert differences(comparison)[-1] == ("dark matter", -0.5)


def test_an_unknown_year_is_answered_with_those_there_are(topics):
    with pytest.raises(InvalidArgument, match="2024; 2025; 1999"):
        topics.compare("year", (2020, 2025))


def test_papers_with_no_year_cannot_be_compared_by_year(index):
    add_about(index, "Solar Wind", 3)

    with pytest.raises(InvalidArgument, match="None of these papers has a year"):
        index.topics().compare("year")
