import json
import signal
import subprocess
import sys
import time

import pytest

from explorer import PaperIndex
from tests.cli.in_process import command  # noqa: F401
from tests.conftest import ROOT
from tests.storage.made_up import ids

# ruff: noqa: F811

TABLE = "id,title,abstract\na,Coral reefs,Warm seas bleach them.\nb,Distant quasars,\nc,,\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "papers.csv").write_text(TABLE)
    return "papers.csv"


def test_add_accounts_for_every_record(command, table):
    first = command("add", table).out
    again = json.loads(command("add", table, "--format", "json").out)

    assert "Skipped papers.csv, record 3: it has neither a title nor an abstract" in first
    assert "Read 3 records: 2 added, 0 updated, 0 unchanged, 1 skipped." in first
    assert "title alone: 1" in first
    assert [again[part] for part in ("read", "added", "updated", "unchanged")] == [3, 0, 0, 2]
    assert [(skip["source"], skip["position"]) for skip in again["skipped"]] == [("papers.csv", 3)]
    assert ids(PaperIndex.open("default")) == ["a", "b"]


@pytest.mark.parametrize("content", [None, b"", b"\x89PNG\r\n\x1a\n" + bytes(500), b"id,title\n1,\n"])
def test_bad_input_gets_a_short_message_and_makes_no_index(command, home, tmp_path, content):
    if content is not None:
        (tmp_path / "papers.csv").write_bytes(content)

    message = command("add", "papers.csv", status=1).err

    assert 1 <= len(message.splitlines()) <= 2
    assert list(home.iterdir()) == []


def test_a_model_that_is_not_there_makes_no_index(command, table, home):
    assert "no model in" in command("add", table, "--model", "./nowhere", status=1).err
    assert list(home.iterdir()) == []


def test_ctrl_c_keeps_the_work_and_the_same_command_finishes(command, index, tmp_path):
    (tmp_path / "many.csv").write_text("title\n" + "".join(f"Study of word{n}\n" for n in range(1000)))
    adding = ["add", str(tmp_path / "many.csv"), "-i", "mine", "-f", "json"]
    with subprocess.Popen(
        [sys.executable, "-m", "explorer", *adding],
        cwd=ROOT,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job inherits it ignored
    ) as process:
        while not 0 < index.info().pending < 1000 and process.poll() is None:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        message = process.stderr.read()
    waiting = index.info().pending

    assert (process.returncode, "run the same command" in message, "Traceback" in message) == (130, True, False)
    assert json.loads(command(*adding).out)["embedded"] == waiting > 0


def test_remove_names_what_it_removed(command, seeds):
    assert "Removed: icml2025-08 The Energy Loss" in command("remove", "ICML2025-08", "-i", "seeds").out
    assert len(seeds) == 37


@pytest.mark.parametrize("arguments", [["remove", "icml2025-08"], ["reindex"]])
def test_the_samples_are_changed_only_when_named(command, seeds, arguments):
    assert "No index 'default'" in command(*arguments, status=1).err


def test_undo_takes_back_a_mark_on_the_samples_but_never_the_samples(command, seeds):
    command("mark", "icml2025-08", "--as", "liked")

    assert command("undo").out == "Undone: mark liked: icml2025-08 (1 updated)\n"
    assert "these are sample papers" in command("undo", status=1).err
    assert len(seeds) == 38


def test_marked_papers_make_a_reading_list(command, seeds):
    assert "Marked as liked: icml2025-08" in command("mark", "icml2025-08", "icml2025-09", "--as", "LIKED").out
    command("mark", "icml2025-09", "--as", "none")
    command("mark", "icml2025-09", "--as", "great", status=2)

    assert command("list", "--marked", "liked", "--format", "bibtex").out.count("@inproceedings") == 1


def test_reindex_switches_the_precision_that_add_refuses(command, table):
    command("add", table)

    assert "reindex --precision fp32" in command("add", table, "--precision", "fp32", status=1).err
    assert json.loads(command("reindex", "--precision", "fp32", "-f", "json").out)["precision"] == "fp32"
    command("add", table, "--precision", "fp32")
