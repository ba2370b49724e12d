import json
from datetime import date

import pytest

from explorer.errors import InvalidArgument
from explorer.formats.json.openalex import work_to_paper
from explorer.sources import openalex as module
from explorer.sources.services import fetch_pages
from tests.sources.fakes import OpenAlex, Shelf, titled, work


@pytest.fixture(autouse=True)
def key(web, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")


@pytest.fixture
def no_key(key, monkeypatch):
    monkeypatch.delenv("OPENALEX_API_KEY")


def test_the_cursor_is_followed_to_the_end(web):
    web.answer = OpenAlex(range(25))

    shelf = Shelf().fetch("OpenAlex", "honey bees", since=date(2024, 5, 1))

    assert (shelf.titles, shelf.failure, len(web.requests)) == (titled(range(25)), "", 3)
    assert web.requests[0].query["search"] == "honey bees"
    assert web.requests[0].query["filter"] == "from_publication_date:2024-05-01"


def test_a_query_in_filter_syntax_is_a_filter(web):
    Shelf().fetch("openalex", "authorships.author.id:A1", since=date(2024, 5, 1))

    assert web.requests[0].query["filter"] == "authorships.author.id:A1,from_publication_date:2024-05-01"
    assert "search" not in web.requests[0].query


def test_a_cursor_that_ends_early_fails(web):
    web.replies({"meta": {"count": 9, "next_cursor": None}, "results": [work(1)]})

    assert "Only 1 of the 9" in Shelf().fetch("openalex", "bees").failure


def test_without_a_key_numbered_pages_take_the_place_of_cursors(web, no_key):
    web.answer = OpenAlex(range(35))

    shelf = Shelf().fetch("openalex", "bees", pages=3)
    assert len(shelf.papers) == 20
    shelf.fetch("openalex", "bees")

    assert (len(shelf.papers), shelf.titles, shelf.failure) == (15, titled(range(35)), "")
    assert Shelf().fetch("openalex", "bees", limit=15).titles == titled(range(15))


def test_beyond_the_numbered_pages_a_key_is_asked_for_and_then_reaches_the_end(web, no_key, monkeypatch):
    monkeypatch.setattr(module, "NUMBERED_PAGES", 2)
    web.answer = OpenAlex(range(25))

    shelf = Shelf().fetch("openalex", "bees")
    assert "20 of 25" in shelf.failure
    assert shelf.failure.endswith("set OPENALEX_API_KEY.")

    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")
    assert (shelf.fetch("openalex", "bees").titles, shelf.failure) == (titled(range(25)), "")


@pytest.mark.parametrize(("typed", "sent"), [("Do bees sleep?", "Do bees sleep"), ("A* search", "A search")])
def test_a_question_or_an_asterisk_can_be_searched_for(web, typed, sent):
    web.answer = OpenAlex([1])

    assert Shelf().fetch("openalex", typed).titles == titled([1])
    assert web.requests[0].query["search"] == sent


@pytest.mark.parametrize("typed", ["?", "bees " * 400])
def test_a_search_that_would_be_refused_is_not_sent(no_key, typed):
    with pytest.raises(InvalidArgument):
        fetch_pages("openalex", typed)


def test_a_recorded_work_is_the_same_paper_with_only_the_selected_fields(web, recording):
    whole = json.loads(recording("openalex/work_journal.json"))
    web.answer = lambda request: {
        "meta": {"count": 1},
        "results": [{name: whole[name] for name in request.query["select"].split(",")}],
    }

    (paper,) = Shelf().fetch("openalex", "isomerase").papers

    assert paper == work_to_paper(whole)
    assert (paper.date, paper.citation_count) == ("2006-12-20", whole["cited_by_count"])
    assert [f"https://openalex.org/{name}" for name in paper.references] == whole["referenced_works"] != []


def test_an_interrupted_run_resumes(web):
    web.answer = OpenAlex(range(25))

    shelf = Shelf().fetch("openalex", "bees", pages=2).fetch("openalex", "bees")

    assert (len(shelf.papers), shelf.titles, shelf.failure) == (5, titled(range(25)), "")


@pytest.mark.parametrize("change", ["new paper", "expired cursor", "other date"])
def test_a_place_that_cannot_be_trusted_starts_again(web, change):
    web.answer = OpenAlex(range(1, 25))
    shelf = Shelf().fetch("openalex", "bees", pages=2)
    numbers = range(0 if change == "new paper" else 1, 25)
    web.requests.clear()
    expired = change == "expired cursor"
    web.answer = lambda request: (400, {}, {}) if expired and len(web.requests) == 1 else OpenAlex(numbers)(request)

    shelf.fetch("openalex", "bees", since=date(2020, 1, 1) if change == "other date" else None)

    assert (len(shelf.papers), shelf.failure) == (len(numbers), "")


def test_a_work_without_text_is_reported(web):
    blank = work(2) | {"title": None, "abstract_inverted_index": None}
    web.replies({"meta": {"count": 2}, "results": [work(1), blank]})

    shelf = Shelf().fetch("openalex", "bees")

    assert [(skip.position, skip.reason) for skip in shelf.skipped] == [(2, "10.1234/w2 has no title or abstract")]
    assert shelf.failure == ""


def test_a_limit_holds_though_the_recorded_page_is_longer(web, recording):
    web.replies(recording("openalex/list_5.json"))

    shelf = Shelf().fetch("openalex", "anything", limit=3)

    assert (len(shelf.titles), shelf.failure) == (3, "")


def test_a_listed_work_has_all_its_authors(web):
    names = [f"Ana {first}{vowel}{last}" for first in "BCDFGHJKLMN" for vowel in "aeiou" for last in ("rd", "ng")]
    web.answer = OpenAlex([work(1, authorships=[{"author": {"display_name": name}} for name in names]), work(2)])

    assert [len(paper.authors) for paper in Shelf().fetch("openalex", "bees").papers] == [110, 0]
    assert len(web.requests) == 2
