import json
import shlex

import pytest

from explorer import PaperIndex
from tests.cli.in_process import command  # noqa: F401
from tests.ingest.works import PREPRINT, PUBLISHED, REPORTS, add_file
from tests.storage.made_up import ids

# ruff: noqa: F811


@pytest.fixture
def default():
    with PaperIndex.open(create=True) as index:
        add_file(index, "reefs.jsonl", PREPRINT, PUBLISHED)
        yield index


def test_add_names_the_first_merges_and_counts_the_rest(command, tmp_path):
    rows = [f"{side}{n},Study of word{n},10.1000/{n}\n" for side in "ab" for n in range(23)]
    (tmp_path / "both.csv").write_text("id,title,doi\n" + "".join(rows))

    done = command("add", "both.csv", "--dry-run")
    merged = json.loads(command("add", "both.csv", "--dry-run", "-f", "json").out)["merged"]

    assert "Merged both.csv, record 24 into a0: the same DOI and title\n" in done.out
    assert (done.out.count("Merged both.csv"), "And 3 more" in done.out, "dry run" in done.err) == (20, True, True)
    assert merged[22] == {"id": "a22", "source": "both.csv", "position": 46, "reason": "the same DOI and title"}
    assert PaperIndex.names() == []


def test_show_tells_where_a_paper_came_from(command, default):
    shown = command("show", "pub", "--records").out
    records = json.loads(command("show", "pub", "--records", "-f", "json").out)["records"]

    assert shown.index("reefs.jsonl, record 1") < shown.index(PREPRINT["title"]) < shown.index("reefs.jsonl, record 2")
    assert [(each["id"], each["position"]) for each in records] == [("pre", 1), ("pub", 2)]


def test_notes_and_collections_show_in_show_and_info(command, default):
    command("edit", "pre", "--note", "See \x1b[31mtable 2.\nAsk Ana.", "--author", "Ana Ruiz", "--author", "Tom Berg")
    command("collect", "Thesis", "pre")
    command("mark", "pre", "--as", "liked")

    shown, info = command("show", "pre").out, command("info").out

    assert "Ana Ruiz, Tom Berg\n" in shown
    assert "collections  Thesis\nnote         See  [31mtable 2.\n             Ask Ana.\n" in shown
    assert "marks        liked (1)\ncollections  Thesis (1)\nreferences   known for 0 papers (0%)" in info


def test_duplicates_gives_the_evidence_and_a_command_that_works(command, index):
    add_file(index, "kelp.jsonl", REPORTS[0] | {"id": "-k 20"}, REPORTS[0] | {"id": "k21", "volume": "8"})

    (pair,) = json.loads(command("duplicates", "-i", "mine", "-f", "json").out)
    table = command("duplicates", "-i", "mine").out
    command(*shlex.split(pair["command"])[1:])

    assert "different volumes" in pair["evidence"]
    assert (pair["command"] in table, ids(index)) == (True, ["-k 20"])


def test_history_lists_what_undo_then_takes_back(command, default):
    command("split", "pre")
    command("remove", "pub")

    listed = command("history")
    changes = json.loads(command("history", "-f", "json").out)

    assert "remove pub (1 removed)" in listed.out.splitlines()[0]
    assert "undo can go back 3 changes" in listed.err
    assert [change["action"] for change in changes] == ["remove", "split", "add"]
    assert command("undo").out == "Undone: remove pub (1 removed)\n"
    assert "redo can bring back 1 change" in command("history").err
    assert command("redo").out == "Redone: remove pub (1 removed)\n"
    command("undo")
    command("history", "--clear")
    assert "nothing to undo" in command("undo", status=1).err
    assert ids(default) == ["pre", "pub"]
