import datetime

import pytest

from explorer import Paper
from explorer.formats.records.fields import to_paper


@pytest.mark.parametrize(
    "date",
    [
        *("2021-03-14", "2021/3/14/", "2021-03-14T09:30:00Z", "20210314", "2021 Mar 14", "2021年3月14日"),
        *("14 March 2021", "March 14th, 2021", "14. März 2021", "14 de marzo de 2021", "14-Mar-21", "14.03.2021"),
        *("3/14/2021", "14/03/21", "3/14/2021 9:30", "Sun, 14 Mar 2021 19:18:42 GMT", 44269, 1615714200000),
        datetime.date(2021, 3, 14),
        {"date-parts": [[2021, 3, 14], [2021, 3, 18]]},
        [{"year": "2021", "month": "3", "day": "14"}],
    ],
)
def test_a_day_is_found_in_any_spelling(date):
    paper = to_paper({"date": date})

    assert (paper.year, paper.date) == (2021, "2021-03-14")


@pytest.mark.parametrize(
    ("date", "known"),
    [
        *((text, "2021-03") for text in ("2021-03", "03/2021", "Mar-21", "2021 Mar-Apr", "2021/03//", "2021-03-00")),
        *((text, "2021") for text in (2021, "Spring 2021", "2021///", "2021-2022", "2021/22", "03/04/2021")),
        ("2021-02-30", "2021-02"),
        ("in press", ""),
    ],
)
def test_a_date_is_kept_only_as_far_as_it_is_certain(date, known):
    assert to_paper({"date": date}).date == known


def test_the_year_column_decides_and_a_date_that_says_more_stays_in_extra():
    assert to_paper({"Year": 2021, "Date": "2020-12-30"}).date == "2021"
    assert to_paper({"Year": 2021, "Month": "March"}).date == "2021-03"
    assert to_paper({"Year": 2021, "Date": "2021-03-14"}) == Paper(year=2021, date="2021-03-14")
    for text in ("2020-12-30", "03/04/2021", "Jan-Feb 2021"):
        assert to_paper({"Year": 2021, "Date": text}).extra == {"Date": text}


@pytest.mark.parametrize(
    "content",
    [
        "@misc{a, title={A}, date={2021-03-14}}",
        "@misc{a, title={A}, year=2021, month=mar, day=14}",
        "TY  - JOUR\nTI  - A\nPY  - 2021\nDA  - Mar 14\nER  - ",
        "TY  - JOUR\nTI  - A\nY1  - 2021/03/14/\nY2  - 2021/09/01\nER  - ",
        "PMID- 1\nDP  - 2021 Mar 14\nTI  - A",
        "PT J\nTI A\nPD MAR 14\nPY 2021\nER",
        "%0 Journal Article\n%T A\n%D 2021\n%8 March 14",
        '[{"title": "A", "issued": {"date-parts": [[2021, 3, 14]]}}]',
        "<PubmedArticle><a><Article><ArticleTitle>A</ArticleTitle><Journal><JournalIssue><PubDate><Year>2021</Year>"
        "<Month>Mar</Month><Day>14</Day></PubDate></JournalIssue></Journal></Article></a></PubmedArticle>",
    ],
    ids=range(9),
)
def test_every_format_gives_the_date(read, content):
    assert read(content)[0].date == "2021-03-14"


def test_a_year_given_as_a_number_may_be_an_early_one():
    assert to_paper({"year": 1202}).year == 1202
