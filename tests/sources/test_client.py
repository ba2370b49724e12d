import logging
import shutil
import ssl
import subprocess
import time
from email.utils import formatdate

import httpx
import pytest

from explorer import __version__
from explorer.sources import client
from tests.sources.fakes import OpenAlex, Shelf, arxiv, atom, preprint, pubmed, titled

ONE = atom([preprint(1)])
ERROR_PAGE = "<!DOCTYPE html><html><head><title>Service unavailable</title></head><body>Try later</body></html>"
EVERY_SOURCE = [("arxiv", "cs.LG"), ("openalex", "bees"), ("pubmed", "bees"), ("pmlr", "267"), ("icml", "2025")]


@pytest.mark.parametrize(
    "stumble",
    [(429, "", {}), (503, ERROR_PAGE, {}), None, (200, ONE[:50], {"Content-Length": 999}), ERROR_PAGE, ONE[:-20], ""],
    ids=["429", "503", "dropped", "cut off", "web page", "half a feed", "no body"],
)
def test_a_stumble_is_tried_again(web, stumble):
    web.replies(stumble, ONE)

    shelf = Shelf().fetch("arxiv", "cs.LG")

    assert (shelf.titles, shelf.failure, len(web.requests)) == (titled([1]), "", 2)


@pytest.mark.parametrize("status", [429, 406])
def test_arxivs_throttling_is_waited_out_for_over_a_minute(web, status):
    web.answer = lambda request: (status, "", {}) if sum(web.waits) < 60 else ONE
    assert Shelf().fetch("arxiv", "cs.LG").titles == titled([1])

    web.replies((status, "", {}))
    failure = Shelf().fetch("arxiv", "cs.LG").failure
    assert "limiting requests" in failure
    assert "can last hours" in failure


def test_an_overlong_address_is_blamed_on_the_query(web):
    web.replies((414, "", {}))

    assert Shelf().fetch("arxiv", "bees").failure.endswith("The query is too long. Shorten it.")


@pytest.mark.skipif(not shutil.which("openssl"), reason="openssl makes the certificate")
def test_an_untrusted_certificate_is_not_called_a_missing_network(web, tmp_path, monkeypatch):
    key, certificate = tmp_path / "key.pem", tmp_path / "certificate.pem"
    options = "req -x509 -newkey ed25519 -nodes -subj /CN=mock -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *options.split(), "-keyout", key, "-out", certificate], check=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    web.use_tls(context)
    web.replies(ONE)
    monkeypatch.setenv("PAPER_EXPLORER_ARXIV_URL", web.url.replace("http:", "https:"))

    assert "set SSL_CERT_FILE" in Shelf().fetch("arxiv", "bees").failure

    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    assert Shelf().fetch("arxiv", "bees").titles == titled([1])


def test_a_short_retry_after_is_obeyed(web):
    web.replies((429, "", {"Retry-After": 40}), ONE)

    assert Shelf().fetch("arxiv", "cs.LG").titles == titled([1])
    assert sum(web.waits) == 40


@pytest.mark.parametrize("form", ["seconds", "date", "quota"])
def test_a_wait_of_hours_is_told_and_not_slept(web, form):
    headers = {
        "seconds": {"Retry-After": 54000},
        "date": {"Retry-After": formatdate(time.time() + 54000, usegmt=True)},
        "quota": {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 54000},
    }
    web.replies(atom([preprint(1)], total=2), (429, "", headers[form]))

    shelf = Shelf().fetch("arxiv", "cs.LG")

    assert "15 hours" in shelf.failure
    assert "1 of 2" in shelf.failure
    assert shelf.titles == titled([1])
    assert sum(web.waits) == 3


@pytest.mark.parametrize(("source", "query"), EVERY_SOURCE)
@pytest.mark.parametrize("body", [ERROR_PAGE, '{"error": "down"}', "[]", "null", "<error/>", b"\xff\x00"])
def test_an_error_page_never_becomes_a_paper(web, source, query, body):
    web.replies(body)

    shelf = Shelf().fetch(source, query)

    assert "in place of papers" in shelf.failure
    assert shelf.checkpoint is None


@pytest.mark.parametrize(("source", "query"), EVERY_SOURCE)
def test_no_network_is_one_line_at_once(web, source, query):
    web.stop()

    shelf = Shelf().fetch(source, query)

    assert "network" in shelf.failure
    assert "\n" not in shelf.failure
    assert (web.waits, shelf.checkpoint) == ([], None)


def test_a_silent_server_times_out(web, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", httpx.Timeout(5, read=0.01))
    web.answer = lambda request: time.sleep(0.5)

    assert "did not answer in time" in Shelf().fetch("arxiv", "cs.LG").failure


def test_requests_keep_the_services_pace_and_say_who_asks(web):
    web.answer = arxiv([preprint(number) for number in range(30)])

    Shelf().fetch("arxiv", "cs.LG")

    assert web.waits == [3, 3]
    assert {request.headers["User-Agent"] for request in web.requests} == {f"paper-explorer/{__version__}"}


@pytest.mark.parametrize("ending", ["", "/", "/entrez", "/entrez/eutils", "/entrez/eutils/"])
@pytest.mark.parametrize("prefix", ["", "/mirror"])
def test_a_base_address_may_already_hold_the_usual_path(web, monkeypatch, prefix, ending):
    monkeypatch.setenv("PAPER_EXPLORER_PUBMED_URL", web.url + prefix + ending)

    Shelf().fetch("pubmed", "bees")

    assert web.requests[0].path == f"{prefix}/entrez/eutils/esearch.fcgi"


def test_a_base_that_is_no_address_is_named(monkeypatch):
    monkeypatch.setenv("PAPER_EXPLORER_PMLR_URL", "my mirror")

    assert "PAPER_EXPLORER_PMLR_URL is not a web address" in Shelf().fetch("pmlr", "267").failure


@pytest.mark.parametrize(
    ("source", "variable", "service"),
    [("pubmed", "NCBI_API_KEY", pubmed([1, 2])), ("openalex", "OPENALEX_API_KEY", OpenAlex([1, 2], page=1))],
)
def test_a_key_is_sent_but_never_shown_or_stored(web, monkeypatch, caplog, source, variable, service):
    monkeypatch.setenv(variable, "s3cret")
    caplog.set_level(logging.DEBUG)
    refusal = (401, {"message": "The key s3cret is not valid"}, {})
    web.answer = lambda request: service(request) if len(web.requests) == 1 else refusal

    shelf = Shelf().fetch(source, "bees")

    assert [request.query["api_key"] for request in web.requests] == ["s3cret", "s3cret"]
    assert variable in shelf.failure
    assert "s3cret" not in repr(shelf) + caplog.text


def test_a_key_goes_to_its_own_service_only(web, monkeypatch):
    monkeypatch.setenv("NCBI_API_KEY", "s3cret")

    Shelf().fetch("openalex", "bees")

    assert "api_key" not in web.requests[0].query
