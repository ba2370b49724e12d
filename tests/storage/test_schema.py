"""Each index in `fixtures` was written by the release that brought its format.

Every later release must open them whole, so never make them again.
"""

import json
import shutil
import sqlite3
import zlib
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from explorer import PaperIndex
from explorer.errors import StorageFailed
from explorer.storage.sql import schema
from explorer.storage.sql.database import Database
from explorer.storage.sql.history import changes
from tests.conftest import ROOT
from tests.ingest.works import everything
from tests.storage.made_up import ids, matching_ids

FIXTURES = ROOT / "tests" / "fixtures"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "format-1", tmp_path / "old")


def test_format_version_1_opens_whole(folder):
    expected = json.loads((FIXTURES / "format-1.json").read_text(encoding="utf-8"))

    with PaperIndex.open(folder) as index:
        assert all(then.items() <= now.to_dict().items() for then, now in zip(expected["papers"], index, strict=True))
        assert expected["model"].items() <= vars(index.info().model).items()
        assert np.allclose(index.vectors()[:, :4], expected["vectors begin"], atol=1e-4)
        assert {name: index.get(name).id for name in expected["names"]} == expected["names"]
        assert ids(index.similar("ruiz2024", 1, mode="dense")) == ["kelp"]
        assert matching_ids(index, "quasar") == ["10.1000/quasars"]
        assert ids(index.papers(author="muller", year=2024, marked="liked", added_since="2026-01-01")) == ["ruiz2024"]
        assert index.check() == []
        index.remove("kelp")
        assert index.check() == []


def test_a_newer_format_is_refused_by_name_and_left_alone(folder):
    with closing(sqlite3.connect(folder / "papers.sqlite")) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = (folder / "papers.sqlite").read_bytes()

    with pytest.raises(StorageFailed, match=r"format version 99(.|\n)*Upgrade"):
        PaperIndex.open(folder, create=True)

    assert (folder / "papers.sqlite").read_bytes() == before


def test_a_step_that_fails_leaves_the_older_format_whole(folder, monkeypatch):
    with monkeypatch.context() as later:
        later.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, ("DELETE FROM papers", "not a statement")))
        later.setattr(schema, "FORMAT_VERSION", schema.FORMAT_VERSION + 1)
        with pytest.raises(StorageFailed):
            PaperIndex.open(folder)

    assert len(PaperIndex.open(folder)) == 5


def test_an_upgraded_index_takes_its_own_files_again_without_merging_or_embedding(folder):
    with PaperIndex.open(folder) as index:
        before = list(index)
        records = [replace(paper, id="") if paper.id == paper.doi else paper for paper in before]

        report = index.add([*records, {"id": "kelp", "references": ["reefs-preprint", "10.1000/QUASARS"]}])

        assert (report.added, report.merged, report.embedded) == (0, [], 0)
        assert ids(index.papers(cited_by="123")) == ["ruiz2024", "10.1000/quasars"]
        assert (index.info().format_version, index.check()) == (3, [])
        index.undo()
        assert list(index) == before


def test_an_older_index_that_is_only_a_source_stays_as_it_is(folder, index):
    before = (folder / "papers.sqlite").read_bytes()

    assert index.add(folder).added == 5
    assert (index.get("reefs-preprint").mark, (folder / "papers.sqlite").read_bytes()) == ("liked", before)


def holds(results, then):
    """Whether each has all the values that it had. One from `extra` may have moved to a field or to `citation`."""
    for old, result in zip(then, results, strict=True):
        new = result.to_dict()
        moved = new | new.get("citation", {}) | new.get("extra", {})
        assert {name: new[name] for name in old if name != "extra"} == {
            name: old[name] for name in old if name != "extra"
        }
        assert all(value in moved.values() for value in old.get("extra", {}).values())
    return True


def test_format_version_2_opens_whole_with_its_history(tmp_path):
    expected = json.loads((FIXTURES / "format-2.json").read_text(encoding="utf-8"))

    with PaperIndex.open(shutil.copytree(FIXTURES / "format-2", tmp_path / "old")) as index:
        assert holds(index, expected["papers"])
        assert all(holds(index.records(name), records) for name, records in expected["records"].items())
        assert holds(index.history(), expected["history"])
        assert np.allclose(index.vectors()[:, :4], expected["vectors begin"], atol=1e-4)
        assert ids(index.papers(cites="pub", collection="thesis", published="2020-03")) == ["far"]
        assert index.store.db.slots("library:") == {"library:1": 5}
        assert matching_ids(index, "quasar") == ["far"]
        assert (index.get("far").extra, index.get("k20").extra) == ({}, {})
        assert index.get("k20").citation == {"volume": "8", "page": "31-38"}
        assert index.check() == []
        for papers in expected["papers after each undo"]:
            index.undo()
            assert holds(index, papers)


