import json
import subprocess
import sys

import pytest

from explorer import PaperIndex
from explorer.errors import InvalidArgument
from explorer.notices import collecting
from explorer.storage.files import saving

WAITING_WRITER = """
import sys
from pathlib import Path
from explorer.storage.files import saving
with saving(Path(sys.argv[1])) as file:
    print("writing", flush=True)
    input()
"""


def save(path, content=b"new", **options):
    with saving(path, **options) as file:
        file.write(content)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_an_earlier_export_is_replaced(seeds, tmp_path):
    (tmp_path / "my.bib").write_text("old")

    seeds.export(tmp_path / "my.bib")

    assert list(contents(tmp_path)) == ["my.bib"]
    assert contents(tmp_path)["my.bib"].count("\n}\n") == 38


@pytest.mark.parametrize("suffix", ["bib", "csv", "json"])
def test_an_export_of_no_papers_keeps_the_old_file_under_an_unused_name(seeds, tmp_path, suffix):
    (tmp_path / f"my.{suffix}").write_text("mine")
    (tmp_path / f"my.old.{suffix}").write_text("older")

    with collecting() as notices:
        assert seeds.export(tmp_path / f"my.{suffix}", year=1900) == 0

    assert (contents(tmp_path)[f"my.old.{suffix}"], contents(tmp_path)[f"my.old2.{suffix}"]) == ("older", "mine")
    assert [each.facts["kept"] for each in notices if each.kind == "old_file_kept"] == [
        str(tmp_path / f"my.old2.{suffix}")
    ]


def test_the_sample_papers_keep_the_old_file_once_when_no_index_was_named(seeds, tmp_path):
    (tmp_path / "my.bib").write_text("mine")

    with PaperIndex.open() as index:
        index.export(tmp_path / "my.bib")
        index.export(tmp_path / "my.bib")

    assert sorted(contents(tmp_path)) == ["my.bib", "my.old.bib"]
    assert contents(tmp_path)["my.old.bib"] == "mine"


def test_a_read_only_file_is_refused(tmp_path):
    (tmp_path / "my.bib").write_text("mine")
    (tmp_path / "my.bib").chmod(0o444)

    with pytest.raises(InvalidArgument, match="read-only"):
        save(tmp_path / "my.bib")
    assert contents(tmp_path) == {"my.bib": "mine"}


def test_every_file_of_an_index_is_refused_even_through_a_link(seeds, tmp_path):
    (tmp_path / "link.json").symlink_to(seeds.path / "papers.sqlite")
    own = [path for path in seeds.path.rglob("*") if path.is_file()]

    for path in (*own, seeds.path / "papers.sqlite-journal", tmp_path / "link.json"):
        with pytest.raises(InvalidArgument, match="belongs to an index"):
            seeds.export(path, format="json")
    assert any(path.name == "meta.json" for path in own)
    assert seeds.export(seeds.path / "copy.json") == 38


def test_what_a_killed_writer_left_goes_with_the_next_save_and_a_live_writer_is_left_alone(tmp_path):
    command = [sys.executable, "-c", WAITING_WRITER, tmp_path / "a.bib"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        save(tmp_path / "b.bib")
        assert len(list(tmp_path.glob("*.partial"))) == 1
        writer.kill()

    save(tmp_path / "b.bib")

    assert contents(tmp_path) == {"b.bib": "new"}


def test_a_dash_is_standard_output(seeds, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    seeds.export("-")

    assert [json.loads(line)["id"] for line in capsys.readouterr().out.splitlines()] == [paper.id for paper in seeds]
    assert contents(tmp_path) == {}
