import json
from datetime import timedelta

import pytest

from explorer.errors import FetchFailed
from explorer.ingest.fetching import references
from tests.sources.fakes import scholarly, work
from tests.storage.made_up import add

W = 1_000_000
ON_ARXIV = {"id": "arxiv", "title": "Paper 1", "arxiv_id": "2401.00001"}
AT_ICML = {"id": "icml", "title": "Paper 2", "authors": ["First Author"], "venue": "ICML", "year": 2024}


def article(number, **changes):
    return {"id": f"a{number}", "title": f"Paper {W + number}", "doi": f"10.1234/w{W + number}"} | changes


def cited_by(index, name):
    return {paper.id for paper in index.papers(cited_by=name)}


def failing(request):
    return 503, "", {}


def test_lists_from_both_services_resolve_to_the_indexs_papers(index, services):
    medical = work(W + 3, doi=None, ids={"pmid": "https://pubmed.ncbi.nlm.nih.gov/9997"})
    preprint = work(W + 4, doi="https://doi.org/10.48550/arxiv.2401.00002")
    services.openalex.works = [work(W + 1, cites=[W + 2, W + 3, W + 4, W + 9]), work(W + 2), medical, preprint]
    journal = scholarly(3, externalIds={"DOI": f"10.1234/W{W + 2}", "CorpusId": 3})
    services.scholar.papers = [scholarly(1, cites=[2, 3, 99]), scholarly(2, cites=[1]), journal]
    index.add([article(1), article(2), {"id": "med", "title": "On fevers", "pmid": "9997"}, ON_ARXIV, AT_ICML])

    report = index.fetch("references")

    assert (report.asked, report.got_references, report.with_references, report.papers) == (5, 3, 3, 5)
    assert (report.added, report.embedded, report.skipped) == (0, 0, [])
    assert cited_by(index, "a1") == {"a2", "med", "icml"}
    assert cited_by(index, "arxiv") == {"icml", "a2"}
    assert cited_by(index, "icml") == {"arxiv"}
    assert (index.get("a2").citation_count, index.get("med").title) == (1, "On fevers")


def test_a_cited_work_can_be_added_by_the_id_in_the_list(index, services):
    services.openalex.works = [work(W + 1, cites=[W + 2]), work(W + 2)]
    services.scholar.papers = [scholarly(1, cites=[5]), scholarly(5, externalIds={"CorpusId": 5})]
    index.add([article(1), ON_ARXIV])
    index.fetch("references")

    index.add([*index.get("a1").references, *index.get("arxiv").references])

    assert [paper.title for name in ("a1", "arxiv") for paper in index.papers(cited_by=name)] == [
        f"Paper {W + 2}",
        "Paper 5",
    ]


def test_nothing_but_public_ids_and_conference_titles_is_sent(index, services, web):
    index.add(
        [
            {"id": "secret1", "title": "Secret draft", "abstract": "Secret idea", "year": 2024},
            {"id": "W7", "title": "Secret submission", "venue": "Submitted to ICLR", "year": 2024},
            article(1, title="Secret working title", note="Secret opinion", id="secret2", keywords=["secret"]),
            AT_ICML | {"note": "Secret opinion", "abstract": "Secret summary"},
        ]
    )

    report = index.fetch("references")

    sent = repr([(request.path, request.query, request.json) for request in web.requests])
    assert "Paper 2" in sent
    assert f"10.1234/w{W + 1}" in sent
    assert not any(word in sent.lower() for word in ("secret", "w7", "first author"))
    assert [notice.facts for notice in report.notices if notice.kind == "not_published"] == [{"papers": 2}]


def test_a_best_guess_that_is_another_paper_gives_no_list(index, services):
    services.scholar.papers = [scholarly(1), scholarly(7, cites=[1], title="Paper 2 revisited from another angle")]
    index.add([AT_ICML])

    assert index.fetch("references").got_references == 0
    assert index.get("icml").aliases == ()


@pytest.mark.parametrize(("bulk_works", "requests"), [(True, 4), (False, 32)])
def test_many_titles_go_in_one_request_and_only_the_rest_one_by_one(index, services, web, bulk_works, requests):
    scholar = services.scholar
    scholar.papers = [scholarly(number, cites=[number + 1]) for number in range(1, 32)]
    scholar.papers[7]["authors"] = [{"name": "Somebody Else"}]
    services.scholar = lambda request: scholar(request) if bulk_works or "bulk" not in request.path else (400, {}, {})
    index.add([AT_ICML | {"id": f"p{number}", "title": f"Paper {number}"} for number in range(1, 31)])

    assert index.fetch("references").got_references == 29

    assert all(cited_by(index, f"p{number}") == {f"p{number + 1}"} for number in (1, 6, 20, 21, 29))
    assert index.get("p8").references == ()
    assert sum(request.path.startswith("/graph") for request in web.requests) == requests


def test_a_list_that_a_batch_cuts_short_is_asked_for_again(index, services):
    services.scholar.papers = [scholarly(1, cites=[4, 5, 6]), *map(scholarly, (4, 5, 6))]
    services.scholar.most_references = 1
    index.add([ON_ARXIV])

    index.fetch("references")

    assert index.get("arxiv").references == ("arxiv:2401.00004", "arxiv:2401.00005", "arxiv:2401.00006")


