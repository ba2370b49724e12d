import json
import subprocess
import sys

import pytest

from explorer import read_papers
from explorer.errors import InvalidArgument
from explorer.storage.saving import saving

WAITING_WRITER = """
import sys
from pathlib import Path
from explorer.storage.saving import saving
with saving(Path(sys.argv[1])) as file:
    print("writing", flush=True)
    input()
"""


def save(path, content=b"new", **options):
    with saving(path, **options) as file:
        file.write(content)


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


@pytest.mark.parametrize("name", ["my.bib", "my.csv", "my.json.gz", "my.parquet"])
def test_an_export_can_be_repeated_whatever_it_holds(seeds, tmp_path, name):
    counts = [seeds.export(tmp_path / name, **filters) for filters in ({}, {"year": 1900}, {"venue": "ICML"}, {})]

    assert counts[:2] == [38, 0]
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert len(list(read_papers(tmp_path / name))) == 38


def test_a_file_of_the_users_is_replaced_only_by_force(seeds, tmp_path):
    (tmp_path / "my.bib").write_text("mine")

    with pytest.raises(InvalidArgument, match="--force"):
        seeds.export(tmp_path / "my.bib")
    assert contents(tmp_path) == {"my.bib": "mine"}

    assert seeds.export(tmp_path / "my.bib", force=True) == seeds.export(tmp_path / "my.bib") == 38


def test_our_own_file_is_the_users_once_it_is_changed_or_copied(tmp_path):
    save(tmp_path / "a.bib")
    (tmp_path / "copy.bib").write_text("new")
    (tmp_path / "a.bib").write_text("NEW")

    with pytest.raises(InvalidArgument, match="has changed since"):
        save(tmp_path / "a.bib", b"other")
    with pytest.raises(InvalidArgument, match="no record"):
        save(tmp_path / "copy.bib", b"other")
    assert contents(tmp_path) == {"a.bib": "NEW", "copy.bib": "new"}


def test_a_file_that_the_user_saves_while_ours_is_written_stays(tmp_path):
    with pytest.raises(InvalidArgument, match="--force"), saving(tmp_path / "a.bib"):
        (tmp_path / "a.bib").write_text("mine")

    assert contents(tmp_path) == {"a.bib": "mine"}


def test_an_empty_file_has_nothing_to_lose(tmp_path):
    (tmp_path / "a.bib").touch()

    save(tmp_path / "a.bib")

    assert contents(tmp_path) == {"a.bib": "new"}


def test_a_read_only_file_is_refused(tmp_path):
    (tmp_path / "my.bib").write_text("mine")
    (tmp_path / "my.bib").chmod(0o444)

    with pytest.raises(InvalidArgument, match="read-only"):
        save(tmp_path / "my.bib", force=True)
    assert contents(tmp_path) == {"my.bib": "mine"}


def test_every_file_of_an_index_is_refused_even_through_a_link(seeds, tmp_path):
    (tmp_path / "link.json").symlink_to(seeds.path / "papers.sqlite")
    own = [path for path in seeds.path.rglob("*") if path.is_file()]

    for path in (*own, seeds.path / "papers.sqlite-journal", tmp_path / "link.json"):
        with pytest.raises(InvalidArgument, match="belongs to an index"):
            seeds.export(path, format="json", force=True)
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
