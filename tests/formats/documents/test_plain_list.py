import textwrap
from pathlib import Path

import pytest

from explorer import read_papers
from tests.formats.library import ABSTRACTS, TITLES, sample

SEEDS = Path(__file__).resolve().parents[3] / "seeds"
PAIRS = list(zip(TITLES, ABSTRACTS, strict=True))


@pytest.mark.parametrize("wrap", [str, textwrap.fill], ids=["whole lines", "wrapped"])
@pytest.mark.parametrize("gap", ["\n", "\n\n", "\n \n\n\n", "\n---\n"], ids=["none", "line", "lines", "rule"])
@pytest.mark.parametrize("marker", ["", "{}. ", "[{}] ", "{})\t", "- "])
def test_abstracts_are_told_apart_however_they_are_laid_out(read, wrap, gap, marker):
    text = gap.join(wrap(marker.format(number) + abstract) for number, abstract in enumerate(ABSTRACTS, 1))

    assert [paper.abstract for paper in read(text)] == ABSTRACTS


@pytest.mark.parametrize(
    "layout",
    [
        "{1}\n{2}\n\n",
        "{1}\n{2}\n",
        "{1}\n\n{2}\n\n",
        "Title: {1}\nAbstract: {2}\n",
        "{0}. {1}\n{2}\n\n",
        "## {1}\n\n{2}\n\n",
    ],
)
def test_a_title_above_its_abstract_is_recognised(read, layout):
    text = "".join(layout.format(number, *pair) for number, pair in enumerate(PAIRS, 1))

    assert [(paper.title, paper.abstract) for paper in read(text)] == PAIRS


@pytest.mark.parametrize(
    "heading", ["ICML 2025 论文列表", "# icml 2025", "ICML2025", "Papers from ICML 2025:", "ICML'25"]
)
def test_a_heading_gives_venue_year_and_ids(read, heading):
    papers = read("\n\n".join([heading, *ABSTRACTS]))

    assert [(paper.id, paper.venue, paper.year) for paper in papers] == [
        (f"icml2025-0{n}", "ICML", 2025) for n in "123"
    ]


def test_each_heading_starts_its_own_count(read):
    papers = read(sample("list.txt") + "\n" + sample("list.txt").replace("ICML", "ICLR"))

    assert [paper.id for paper in papers[2:4]] == ["icml2025-03", "iclr2025-01"]


def test_a_caption_is_not_a_paper_and_is_mentioned(read, caplog):
    assert [paper.abstract for paper in read("\n\n".join(["Things to read", *ABSTRACTS]))] == ABSTRACTS
    assert "Things to read" in caplog.text


def test_a_list_of_titles_gives_one_paper_a_line(read):
    assert [(paper.title, paper.abstract) for paper in read("\n".join(TITLES))] == [(title, "") for title in TITLES]


def test_the_seed_lists_and_their_titles_name_the_same_38_papers():
    lists = [paper for name in ("icml2025.txt", "iclr2025.txt") for paper in read_papers(SEEDS / name)]
    table = list(read_papers(SEEDS / "titles.csv"))

    assert len(lists) == 38
    assert sorted(paper.id for paper in lists) == sorted(paper.id for paper in table)
    assert min(len(paper.abstract) for paper in lists) > 500
    assert all(paper.title and paper.authors and paper.url for paper in table)


def test_a_mostly_english_list_in_a_chinese_encoding_is_read_once_that_is_named(read):
    text = (SEEDS / "icml2025.txt").read_text(encoding="utf-8")

    assert read(text.encode("gb18030"), encoding="gb18030") == read(text)


def test_an_encoding_that_was_guessed_is_named_with_the_option_that_overrules_it(read, caplog):
    assert [
        paper.abstract for paper in read("\n\n".join(ABSTRACTS).replace("We", "Müller’s team").encode("cp1252"))
    ] == [abstract.replace("We", "Müller’s team") for abstract in ABSTRACTS]
    assert "read as cp1252. If accents look wrong, read it with encoding=" in caplog.text
