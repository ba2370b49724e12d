from datetime import date, datetime, timedelta

import pytest

from explorer.errors import InvalidArgument
from explorer.sources import arxiv as module
from explorer.sources.arxiv_query import to_search
from tests.sources.fakes import Shelf, arxiv, atom, preprint, titled


@pytest.fixture
def entries(web):
    entries = [preprint(number) for number in range(1, 46)]
    web.answer = arxiv(entries)
    return entries


@pytest.mark.parametrize(
    ("typed", "sent"),
    [
        ("cs.LG", "cat:cs.LG"),
        ("CS.lg, stat.ml", "cat:cs.LG OR cat:stat.ML"),
        ("cs.LG OR hep-th", "cat:cs.LG OR cat:hep-th"),
        ("cond-mat.Str-El", "cat:cond-mat.str-el"),
        ("math", "cat:math.*"),
        ("math reasoning", "all:math AND all:reasoning"),
        ('cs.CL "reward hacking"', 'cat:cs.CL AND (all:"reward hacking")'),
        ("cs.LG ANDNOT cs.CV", "cat:cs.LG ANDNOT cat:cs.CV"),
        ("bees OR wasps", "all:bees OR all:wasps"),
        ('BERT: multi-agent "open', 'all:BERT AND all:"multi-agent" AND all:open'),
        ("theory of mind", "all:theory AND all:mind"),
        ("Is attention enough for The task?", "all:attention AND all:enough AND all:task"),
        ('"theory of mind" in cs.CL', 'cat:cs.CL AND (all:"theory of mind")'),
        ("bees OR the wasps", "all:bees OR all:wasps"),
        ("au:Hinton AND ti:capsules", "au:Hinton AND ti:capsules"),
    ],
)
def test_a_query_is_put_in_arxivs_syntax(typed, sent):
    assert to_search(typed) == sent


@pytest.mark.parametrize("typed", ['"', "AND", "ANDNOT bees", "to be or not to be"])
def test_a_query_with_nothing_to_find_is_refused(typed):
    with pytest.raises(InvalidArgument):
        to_search(typed)


def test_every_page_since_a_date_arrives(entries):
    shelf = Shelf().fetch("arxiv", "cs.LG", since=date(2024, 1, 21))

    assert (shelf.titles, len(shelf.papers), shelf.failure) == (titled(range(20, 46)), 26, "")


def test_a_stop_word_does_not_empty_the_result(entries):
    assert len(Shelf().fetch("arxiv", "theory of mind").papers) == 45


def test_an_empty_answer_is_believed_only_the_second_time(web, caplog):
    web.replies(atom([]), atom([preprint(1)]), atom([]))
    shelf = Shelf().fetch("arxiv", "cs.LG")
    assert (shelf.titles, shelf.papers[0].date) == (titled([1]), "2024-01-02")

    assert "empty page" in shelf.fetch("arxiv", "cs.LG").failure  # this listing is known to have a paper
    assert Shelf().fetch("arxiv", "cs.LG").failure == ""
    assert "retry in ten minutes" in caplog.text


def test_a_split_by_date_loses_no_paper_of_the_minute_that_it_falls_in(web, monkeypatch):
    monkeypatch.setattr(module, "DEPTH", 20)
    moments = (datetime(2024, 1, 1, 12) + timedelta(seconds=13 * number) for number in range(45))
    web.answer = arxiv([preprint(number, published=moment) for number, moment in enumerate(moments)])

    shelf = Shelf().fetch("arxiv", "cs.LG")

    assert (len(shelf.papers), shelf.titles, shelf.failure) == (45, titled(range(45)), "")


def test_a_limit_takes_the_newest_and_says_so(entries, caplog):
    shelf = Shelf().fetch("arxiv", "cs.LG", limit=12)

    assert (shelf.titles, shelf.failure) == (titled(range(34, 46)), "")
    assert "lists 45 papers; taking the first 12" in caplog.text
    assert shelf.fetch("arxiv", "cs.LG", limit=30).titles == titled(range(16, 46))


@pytest.mark.parametrize("total", [0, 2])
def test_an_empty_page_in_mid_listing_is_asked_for_again(web, total):
    web.replies(atom([preprint(2)], 2), atom([], total), atom([preprint(1)], 2))

    shelf = Shelf().fetch("arxiv", "cs.LG")

    assert (shelf.titles, shelf.failure) == (titled([1, 2]), "")


@pytest.mark.parametrize("rest", [atom([], 50), atom([preprint(1)], 50)], ids=["runs dry", "repeats itself"])
def test_a_listing_shorter_than_announced_fails_and_keeps_what_came(web, rest):
    web.replies(atom([preprint(1)], 50), rest)

    shelf = Shelf().fetch("arxiv", "cs.LG")

    assert "1 of" in shelf.failure
    assert "50" in shelf.failure
    assert len(shelf.papers) == 1


