import sqlite3
from contextlib import closing

from explorer import read_papers
from explorer.storage.remembered import remembered_records


def test_the_cache_keeps_no_note_or_path_and_erases_those_of_an_older_layout(tmp_path, monkeypatch):
    monkeypatch.setenv("PAPER_EXPLORER_CACHE", str(tmp_path))
    (tmp_path / "a.bib").write_text("@article{a, title={Reefs}, volume=3, annote={zq7secret}, file={/zq7secret.pdf}}")
    with closing(sqlite3.connect(tmp_path / "libraries.sqlite")) as cache, cache:
        cache.execute("CREATE TABLE files (name TEXT PRIMARY KEY, stamp TEXT NOT NULL, records TEXT NOT NULL)")
        cache.execute("""INSERT INTO files VALUES ('b.csv', '1.0.0 2 x', '[{"extra": {"Note": "zq7secret"}}]')""")

    for _ in range(2):
        [record] = remembered_records(read_papers(tmp_path / "a.bib"))

    assert (record.paper.title, record.paper.citation["volume"]) == ("Reefs", "3")
    assert b"zq7secret" not in (tmp_path / "libraries.sqlite").read_bytes()
