import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.maps.browsing import PAPERS
from tests.maps.test_paper_map import read_page
from tests.web.conftest import client_of

ADD = """
import sys
import numpy as np
from explorer import PaperIndex

index, random = PaperIndex.open(sys.argv[1]), np.random.default_rng(0)
for batch in range(5):
    papers = [{"title": f"Zebrafish study {n}", "doi": f"10.1234/{n}"} for n in range(10 * batch, 10 * batch + 10)]
    index.add(papers, vectors=random.normal(size=(10, 384)))
"""


def test_32_clients_are_answered_while_another_process_adds_papers(client, library):
    paths = ["search?q=reward&k=5", "similar?id=icml2025-08&k=5", "papers/icml2025-08", "status"]

    def ask(number):
        counts = []
        while writer.poll() is None or not counts:
            answers = [client.get(f"/api/{path}").raise_for_status().json() for path in paths]
            assert [len(answers[0]), len(answers[1])] == [5, 5]
            counts.append(answers[3]["papers"])
            if number == 0:
                client.put("/api/marks", json={"ids": ["icml2025-01"], "mark": "seen"}).raise_for_status()
        return counts

    with subprocess.Popen([sys.executable, "-c", ADD, library.path]) as writer, ThreadPoolExecutor(32) as pool:
        seen = list(pool.map(ask, range(32)))

    assert writer.returncode == 0
    assert all(counts == sorted(counts) for counts in seen)
    assert {count for counts in seen for count in counts} <= set(range(PAPERS, PAPERS + 51, 10))
    assert len(client.get("/api/search?q=zebrafish&mode=keyword&k=100").json()) == 50


def test_changes_that_wait_for_another_writer_do_not_hold_up_searches(client, library, caplog):
    def write_note(number):
        return client.put("/api/notes", json={"id": f"icml2025-{number:02}", "note": "Later"}).status_code

    with ThreadPoolExecutor(12) as pool:
        with library.store.writing():
            notes = [pool.submit(write_note, number) for number in range(1, 13)]
            while caplog.text.count("Waiting for") < 6 and not all(each.done() for each in notes):
                time.sleep(0.02)
            assert len(client.get("/api/search?q=reward").json()) == 10

        assert [each.result() for each in notes] == [204] * 12


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_serve_prints_its_address_and_stops_quietly_on_ctrl_c(library):
    arguments = [sys.executable, "-m", "explorer", "serve", "--port", "0", "--no-open", "--index", library.path]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as server:
        try:
            address, token = re.search(r"(http://127\.0\.0\.1:\d+)/\?token=(\S+)", server.stderr.readline()).groups()
            assert client_of(address, token).get("/api/status").json()["papers"] == PAPERS
            server.send_signal(signal.SIGINT)
            output, errors = server.communicate(timeout=60)
        finally:
            server.kill()

    assert (server.returncode, output, errors.strip()) == (0, "", "")


def test_a_port_in_use_is_explained(library, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        done = cli("serve", "--port", port, "--no-open", "--index", library.path, status=1)

    assert f"Port {port} is already in use" in done.stderr


def test_map_command_writes_the_page_with_its_colour_filters_and_library(library, seeds, cli, tmp_path):
    done = cli("map", "map.html", "--colour", "year", "--venue", "ICLR", "--index", library.path, "-i", "seeds")

    data, _ = read_page(tmp_path / "map.html")
    assert "map.html" in done.stdout
    assert (data["colour"], data["scene"]["venues"]) == ("year", ["ICLR"])
    assert [(each["name"], len(each["papers"])) for each in data["scene"]["libraries"]] == [("seeds", len(seeds))]


def test_a_search_loads_none_of_the_libraries_for_exploring(seeds, cli):
    timings = cli("search", "reward hacking", "--index", "seeds", python=("-X", "importtime")).stderr
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}

    assert "faiss" in loaded
    assert not loaded & {"anywidget", "fastapi", "matplotlib", "openTSNE", "pandas", "scipy", "sklearn", "uvicorn"}