def test_an_interrupted_run_resumes_where_it_stopped(entries):
    shelf = Shelf().fetch("arxiv", "cs.LG", since=date(2024, 1, 4), pages=2).fetch("arxiv", "cs.LG")

    assert (len(shelf.papers), shelf.titles, shelf.failure) == (23, titled(range(3, 46)), "")


@pytest.mark.parametrize(("added", "removed"), [([46], []), ([], [44]), ([0], [44])])
def test_resuming_skips_nothing_when_the_listing_has_shifted(entries, added, removed):
    shelf = Shelf().fetch("arxiv", "cs.LG", pages=2)
    entries[:] = [preprint(number) for number in {*range(1, 46), *added} - {*removed}]

    assert shelf.fetch("arxiv", "cs.LG").titles == titled([*range(1, 46), *added])


def test_an_earlier_date_goes_back_for_older_papers(entries):
    shelf = Shelf().fetch("arxiv", "cs.LG", since=date(2024, 2, 1))

    assert shelf.fetch("arxiv", "cs.LG", since=date(2024, 1, 1)).titles == titled(range(1, 46))


def test_the_next_run_finds_new_late_and_revised_papers_without_listing_all(web, entries):
    shelf = Shelf().fetch("arxiv", "cs.LG", since=date(2024, 1, 3))
    entries += [preprint(number) for number in range(46, 60)]
    entries.append(preprint(42, id="2401.09999v1", title="Held in moderation"))
    entries[4] = preprint(5, id="2401.00005v2", title="Second thoughts", updated=datetime(2024, 3, 1))

    shelf.fetch("arxiv", "cs.LG")

    assert shelf.titles == titled(range(2, 60)) | {"Held in moderation", "Second thoughts"}
    assert [paper.arxiv_id for paper in shelf.papers if paper.title == "Second thoughts"] == ["2401.00005"]
    assert len(shelf.papers) == 30
    assert len(shelf.fetch("arxiv", "cs.LG").papers) == 10


@pytest.mark.parametrize("cut", [{"pages": 1}, {"limit": 5}])
def test_a_catch_up_that_is_cut_short_leaves_no_gap(entries, cut):
    shelf = Shelf().fetch("arxiv", "cs.LG")
    entries += [preprint(number) for number in range(46, 90)]

    assert shelf.fetch("arxiv", "cs.LG", **cut).fetch("arxiv", "cs.LG").titles == titled(range(1, 90))


@pytest.mark.parametrize("step", [1, -1])
def test_catching_up_does_not_rely_on_arxiv_sorting(web, step):
    entries = [preprint(number) for number in range(1, 46)][::step]
    web.answer = arxiv(entries, obedient=False)
    shelf = Shelf().fetch("arxiv", "cs.LG")
    entries.insert(30 if step == 1 else 3, preprint(46))

    assert shelf.fetch("arxiv", "cs.LG").titles == titled(range(1, 47))


def test_a_listing_too_deep_to_page_is_split_by_date(web, entries, monkeypatch):
    monkeypatch.setattr(module, "DEPTH", 20)

    shelf = Shelf().fetch("arxiv", "cs.LG")
    assert (len(shelf.papers), shelf.titles, shelf.failure) == (45, titled(range(1, 46)), "")

    entries += [preprint(number) for number in range(46, 90)]
    assert shelf.fetch("arxiv", "cs.LG").titles == titled(range(1, 90))
    assert max(int(request.query["start"]) for request in web.requests) < 20


def test_resuming_after_a_split_by_date_still_reaches_the_end(entries, monkeypatch):
    monkeypatch.setattr(module, "DEPTH", 20)

    shelf = Shelf().fetch("arxiv", "cs.LG", pages=2).fetch("arxiv", "cs.LG")

    assert (shelf.titles, shelf.failure) == (titled(range(1, 46)), "")


def test_recorded_pages_are_read(web, recording):
    web.replies(recording("arxiv/search_page1.xml"), recording("arxiv/search_page2.xml"))

    shelf = Shelf().fetch("arxiv", "testing", limit=20)

    first = shelf.papers[0]
    assert (len(shelf.titles), shelf.failure, web.requests[1].query["start"]) == (20, "", "10")
    assert (first.arxiv_id, first.year, first.url) == ("2202.12139", 2022, "https://arxiv.org/abs/2202.12139")
    assert all(paper.abstract and paper.authors for paper in shelf.papers)


@pytest.mark.parametrize("status", [200, 400])
def test_arxivs_error_entry_is_reported_not_stored(web, recording, status):
    web.replies((status, recording("arxiv/error_400_bad_id.xml"), {}))

    shelf = Shelf().fetch("arxiv", "testing")

    assert "incorrect id format for abc" in shelf.failure
    assert (shelf.papers, len(web.requests)) == ([], 1)
