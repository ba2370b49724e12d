"""`fixtures/format-1` and `format-2` were written by the releases that brought those formats.

Every later release must open them whole, so never make them again.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from explorer import PaperIndex
from explorer.errors import StorageFailed
from explorer.storage.sql import schema
from tests.conftest import ROOT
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


def test_format_version_2_opens_whole_with_its_history(tmp_path):
    expected = json.loads((FIXTURES / "format-2.json").read_text(encoding="utf-8"))

    def holds(papers, then):
        return all(old.items() <= new.to_dict().items() for old, new in zip(then, papers, strict=True))

    with PaperIndex.open(shutil.copytree(FIXTURES / "format-2", tmp_path / "old")) as index:
        assert holds(index, expected["papers"])
        assert all(holds(index.records(name), records) for name, records in expected["records"].items())
        assert holds(index.history(), expected["history"])
        assert np.allclose(index.vectors()[:, :4], expected["vectors begin"], atol=1e-4)
        assert ids(index.papers(cites="pub", collection="thesis", published="2020-03")) == ["far"]
        assert index.store.db.slots("library:") == {"library:1": 5}
        assert matching_ids(index, "quasar") == ["far"]
        assert index.check() == []
        for papers in expected["papers after each undo"]:
            index.undo()
            assert holds(index, papers)
