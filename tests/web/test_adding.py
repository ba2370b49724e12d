"""The routes that add papers, open indexes and take changes back."""

import base64
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from explorer import PaperIndex
from tests.web.conftest import BIBTEX, client_of


def upload(**files):
    return {"files": {f"{name}.bib": base64.b64encode(text.encode()).decode() for name, text in files.items()}}


def test_files_are_added_once_and_the_reply_is_the_report(client, library):
    first, second = (client.post("/api/add", json=upload(refs=BIBTEX)).json() for _ in range(2))

    assert (first["added"], len(first["merged"]), [each["source"] for each in first["skipped"]]) == (2, 1, ["refs.bib"])
    assert (second["added"], second["read"]) == (0, 4)
    assert client.get("/api/search?q=honey+bees").json()[0]["title"] == "How honey bees choose a nest"
    assert library.history()[0].subject == "refs.bib"


def test_papers_added_to_the_samples_go_to_the_default_index_which_then_answers(serving, seeds):
    with serving(seeds, named=False) as address, client_of(address) as client:
        assert client.get("/api/status").json()["samples"]
        client.post("/api/add", json=upload(refs=BIBTEX)).raise_for_status()

        status = client.get("/api/status").json()
        assert (status["name"], status["papers"], status["samples"], len(seeds)) == ("default", 2, False, 38)


def test_no_request_can_name_a_path(client, library, home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.bib").write_text(BIBTEX, encoding="utf-8")
    with PaperIndex.open(tmp_path / "elsewhere", create=True):
        before = len(library)

    for path in (
        tmp_path / "private.bib",
        tmp_path / "elsewhere",
        "../made",
        "..\\made",
        "./elsewhere",
        "..",
        "",
        "a\0",
    ):
        for route, body in [
            ("add", {"files": {str(path): ""}}),
            ("add", {"index": str(path) or "none", **upload(refs=BIBTEX)}),
            ("indexes", {"name": str(path), "create": True}),
        ]:
            assert client.post(f"/api/{route}", json=body).status_code in (400, 404), (route, path)
    assert client.post("/api/add", json={"files": {"private.bib": ""}}).status_code == 400
    assert client.post("/api/indexes", json={"name": "elsewhere"}).status_code == 404
    assert (len(library), PaperIndex.names()) == (before, ["library"])
    assert sorted(path.name for path in tmp_path.iterdir()) == ["elsewhere", "private.bib"]


def test_an_upload_that_is_empty_or_past_a_limit_is_refused(client):
    assert client.post("/api/add", json={"files": {}}).status_code == 400
    assert client.post("/api/add", json={"files": {f"{n}.bib": "" for n in range(2001)}}).status_code == 422


def test_undo_takes_back_only_the_change_that_it_names(client, library):
    mine = int(client.put("/api/marks", json={"ids": ["icml2025-01"], "mark": "liked"}).headers["X-Change"])
    library.edit("icml2025-02", note="From a terminal")

    assert client.post("/api/undo", json={"change": mine}).status_code == 400
    assert client.post("/api/undo", json={}).json()["action"] == "edit"
    assert client.post("/api/undo", json={"change": mine}).json()["action"] == "mark"
    assert client.get("/api/history").json()["undone"][0]["number"] == mine
    client.post("/api/redo", json={"change": mine}).raise_for_status()
    assert (library.get("icml2025-01").mark, library.get("icml2025-02").note) == ("liked", "")


@contextmanager
def served_by_the_command(*arguments):
    command = [sys.executable, "-m", "explorer", "serve", *arguments, "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as server:
        try:
            address = next(found[0] for line in server.stdout if (found := re.search(r"http://[\d.:]+", line)))
            with client_of(address) as client:
                yield server, client
        finally:
            server.kill()


def test_serve_adds_the_files_that_it_is_given(tmp_path):
    (tmp_path / "zotero.bib").write_text(BIBTEX, encoding="utf-8")

    with served_by_the_command(tmp_path / "zotero.bib") as (_, client):
        status = client.get("/api/status").json()

    assert (status["name"], status["papers"]) == ("default", 2)


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_stops_an_add_quietly(library):
    entries = "".join(f"@article{{z{n}, title={{Zebrafish {n}}}, doi={{10.1234/z{n}}}}}\n" for n in range(3000))
    with served_by_the_command("-i", library.path) as (server, client), ThreadPoolExecutor() as pool:
        adding = pool.submit(client.post, "/api/add", json=upload(fish=entries))
        while not adding.done() and (client.get("/api/status").json()["job"] or {}).get("task") != "Embedding":
            time.sleep(0.05)
        server.send_signal(signal.SIGINT)

        assert (server.stdout.read().strip(), server.wait()) == ("", 0)
    assert library.info().pending > 0
