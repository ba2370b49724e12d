"""Searching an index whose derived files cannot be replaced."""

import json
import shutil
import subprocess
import sys

import pytest

from explorer import PaperIndex
from tests.conftest import ROOT
from tests.durability.test_damage import flip, largest, words
from tests.durability.test_refused_writes import WITHOUT_PRIVILEGE, require

SEARCHES = """
import json, os, sys
from explorer import PaperIndex

def search(index):
    hits = index.similar("ruiz2024", without="kelp")
    return sorted(hit.paper.id for hit in hits), [notice.kind for notice in hits.notices if "rebuilt" in notice.kind]

def open_files():
    return len(os.listdir("/dev/fd"))

with PaperIndex.open(sys.argv[1]) as index:
    first, before = search(index), open_files()
    for _ in range(30):
        search(index)
    print(json.dumps([*first, open_files() - before]))
"""


@pytest.mark.parametrize("state", ["format 1", "sound", "damaged"])
def test_a_read_only_index_is_answered_without_leaking_files(tmp_path, state):
    require(*WITHOUT_PRIVILEGE, "true")
    folder, writable = (shutil.copytree(ROOT / "tests/fixtures/format-1", tmp_path / name) for name in "ab")
    with PaperIndex.open(writable) as index:
        expected = sorted(hit.paper.id for hit in index.similar("ruiz2024", without="kelp"))
    if state != "format 1":
        folder = writable
    if state == "damaged":
        flip(largest(words(folder), "*.fast"))

    subprocess.run(["chmod", "-R", "a-w", folder], check=True)
    done = subprocess.run([*WITHOUT_PRIVILEGE, sys.executable, "-c", SEARCHES, folder], cwd=ROOT, capture_output=True)
    subprocess.run(["chmod", "-R", "u+w", folder], check=True)

    assert b"panic" not in done.stderr
    assert len(expected) == 3
    assert json.loads(done.stdout) == [expected, [] if state == "sound" else ["rebuilt_in_memory"], 0]