def test_format_version_3_opens_whole_with_what_can_be_undone_and_redone(tmp_path):
    expected = json.loads((FIXTURES / "format-3.json").read_text(encoding="utf-8"))

    with PaperIndex.open(shutil.copytree(FIXTURES / "format-3", tmp_path / "old")) as index:
        assert holds(index, expected["papers"])
        assert all(holds(index.records(name), records) for name, records in expected["records"].items())
        assert holds(index.history(), expected["history"])
        assert holds(index.history(undone=True), expected["undone"])
        assert np.allclose(index.vectors()[:, :4], expected["vectors begin"], atol=1e-4)
        assert ids(index.papers(cites="pub", collection="thesis", published="2020-03", marked="liked")) == ["far"]
        assert matching_ids(index, "quasar") == ["far"]
        assert index.check() == []
        for papers in expected["papers after each redo"]:
            index.redo()
            assert holds(index, papers)
        for papers in expected["papers after each undo"]:
            index.undo()
            assert holds(index, papers)
            assert index.store.db.foreign_vector_count() == ("given" in index)
        assert index.store.db.setting("fetch service tides") is None


@pytest.fixture
def format_2(tmp_path):
    return shutil.copytree(FIXTURES / "format-2", tmp_path / "second")


def change(folder, sql):
    with closing(sqlite3.connect(folder / "papers.sqlite", isolation_level=None)) as connection:
        connection.create_function("crc32", 1, zlib.crc32)
        connection.execute(sql)


def test_an_upgraded_index_loses_no_mark_when_its_whole_history_is_undone_and_redone(format_2):
    change(format_2, "UPDATE papers SET mark = 'liked' WHERE id = 'pub'")

    with PaperIndex.open(format_2) as index:
        before, steps = everything(index), len(index.history())
        for step in (index.undo, index.redo):
            for _ in range(steps):
                step()

        assert (everything(index), index.get("pub").mark, index.check()) == (before, "liked", [])


@pytest.mark.parametrize("version", [1, 2])
def test_an_index_that_is_read_as_it_is_shows_what_it_will_after_the_upgrade(tmp_path, version):
    folder = shutil.copytree(FIXTURES / f"format-{version}", tmp_path / "old")

    with closing(Database(folder, upgrade=False)) as db:
        as_it_is = db.papers_by_key(db.keys()), db.entries(db.keys()), changes(db)
        assert db.format_version() == version
        Database(folder).close()
        assert (db.papers_by_key(db.keys()), db.entries(db.keys()), changes(db)) == as_it_is
        assert db.format_version() == 3


@pytest.mark.parametrize("damage", ["replace(title, 'quasars', 'quasers')", "CAST(x'ff' AS TEXT)"])
def test_the_upgrade_leaves_a_damaged_paper_damaged(format_2, damage):
    change(format_2, f"UPDATE papers SET title = {damage} WHERE id = 'far'")

    with PaperIndex.open(format_2) as index:
        assert "no longer match what was stored: far." in index.check()[0]
        assert (index.info().format_version, index.get("pre").note) == (3, "See table 2.")
        with pytest.raises(StorageFailed, match="is damaged"):
            index.get("far")
        index.remove("far")
        assert index.check() == []


def test_a_damaged_history_does_not_stop_the_upgrade(format_2):
    change(format_2, "UPDATE replaced SET row = substr(row, 2)")
    change(format_2, "UPDATE changes SET counts = '{', settings = '{'")

    with PaperIndex.open(format_2) as index:
        papers = list(index)
        with pytest.raises(StorageFailed, match="is damaged"):
            index.undo()
        assert list(index) == papers


def test_the_upgrade_drops_the_copy_of_a_note_that_was_erased(format_2):
    record = json.dumps([[{"edits": {"note": ""}}, [0, 0, "", {"note": "A zyzzyva."}]]])
    details = json.dumps({"extra": {"note": "A zyzzyva.", "shelf": "B4"}})
    change(format_2, f"UPDATE papers SET details = '{details}' WHERE id = 'yeast'")
    change(
        format_2,
        f"""REPLACE INTO records SELECT key, records, {schema.CHECKSUM}
        FROM papers, (SELECT '{record}' AS records) WHERE id = 'yeast'""",
    )

    with PaperIndex.open(format_2) as index:
        assert (index.get("yeast").note, index.get("yeast").extra) == ("", {"shelf": "B4"})
        index.history(clear=True)
        assert b"zyzzyva" not in (format_2 / "papers.sqlite").read_bytes()
