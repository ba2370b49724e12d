"""Fixtures for every test: a private home for indexes, the sample papers, and the command as a real process."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from explorer import PaperIndex
from explorer.storage.locations import seed_files

ROOT = Path(__file__).resolve().parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def closed_port():
    """Held by the tests, and never listened on."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch, closed_port):
    """Named indexes go to a new folder, and a service that a test has not mocked is a closed port on loopback."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PAPER_EXPLORER_HOME", str(folder))
    monkeypatch.delenv("PAPER_EXPLORER_INDEX", raising=False)
    monkeypatch.setenv("PAPER_EXPLORER_TOKEN", "for-the-tests")
    monkeypatch.setenv("PAPER_EXPLORER_ZOTERO", str(folder / "no-zotero"))  # never the developer's own library
    for service in ("ARXIV", "OPENALEX", "PMLR", "PUBMED", "CONFERENCE", "SEMANTIC_SCHOLAR"):
        monkeypatch.setenv(f"PAPER_EXPLORER_{service}_URL", f"http://127.0.0.1:{closed_port}")
    return folder


@pytest.fixture(scope="session")
def seeds_folder(tmp_path_factory):
    """The sample papers, embedded once. Tests that write use `seeds`, a copy."""
    folder = tmp_path_factory.mktemp("built") / "seeds"
    with PaperIndex.open(folder, create=True) as index:
        index.add(seed_files())
    return folder


@pytest.fixture
def seeds(seeds_folder, home):
    """The sample papers, as the index named seeds."""
    with PaperIndex.open(shutil.copytree(seeds_folder, home / "seeds")) as index:
        yield index


@pytest.fixture
def index(home):
    """An empty index named mine."""
    with PaperIndex.open("mine", create=True) as index:
        yield index


@pytest.fixture
def cli(tmp_path):
    """Run the command in a new process, and check its exit status."""

    def run(*arguments, status=0, stdin=None, python=()):
        done = subprocess.run(
            [sys.executable, *python, "-m", "explorer", *map(str, arguments)],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            cwd=tmp_path,
            env=os.environ | {"COLUMNS": "80", "PYTHONPATH": str(ROOT)},
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run
