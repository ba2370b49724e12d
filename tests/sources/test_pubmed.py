from datetime import date

import pytest

from explorer.sources import pubmed as module
from tests.sources.fakes import Shelf, pubmed, titled


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(module, "PAGE_SIZE", 10)


def test_ids_are_fetched_in_batches_up_to_the_limit(web):
    web.answer = pubmed(range(1, 40))

    shelf = Shelf().fetch("pubmed", "bees[mh]", since=date(2024, 5, 1), limit=25)

    assert (shelf.titles, shelf.failure, len(web.requests)) == (titled(range(1, 26)), "", 4)
    assert (web.requests[0].query["term"], web.requests[0].query["mindate"]) == ("bees[mh]", "2024/05/01")


def test_resuming_fetches_just_the_missing_papers_of_a_shifted_listing(web):
    web.answer = pubmed(range(1, 26))
    shelf = Shelf().fetch("pubmed", "bees", pages=2)
    web.answer = pubmed([99, *range(25, 1, -1)])

    shelf.fetch("pubmed", "bees")

    assert {paper.title for paper in shelf.papers} == titled([99, 21, 22, 23, 24, 25])
    assert len(shelf.fetch("pubmed", "bees").papers) == 25


def test_a_listed_paper_that_never_comes_fails_after_the_rest(web):
    web.answer = pubmed(range(1, 26), withheld=[3])

    shelf = Shelf().fetch("pubmed", "bees")

    assert "Only 24 of the 25" in shelf.failure
    assert len(shelf.papers) == 24


def test_pubmeds_ceiling_is_explained(web, monkeypatch):
    monkeypatch.setattr(module, "MOST_IDS", 20)
    web.answer = pubmed(range(1, 26))

    shelf = Shelf().fetch("pubmed", "bees")

    assert "only 20 papers for one query, not all 25" in shelf.failure
    assert len(shelf.papers) == 20


def test_a_long_query_is_posted_with_its_key(web, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "s3cret")
    web.answer = pubmed([1, 2])
    query = " OR ".join(f'"term {number}"[tiab]' for number in range(300))

    assert Shelf().fetch("pubmed", query).titles == titled([1, 2])
    assert (web.requests[0].query["term"], web.requests[0].query["api_key"]) == (query, "s3cret")


def test_a_failed_search_is_not_an_empty_one(web):
    web.replies("<eSearchResult><ERROR>Search Backend failed</ERROR></eSearchResult>")

    assert "Search Backend failed" in Shelf().fetch("pubmed", "bees").failure


def test_a_recorded_search_with_no_match_names_the_word(web, recording, caplog):
    web.replies(recording("pubmed/esearch8.xml"))

    shelf = Shelf().fetch("pubmed", "abcXYZ")

    assert (shelf.papers, shelf.failure) == ([], "")
    assert "'abcXYZ'" in caplog.text
    assert "lists no papers" in caplog.text


def test_recorded_articles_are_read(web, recording):
    web.replies(recording("pubmed/esearch1.xml"), recording("pubmed/efetch2.xml"))

    shelf = Shelf().fetch("pubmed", "biopython", limit=2)

    assert ([paper.pmid for paper in shelf.papers], shelf.failure) == (["11748933", "11700088"], "")
