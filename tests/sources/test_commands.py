"""`fetch`, `add ID` and `similar ID`, as real processes. A run makes one arXiv request, so none waits for its turn."""

import json
from datetime import datetime

import pytest

from explorer import PaperIndex
from tests.sources.fakes import OpenAlex, arxiv, event, preprint, programme, titled, work


def titles():
    with PaperIndex.open("default") as index:
        assert index.info().pending == 0
        return {paper.title for paper in index}


def test_a_weekly_arxiv_fetch_adds_the_new_and_updates_the_revised(web, cli):
    entries = [preprint(1), preprint(20), preprint(21)]
    web.answer = arxiv(entries)
    cli("fetch", "arxiv", "cs.LG", "--since", "2024-01-10")
    entries[1] = preprint(20, id="2401.00020v2", title="Second thoughts", updated=datetime(2024, 3, 1))
    entries.append(preprint(22))

    report = json.loads(cli("fetch", "ArXiv", "cs.LG", "--format", "json").stdout)

    assert (report["added"], report["updated"], report["unchanged"], report["embedded"]) == (1, 1, 1, 2)
    assert titles() == {"Second thoughts", "Paper 21", "Paper 22"}


def test_a_failed_fetch_keeps_what_came_and_resumes_without_leaking_its_key(web, cli, home, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "s3cret")
    service = OpenAlex(range(5), page=2)
    web.answer = lambda request: service(request) if len(web.requests) < 3 else (429, "", {"Retry-After": 54000})

    failed = cli("fetch", "openalex", "honey", "bees", status=1)
    assert "4 of 5" in failed.stderr
    assert titles() == titled(range(4))
    assert not any(b"s3cret" in file.read_bytes() for file in home.rglob("*") if file.is_file())

    web.answer = service
    assert json.loads(cli("fetch", "openalex", "honey bees", "--format", "json").stdout)["read"] == 1
    assert titles() == titled(range(5))


def test_a_conference_is_counted_in_papers_not_events(web, cli):
    web.replies(programme(event(1), event(2), event(1, id=3, eventtype="Oral", paper_url="")))

    report = json.loads(cli("fetch", "icml", "2025", "--format", "json").stdout)

    assert (report["read"], report["added"]) == (2, 2)


def test_without_a_network_one_line_says_so_and_no_index_is_made(web, cli, home):
    web.stop()

    assert cli("fetch", "icml", "2025", status=1).stderr.splitlines() == [
        "Cannot reach icml.cc at 127.0.0.1. Check your network connection."
    ]
    assert list(home.iterdir()) == []


@pytest.mark.parametrize("arguments", [["scholar", "bees"], ["icml", "soon"], ["arxiv", "cs.LG", "--since", "Monday"]])
def test_wrong_usage_makes_no_request(web, cli, arguments):
    cli("fetch", *arguments, status=2)

    assert web.requests == []


def test_add_takes_ids_and_links_and_reports_the_unknown(web, cli):
    web.answer = lambda request: work(7) if request.path.startswith("/works") else arxiv([preprint(1)])(request)

    done = cli("add", "https://arxiv.org/pdf/2401.00001v3.pdf", "2401.00009", "doi:10.1234/W7", "--format", "json")

    assert [skip["source"] for skip in json.loads(done.stdout)["skipped"]] == ["arxiv:2401.00009"]
    assert titles() == titled([1, 7])


def test_similar_looks_up_only_an_id_that_the_index_lacks_and_only_if_allowed(web, cli, seeds):
    known = seeds.get("icml2025-08")
    web.answer = arxiv([preprint(1, title="Elsewhere", summary=known.abstract[:300])])
    seeds.add([{"title": "Already here", "arxiv_id": "2401.00002"}])

    cli("similar", "arXiv:2401.00002v2", "-i", "seeds")
    cli("similar", "arXiv:2401.00001", "--offline", "-i", "seeds", status=1)
    assert web.requests == []

    done = cli("similar", "arXiv:2401.00001", "-i", "seeds", "--format", "ids")
    assert done.stdout.split()[0] == known.id
    assert "look" in done.stderr.lower()
    assert "arXiv:2401.00001" not in seeds