@pytest.mark.parametrize("credits", [1000, 0])
def test_many_dois_cost_few_credits_and_arrive_even_with_none(index, services, web, credits):
    services.openalex.works = [work(W + number, cites=[W]) for number in range(1, 31)]
    services.openalex.works[0]["doi"] = "https://doi.org/10.1234/a,b"
    services.openalex.credits = credits
    index.add([article(1, doi="10.1234/a,b"), *map(article, range(2, 31))])

    assert index.fetch("references").got_references == 30
    assert (services.openalex.credits, len(web.requests)) == ((999, 2) if credits else (0, 31))


def test_a_failed_run_keeps_its_lists_and_the_next_asks_only_for_the_rest(index, services, web, monkeypatch):
    monkeypatch.setattr(references, "WITH_IDS", 2)
    openalex = services.openalex
    openalex.works = [work(W + number, cites=[W]) for number in range(1, 6)]
    index.add(list(map(article, range(1, 6))))
    services.openalex = lambda request: openalex(request) if len(web.requests) == 1 else failing(request)

    with pytest.raises(FetchFailed, match="2 of 5 papers got a reference list, and 3 are still"):
        index.fetch("references")

    services.openalex = openalex
    report = index.fetch("references")
    assert (report.asked, report.with_references) == (3, 5)
    web.requests.clear()
    assert (index.fetch("references").asked, web.requests) == (0, [])


def test_one_service_carries_on_when_the_other_fails(index, services):
    services.openalex.works = [work(W + 1, cites=[W], doi="https://doi.org/10.48550/arxiv.2401.00001")]
    services.scholar = failing
    index.add([ON_ARXIV])

    report = index.fetch("references")

    assert report.got_references == 1
    assert "service_failed" in [notice.kind for notice in report.notices]


def test_a_paper_with_no_list_is_asked_about_again_only_later_or_by_name(index, services, monkeypatch):
    index.add([article(1)])
    assert [index.fetch("references").asked for _ in range(2)] == [1, 0]
    assert index.fetch("references", "a1").asked == 1

    services.openalex.works = [work(W + 1, cites=[W])]
    monkeypatch.setattr(references, "ASK_AGAIN_AFTER", timedelta(0))
    assert index.fetch("references").got_references == 1


def test_a_list_from_a_file_stays_as_it_is_and_its_paper_can_be_cited(index, services):
    services.openalex.works = [work(W + 1, cites=[W + 5]), work(W + 2, cites=[W + 1])]
    index.add([article(1, references=[f"10.1234/w{W + 5}"]), article(2)])

    index.fetch("references")

    assert index.get("a1").references == (f"10.1234/w{W + 5}",)
    assert cited_by(index, "a2") == {"a1"}


def test_lists_outlive_adding_the_file_again_and_come_back_after_an_undo(index, services):
    services.openalex.works = [work(W + 1, cites=[W])]
    index.add([article(1), article(2)])
    index.fetch("references")
    index.undo()
    assert index.get("a1").references == ()

    assert index.fetch("references").asked == 2
    assert index.add([article(1), article(2)]).unchanged == 2
    assert index.get("a1").references == (f"W{W}",)


def test_the_key_goes_in_a_header_and_requests_are_a_second_apart(index, services, web, monkeypatch):
    monkeypatch.setenv("SEMANTIC_SCHOLAR_API_KEY", "s3cret")
    index.add([AT_ICML, AT_ICML | {"id": "other", "title": "Something else altogether"}])

    index.fetch("references")

    assert [request.headers["x-api-key"] for request in web.requests] == ["s3cret", "s3cret"]
    assert not any("s3cret" in request.address for request in web.requests)
    assert web.waits == [1]


def test_the_command_says_how_many_papers_got_a_list(index, services, cli):
    services.openalex.works = [work(W + 1, cites=[W])]
    index.add([article(1), article(2), {"title": "A draft"}, {"title": "Some notes on ants"}])

    assert cli("fetch", "references", "-i", "mine").stdout.splitlines() == [
        "Asked about 2 papers: 1 got a reference list.",
        "In the index, 1 of 4 papers have one (25%).",
    ]
    assert json.loads(cli("fetch", "references", "-i", "mine", "-f", "json").stdout)["with_references"] == 1


def chapter(name, title):
    return {"id": name, "title": title, "authors": ["Ana Ruiz"], "doi": f"10.1234/w{W + 1}"}


@pytest.mark.parametrize(
    "titles", [("Guano", "Fishing fleets"), ("Coral reefs: how they grow", "Coral reefs: what eats them")]
)
def test_chapters_with_their_books_doi_stay_two_papers(index, services, titles):
    authors = [{"author": {"display_name": "Ana Ruiz"}}]
    services.openalex.works = [work(W + 1, cites=[W], title="Coral reefs", authorships=authors)]
    index.add([chapter("one", titles[0]), chapter("two", titles[1])])

    report = index.fetch("references")

    assert ([paper.title for paper in index], report.merged) == (list(titles), [])


