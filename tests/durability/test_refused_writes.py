"""A read-only folder and a full disk, as the system itself refuses them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from explorer import PaperIndex
from tests.conftest import ROOT
from tests.storage.made_up import add, numbered

# Root may write anywhere, unless it gives up that power.
WITHOUT_PRIVILEGE = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []


def run(prefix, *arguments):
    command = [*prefix, sys.executable, "-m", "explorer", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)})
    assert "Traceback" not in done.stderr, done.stderr
    return done.returncode, done.stdout + done.stderr


def require(*command):
    if not shutil.which(command[0]) or subprocess.run(command, capture_output=True).returncode:
        pytest.skip(f"needs {command[0]}")


@pytest.fixture
def small(tmp_path):
    with PaperIndex.open(tmp_path / "small", create=True) as index:
        add(index, *numbered(3))
    (tmp_path / "more.csv").write_text("title\n" + "".join(f"Notes on thing{n}\n" for n in range(100)))
    return index.path


@pytest.fixture
def make_read_only(small):
    require(*WITHOUT_PRIVILEGE, "true")
    yield lambda: subprocess.run(["chmod", "-R", "a-w", small], check=True)
    subprocess.run(["chmod", "-R", "u+w", small], check=True)


def test_a_read_only_index_is_searched_and_refuses_changes(small, make_read_only):
    make_read_only()

    assert run(WITHOUT_PRIVILEGE, "search", "word1", "-k", 1, "-i", small, "-f", "ids") == (0, "p1\n")
    for change in (["add", small.parent / "more.csv"], ["mark", "p1", "--as", "seen"]):
        status, message = run(WITHOUT_PRIVILEGE, *change, "-i", small)
        assert (status, "is read-only" in message) == (1, True)


def test_a_read_only_index_is_searched_without_its_derived_files(small, make_read_only):
    next(small.glob("*.faiss")).unlink()
    shutil.rmtree(next(small.glob("words-*")))
    make_read_only()

    status, printed = run(WITHOUT_PRIVILEGE, "search", "word1", "-k", 1, "-i", small, "-f", "ids")

    hit, *notices = printed.splitlines()
    assert (status, hit) == (0, "p1")
    assert ["rebuilt in memory" in line for line in notices] == [True, True]


def test_whoever_may_read_the_database_may_read_the_derived_files(small):
    files = [path for path in small.rglob("*") if path.is_file() and path.suffix != ".lock"]

    assert {path.stat().st_mode & 0o444 for path in files} == {(small / "papers.sqlite").stat().st_mode & 0o444}


@pytest.fixture
def disk(small, tmp_path):
    """A 2 MB file system in a namespace of its own: the prefix that enters it, and its folder inside and outside."""
    inside = tmp_path / "disk"
    inside.mkdir()
    mount = ["unshare", "-Urm", "sh", "-c", 'mount -t tmpfs -o size=2m none "$0" && echo && exec "$@"', inside]
    require(*mount, "nsenter", "--version")
    with subprocess.Popen([*mount, "cat"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdout.readline()
        outside = Path(f"/proc/{holder.pid}/root{inside}")
        shutil.copytree(small, outside / "index")
        yield ["nsenter", "-t", str(holder.pid), "-U", "-m", "--preserve-credentials"], inside, outside


@pytest.mark.parametrize("free", [0, 400_000])
def test_a_full_disk_says_so_and_leaves_the_index_searchable(disk, tmp_path, free):
    enter, inside, outside = disk
    adding = "add", tmp_path / "more.csv", "-i", inside / "index"
    (outside / "filler").write_bytes(bytes(shutil.disk_usage(outside).free - free))

    status, message = run(enter, *adding)

    assert (status, "disk is full" in message) == (1, True), message
    assert run(enter, "search", "word1", "-k", 1, "-i", inside / "index", "-f", "ids")[1].startswith("p1\n")
    (outside / "filler").unlink()
    assert run(enter, *adding)[0] == 0
    with PaperIndex.open(shutil.copytree(outside / "index", tmp_path / "after")) as index:
        assert (len(index), index.check()) == (103, [])


READ_FORMAT_1 = """
import os, sys
from explorer import PaperIndex

with PaperIndex.open(sys.argv[1]) as index:
    open_files = []
    for _ in range(20):
        hits = index.similar("reefs-preprint", 1, mode="dense")
        open_files.append(len(os.listdir("/proc/self/fd")))
    print(hits[0].paper.id, len(index.records("kelp")), index.history(), list(index.papers(cites="kelp")))
    print(index.info().format_version, index.info().marks["liked"], max(open_files) - open_files[0])
"""


def test_a_read_only_index_of_format_1_is_read_as_it_is_and_leaks_no_files(small, make_read_only):
    shutil.rmtree(small)
    shutil.copytree(ROOT / "tests" / "fixtures" / "format-1", small)
    make_read_only()

    reading = [*WITHOUT_PRIVILEGE, sys.executable, "-c", READ_FORMAT_1, small]
    done = subprocess.run(reading, capture_output=True, text=True, cwd=ROOT)
    status, message = run(WITHOUT_PRIVILEGE, "collect", "Thesis", "kelp", "-i", small)

    assert done.stdout == "kelp 1 [] []\n1 1 0\n", done.stderr
    assert (status, "is read-only" in message) == (1, True)
