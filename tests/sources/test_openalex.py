from datetime import date

import pytest

from tests.sources.fakes import Shelf, openalex, titled, work


def test_the_cursor_is_followed_to_the_end(web):
    web.answer = openalex(range(25))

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


def test_a_later_page_that_needs_a_key_says_so_and_resumes_with_one(web, monkeypatch):
    service = openalex(range(25))
    web.answer = lambda got: service(got) if got.query["cursor"] == "*" or "api_key" in got.query else (401, "", {})

    shelf = Shelf().fetch("openalex", "bees")
    assert "10 of 25" in shelf.failure
    assert shelf.failure.endswith("set OPENALEX_API_KEY.")

    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")
    assert len(shelf.fetch("openalex", "bees").papers) == 15


def test_an_interrupted_run_resumes(web):
    web.answer = openalex(range(25))

    shelf = Shelf().fetch("openalex", "bees", pages=2).fetch("openalex", "bees")

    assert (len(shelf.papers), shelf.titles, shelf.failure) == (5, titled(range(25)), "")


@pytest.mark.parametrize("change", ["new paper", "expired cursor", "other date"])
def test_a_place_that_cannot_be_trusted_starts_again(web, change):
    web.answer = openalex(range(1, 25))
    shelf = Shelf().fetch("openalex", "bees", pages=2)
    numbers = range(0 if change == "new paper" else 1, 25)
    web.requests.clear()
    expired = change == "expired cursor"
    web.answer = lambda request: (400, {}, {}) if expired and len(web.requests) == 1 else openalex(numbers)(request)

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