@pytest.mark.parametrize("source", ["references", "around"])
def test_the_work_behind_a_mistyped_doi_is_named_and_not_taken(index, services, source):
    services.openalex.works = [work(W + 1, cites=[W]), work(W + 2, cites=[W])]
    index.add([article(1, title="Recovery of coral reefs"), article(2)])

    report = index.fetch(source, ["a1", "a2"])

    assert (index.get("a1").references, index.get("a1").aliases, index.get("a2").references) == ((), (), (f"W{W}",))
    (told,) = (notice for notice in report.notices if notice.kind == "other_work")
    assert (told.facts["ids"], f"Paper {W + 1}" in told.text) == (["a1"], True)


def test_asking_again_takes_back_the_list_of_another_work(index, services):
    services.openalex.works = [work(W + 1, cites=[W], title="Recovery of coral reefs")]
    index.add([article(1, title="Recovery of coral reefs")])
    index.fetch("references")
    services.openalex.works = [work(W + 1, cites=[W], title="Distant quasars")]

    index.fetch("references", "a1")

    assert (index.get("a1").references, index.get("a1").aliases) == ((), ())


def test_a_conference_paper_with_a_mistyped_doi_is_found_by_its_title(index, services):
    other = scholarly(5, cites=[2], title="Distant quasars", externalIds={"DOI": "10.1234/x", "CorpusId": 5})
    services.scholar.papers = [scholarly(1), scholarly(2, cites=[1]), other]
    index.add([AT_ICML | {"doi": "10.1234/x"}])

    index.fetch("references")

    assert index.get("icml").references == ("arxiv:2401.00001",)


def test_the_command_reports_a_merge_that_a_reply_brings_about(index, services, cli):
    services.scholar.papers = [scholarly(2, cites=[99], externalIds={"ArXiv": "2401.00001", "CorpusId": 2})]
    index.add([ON_ARXIV, AT_ICML])

    printed = cli("fetch", "references", "-i", "mine").stdout

    assert len(index) == 1
    assert "into arxiv: the same arXiv id" in printed


def conference(services, count):
    services.scholar.papers = [scholarly(number, cites=[number + 1]) for number in range(1, count + 2)]
    return [AT_ICML | {"id": f"p{number}", "title": f"Paper {number}"} for number in range(1, count + 1)]


def test_a_run_without_a_key_goes_on_as_long_as_some_requests_get_through(index, services, web, monkeypatch):
    monkeypatch.setattr(references, "BY_TITLE", 4)
    add(index, *conference(services, 30))
    services.scholar.refused = 0.9

    report = index.fetch("references")

    assert (report.got_references, len(web.requests) > 100) == (30, True)
    (told,) = report.notices
    assert "With a key in SEMANTIC_SCHOLAR_API_KEY" in told.text


def test_a_run_ends_when_no_request_gets_through(index, services, web):
    add(index, *conference(services, 30))
    services.scholar.refused = 1

    with pytest.raises(FetchFailed, match=r"(?s)30 are still to be asked about.*SEMANTIC_SCHOLAR_API_KEY"):
        index.fetch("references")
    assert 180 < sum(web.waits) < 200


@pytest.mark.parametrize("most_bytes", [2000, 400])
def test_a_reply_that_would_be_too_large_is_asked_for_in_parts(index, services, most_bytes):
    add(index, *conference(services, 9))
    services.scholar.most_bytes = most_bytes

    assert index.fetch("references").got_references == 9
    assert cited_by(index, "p8") == {"p9"}


def test_a_title_that_the_search_refuses_is_named_and_blocks_no_other(index, services):
    scholar = services.scholar
    add(index, *conference(services, 3))
    services.scholar = lambda request: (
        (400, {}, {}) if "Paper 1" in request.query.get("query", "") else scholar(request)
    )

    report = index.fetch("references")

    assert report.got_references == 2
    assert [notice.facts for notice in report.notices if notice.kind == "title_refused"] == [{"id": "p1"}]


def test_a_work_that_openalex_lists_only_on_request_is_found(index, services):
    dois = [f"https://doi.org/10.48550/arxiv.2401.0000{number}" for number in (1, 2)]
    services.openalex.works = [work(W + n, cites=[W], doi=doi, is_xpac=True) for n, doi in enumerate(dois, 1)]
    index.add([ON_ARXIV, {"title": "Distant quasars", "arxiv_id": "2401.00002"}])

    assert index.fetch("references").got_references == 2


def test_a_list_does_not_outlive_the_doi_that_it_was_found_by(index, services):
    services.openalex.works = [work(W + 1, cites=[W + 7]), work(W + 2, cites=[W + 8], title=f"Paper {W + 1}")]
    index.add([article(1)])
    index.fetch("references")

    edited = index.edit("a1", doi=f"10.1234/w{W + 2}")
    assert (edited.references, f"W{W + 1}" in edited.aliases) == ((), False)

    index.fetch("references")
    assert index.get("a1").references == (f"W{W + 8}",)
