import datetime

import numpy as np
import pandas as pd
import pytest

from explorer.formats.records.fields import tidy, to_paper
from explorer.paper import Paper


@pytest.mark.parametrize(
    "authors",
    [
        "Ada Okafor; Wei Li",
        "Ada Okafor, Wei Li",
        "Ada Okafor, and Wei Li",
        "Ada Okafor & Wei Li et al.",
        "Okafor, Ada and Li, Wei",
        "Okafor, Ada (57190000001); Li, Wei (57190000002)",
        "Ada Okafor\nWei Li",
        "['Ada Okafor', 'Wei Li']",
        np.array(["Ada Okafor", "Wei Li"]),
        [{"name": "Ada Okafor"}, {"given": "Wei", "family": "Li"}],
    ],
    ids=range(10),
)
def test_authors_come_one_by_one_given_name_first(authors):
    assert to_paper({"authors": authors}).authors == ("Ada Okafor", "Wei Li")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("van der Berg, Anna", ("Anna van der Berg",)),
        ("Okafor AB, Li W", ("A.B. Okafor", "W. Li")),
        ("Okafor, A., Li, W.", ("A. Okafor", "W. Li")),
        ("李伟，王芳", ("李伟", "王芳")),
        ("[No author name available]", ()),
    ],
)
def test_particles_initials_and_placeholders_are_understood(text, names):
    assert to_paper({"authors": text}).authors == names


@pytest.mark.parametrize(
    "date",
    [
        *(1998, 1998.0, "1998.0", "1,998", "1.998E+03", "１９９８", "1998-03-04", "04.03.1998", "3/4/98", "4-Mar-98"),
        *(
            "Spring 1998",
            "1998年3月",
            "19980304",
            35858,
            888800000000,
            datetime.date(1998, 3, 4),
            {"date-parts": [[1998]]},
        ),
    ],
)
def test_the_year_is_found_in_any_date(date):
    assert to_paper({"date": date}).year == 1998


def test_tidying_a_name_twice_is_tidying_it_once():
    paper = to_paper({"authors": ["Li, Wei\\"]})

    assert tidy(paper) == paper


def test_a_value_that_does_not_suit_its_field_is_kept_aside():
    paper = to_paper({"year": "in press", "doi": "ask the author", "pmid": "3.12E+07"})

    assert paper == Paper(extra={"year": "in press", "doi": "ask the author", "pmid": "3.12E+07"})


@pytest.mark.parametrize(
    "nothing", ["N/A", "#N/A", "[No abstract available]", "Abstract Unavailable", "-", float("nan"), pd.NA, None]
)
def test_a_placeholder_is_no_abstract(nothing):
    assert to_paper({"title": "A", "abstract": nothing}) == Paper(title="A")


@pytest.mark.parametrize(
    "notice",
    [
        "© 2020 A Press. All rights reserved.",
        "(C) 2020 A Press",
        "Copyright 2020 by the authors.",
        "[ABSTRACT FROM AUTHOR] Copyright of Reefs is the property of A Press and its content may not be copied."
        + " More terms." * 60,
    ],
    ids=range(4),
)
def test_a_copyright_notice_is_cut_off_and_the_original_kept(notice):
    paper = to_paper({"abstract": f"Reefs recover. {notice}"})

    assert paper.abstract == "Reefs recover."
    assert paper.original == tidy(paper).original == {"abstract": f"Reefs recover. {notice}"}


def test_an_abstract_about_copyright_stays_whole():
    text = "We ask (a) who owns code and (b) why. (c) Copyright is weak. Copyright 1976 reforms did little."

    assert to_paper({"abstract": text}).abstract == text


def test_identifiers_are_found_in_links_and_in_zoteros_extra_field():
    paper = to_paper({"url": "https://arxiv.org/abs/1706.03762v2", "Extra": "Cited: 3 PMID: 123 DOI: 10.1234/A"})

    assert (paper.arxiv_id, paper.pmid, paper.doi) == ("1706.03762", "123", "10.1234/a")


@pytest.mark.parametrize("ending", ["--", "-- Provided by publisher."])
def test_a_library_catalogues_quotes_around_a_summary_are_dropped(ending):
    summary = 'A history of "coral" and of the people who have studied it.'

    assert to_paper({"abstract": f'"{summary}"{ending}'}).abstract == summary
