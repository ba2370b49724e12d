import sqlite3
from contextlib import closing

import pytest

from explorer.errors import StorageFailed
from explorer.ingest import embedding
from tests.ingest.works import PREPRINT, PUBLISHED, QUASARS, add_file
from tests.storage.made_up import add, ids, numbered


def tamper(index, sql):
    with closing(sqlite3.connect(index.path / "papers.sqlite", isolation_level=None)) as connection:
        connection.execute(sql)


@pytest.mark.parametrize(
    "change",
    ["abstract = replace(abstract, ',', ';')", "year = 1923", "details = replace(details, 'Ruiz', 'Ruis')"],
)
def test_check_names_a_paper_that_no_longer_matches_what_was_stored(index, change):
    add_file(index, "a.jsonl", PUBLISHED, QUASARS)
    before = set(index)
    tamper(index, f"UPDATE papers SET {change} WHERE id = 'pub'")

    (fault,) = index.check(repair=True)

    assert "no longer match what was stored: pub." in fault
    index.remove("pub")
    add_file(index, "a.jsonl", PUBLISHED, QUASARS)
    assert (set(index), index.check()) == (before, [])


@pytest.mark.parametrize(
    "use",
    [
        lambda index: index.get("pub"),
        lambda index: list(index),
        lambda index: index.similar("far"),
        lambda index: index.collect("Thesis", "pub"),
        lambda index: index.edit("pub", note="Sound?"),
        lambda index: index.merge("far", "pub"),
        lambda index: add_file(index, "b.jsonl", PUBLISHED | {"year": 2024}),
        lambda index: index.export(index.path.parent / "all.jsonl"),
    ],
)
def test_a_damaged_paper_is_neither_shown_nor_given_a_new_checksum(index, use):
    add_file(index, "a.jsonl", PUBLISHED, QUASARS)
    tamper(index, "UPDATE papers SET abstract = replace(abstract, 'Warming', 'Warning')")

    with pytest.raises(StorageFailed, match="pub no longer matches"):
        use(index)

    assert "no longer match what was stored: pub." in index.check()[0]


@pytest.mark.parametrize("table", ["papers", "saved_papers"])
def test_undo_does_not_bring_back_a_damaged_paper_as_a_sound_one(index, table):
    add_file(index, "a.jsonl", PUBLISHED, QUASARS)
    if table == "saved_papers":
        index.remove("pub")
    tamper(index, f"UPDATE {table} SET abstract = replace(abstract, 'Warming', 'Warning')")
    if table == "papers":
        index.remove("pub")

    with pytest.raises(StorageFailed, match="copy of pub no longer matches"):
        index.undo()

    assert ids(index) == ["far"]


@pytest.mark.parametrize(
    "change",
    [
        "papers SET title = CAST(x'ff' AS TEXT)",
        "papers SET abstract = x'00'",
        "papers SET year = 'soon'",
        "papers SET mark = 'lik3d'",
        "papers SET details = '[1'",
        "records SET records = '[[7]]'",
        "settings SET value = '{' WHERE name = 'model'",
        "history SET added = 'some'",
    ],
)
def test_a_damaged_row_gives_a_clear_error_and_check_says_so(index, change):
    add(index, PREPRINT, PUBLISHED)
    tamper(index, f"UPDATE {change}")

    with pytest.raises(StorageFailed, match="is damaged"):
        index.records("pre"), index.info(), index.history()
    try:
        faults = index.check()
    except StorageFailed as error:
        faults = [str(error)]
    assert "is damaged" in faults[0]


def test_a_collection_s_damaged_name_gives_a_clear_error_and_is_repaired(index):
    add(index, QUASARS | {"collections": ["Thesis"]})
    tamper(index, "UPDATE collections SET name = x'07'")

    with pytest.raises(StorageFailed, match="is damaged"):
        list(index.papers(collection="Thesis"))
    assert index.check(repair=True) == []
    assert ids(index.papers(collection="Thesis")) == ["far"]


@pytest.mark.parametrize("table", ["clues", "dates", "collections", "reference_lists"])
def test_repair_restores_the_rows_by_which_papers_are_found(index, table):
    add(index, PUBLISHED, QUASARS | {"date": "2020-03", "collections": ["Thesis"], "references": ["pub"]})
    tamper(index, f"DELETE FROM {table}")

    assert "cannot be found" in index.check()[0]
    assert index.check(repair=True) == []
    assert ids(index.papers(cites="pub", collection="Thesis", published="2020-03")) == ["far"]


def test_an_add_in_progress_is_no_damage_but_an_abandoned_one_is_reported(index, monkeypatch, caplog):
    def interrupt(*_):
        assert index.check() == []
        raise KeyboardInterrupt

    monkeypatch.setattr(embedding, "_embedded", interrupt)
    with pytest.raises(KeyboardInterrupt):
        index.add(numbered(3))

    assert "Another process is writing" in caplog.text
    assert index.check()[0] == "3 of the papers wait to be embedded."
