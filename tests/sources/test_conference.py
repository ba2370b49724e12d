import pytest

from tests.sources.fakes import Shelf, event, programme, titled


def test_an_oral_and_its_poster_are_one_paper(web):
    oral = event(11, name="PAPER 1", eventtype="Oral", paper_url="", abstract="Only the oral has this.")
    retitled = event(2, id=12, name="Paper two", eventtype="Oral")
    web.replies(programme(oral, retitled, event(1, abstract=None), event(2), event(3)))

    shelf = Shelf().fetch("ICML", "2025")

    first = shelf.papers[0]
    assert ([paper.title for paper in shelf.papers], shelf.failure) == (["Paper 1", "Paper 2", "Paper 3"], "")
    assert (first.abstract, first.openreview_id) == ("Only the oral has this.", "forum00001")
    assert (first.venue, first.year) == ("ICML", 2025)
    assert [request.path for request in web.requests] == ["/static/virtual/data/icml-2025-orals-posters.json"]


def test_an_oral_with_another_title_and_a_made_up_forum_joins_its_poster(web):
    made_up = "https://openreview.net/forum?id=2025-Oral--{}-29ca3cc8"
    other_track = event(2, sourceid=4871, authors=[{"fullname": "Other Author"}])
    oral = event(11, name="A new title", eventtype="Oral", sourceid=-4871, paper_url=made_up.format(4871))
    alone = event(12, eventtype="Oral", sourceid=-5, paper_url=made_up.format(5))
    web.replies(programme(oral, alone, other_track, event(1, sourceid=4871), event(3, sourceid=4871)))

    papers = Shelf().fetch("iclr", "2025").papers

    assert [(paper.title, paper.openreview_id) for paper in papers] == [
        ("Paper 2", "forum00002"),
        ("Paper 1", "forum00001"),
        ("Paper 3", "forum00003"),
        ("Paper 12", ""),
    ]
    assert papers[-1].url == "https://iclr.cc/virtual/2025/poster/12"


def test_two_teams_with_one_title_stay_two_papers(web):
    web.replies(programme(event(1), event(2, name="Paper 1", authors=[{"fullname": "Other Author"}])))

    assert len(Shelf().fetch("icml", "2025").papers) == 2


def test_nulls_and_entities_are_expected(web):
    bare = event(1, name="Q&amp;A", authors=None, paper_url=None, keywords=None)
    web.replies(programme(bare, event(2, authors=[{"fullname": None}]), event(3, name=None, abstract=None)))

    shelf = Shelf().fetch("iclr", "2025")

    assert [(paper.title, paper.authors) for paper in shelf.papers] == [("Q&A", ()), ("Paper 2", ())]
    assert shelf.papers[0].url == "https://iclr.cc/virtual/2025/poster/1"
    assert len(shelf.skipped) == 1


def test_abstracts_come_from_the_second_file(web):
    web.replies(programme(event(1, abstract=None), event(2, abstract="")), {"1": "One.", "2": "Two."})

    assert [paper.abstract for paper in Shelf().fetch("icml", "2026").papers] == ["One.", "Two."]
    assert web.requests[1].path.endswith("/icml-2026-abstracts.json")


@pytest.mark.parametrize(("status", "fails"), [(404, False), (500, True)])
def test_missing_abstracts_are_never_silent(web, caplog, status, fails):
    web.replies(programme(event(1, abstract=None)), (status, "", {}))

    shelf = Shelf().fetch("icml", "2026")

    assert shelf.titles == titled([1])
    assert "abstracts" in (shelf.failure if fails else caplog.text)
    assert bool(shelf.failure) == fails


def test_fewer_rows_than_the_count_fails(web):
    web.replies(programme(event(1), event(2), count=200))

    shelf = Shelf().fetch("neurips", "2025")

    assert "Only 2 of the 200" in shelf.failure
    assert shelf.titles == titled([1, 2])


@pytest.mark.parametrize("reply", [(404, "", {}), programme()])
def test_a_year_that_is_not_out_is_explained(web, reply):
    web.replies(reply)

    assert "no list of papers for ICML 2031" in Shelf().fetch("icml", "2031").failure


def test_recorded_rows_are_read(web, recording):
    web.replies(recording("conference-virtual/neurips2025_subset.json"))

    papers = Shelf().fetch("neurips", "2025").papers

    assert [paper.openreview_id for paper in papers] == ["7HVADbW8fh", "1tzlbKySxX", "1kPO9vCRbg"]
    assert (papers[0].authors[0], papers[2].extra["decision"]) == ("Miaomiao Huang", "Accept (oral)")
