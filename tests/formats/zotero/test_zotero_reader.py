import gzip
import io
import shutil
import sqlite3
from contextlib import closing

import pytest

from explorer import read_papers
from explorer.errors import UnreadableFile
from explorer.formats.zotero import copying
from tests.formats.zotero.made_up import (
    REAL,
    Zotero,
    collection,
    item,
    note,
    other_library,
    trash,
    trash_collection,
)

needs_real = pytest.mark.skipif(not REAL.is_file(), reason="the library in ../shared/zotero is absent")


@pytest.fixture(params=["made up", pytest.param("real", marks=needs_real)])
def zotero(request, tmp_path):
    """With no papers, in a made-up schema and in that of a real library."""
    zotero = Zotero(tmp_path / "Zotero", real=request.param == "real")
    zotero.do("INSERT INTO deletedItems (itemID) SELECT itemID FROM items;")
    return zotero


def papers(zotero):
    return {paper.title: paper for paper in read_papers(zotero.path)}


def files(zotero):
    return {path.name: (path.read_bytes(), path.stat().st_mtime_ns) for path in zotero.path.parent.iterdir()}


@needs_real
def test_a_real_library_is_read_without_its_attachments(tmp_path):
    found = {paper.id: paper for paper in read_papers(Zotero(tmp_path, real=True).path)}

    assert {key: (paper.date, paper.venue, paper.doi) for key, paper in found.items()} == {
        "GPPHXHHH": ("2013-03", "Geochemistry, Geophysics, Geosystems", "10.1002/ggge.20071"),
        "X8H6TF8V": ("2009-11-01", "Annals of Mathematics", "10.4007/annals.2009.170.1417"),
        "I6RNZ53Q": ("2015-01", "Advances in Mathematics", "10.1016/j.aim.2014.09.018"),
        "EWM83WCB": ("1998-06", "Journal of Computational Physics", "10.1006/jcph.1998.5962"),
        "IH8J2JJP": ("2014-07", "Journal of Computational Physics", "10.1016/j.jcp.2014.02.031"),
    }
    euler = found["X8H6TF8V"]
    assert (euler.title, euler.year) == ("The Euler equations as a differential inclusion", 2009)
    assert euler.authors == ("Camillo De Lellis", "László Székelyhidi")


def test_each_type_of_item_gives_its_venue_and_ids(zotero):
    zotero.do(
        item("A", "conferencePaper", title="Talk", proceedingsTitle="ICML", date="2025-00-00 2025", volume="267"),
        item("B", "preprint", title="Preprint", repository="arXiv", archiveID="arXiv:1706.03762"),
        item("C", "book", title="1984", date="0000-05-00 May", extra="DOI: 10.1234/book\nPMID: 9997"),
    )

    talk, preprint, book = papers(zotero).values()

    assert (talk.venue, talk.year, talk.date, talk.citation["volume"]) == ("ICML", 2025, "2025", "267")
    assert (preprint.venue, preprint.arxiv_id) == ("arXiv", "1706.03762")
    assert (book.title, book.year, book.doi, book.pmid) == ("1984", None, "10.1234/book", "9997")


def test_names_keep_their_parts_and_editors_are_not_authors(zotero):
    people = [("editor", "Ito", "Ken"), ("author", "Olmedo Quintanar", "Ana"), ("author", "Bee Study Group", None)]
    zotero.do(item("A", title="Bees", people=people))

    paper = papers(zotero)["Bees"]

    assert paper.authors == ("Ana Olmedo Quintanar", "Bee Study Group")
    assert paper.citation_names == ("Olmedo Quintanar, Ana", "{Bee Study Group}")
    assert paper.citation["editor"] == "Ito, Ken"


def test_tags_and_notes_come_as_text(zotero):
    zotero.do(
        item("A", title="Bees", tags=["to read", "Apis, mellifera"]),
        note("N1", "A", "<div><h1>Verdict</h1><p>p &lt; 0.05 &amp; <b>n</b> = 10<sup>6</sup></p></div>"),
        note("N2", "A", "<ul><li><p>Cite</p></li><li>Ask<br>soon</li></ul>"),
        note("N3", "A", "<p>Thrown away</p>") + trash("N3"),
    )

    paper = papers(zotero)["Bees"]

    assert paper.keywords == ("Apis, mellifera", "to read")
    assert paper.note == "Verdict\np < 0.05 & n = 10^6\n\n- Cite\n- Ask\nsoon"


def test_trash_attachments_loose_notes_and_feeds_are_left_out(zotero):
    zotero.do(
        item("A", title="Mine"),
        item("B", title="Trashed") + trash("B"),
        item("C", "attachment", title="Full Text PDF"),
        note("D", "none", "<p>A thought</p>"),
        other_library(2, "feed") + item("E", library=2, title="From a feed"),
        other_library(3, "group", "Lab") + item("F", library=3, title="Shared"),
    )

    assert [(each.paper.title, each.paper.collections) for each in read_papers(zotero.path).records()] == [
        ("Mine", ()),
        ("Shared", ("Lab",)),
    ]


def test_a_collection_goes_by_its_name_or_by_its_path_if_the_name_is_shared(zotero):
    zotero.do(
        collection("Thesis") + collection("Grant") + collection("Old") + trash_collection("Old"),
        collection("M1", "Methods", parent="Thesis") + collection("M2", "methods", parent="Grant"),
        collection("Intro", parent="Thesis") + collection("Older", parent="Old"),
        item("A", title="Bees", within=["Grant", "Old", "M1", "Intro", "Older"]),
    )

    assert set(papers(zotero)["Bees"].collections) == {"Grant", "Thesis/Methods", "Intro"}


def test_citation_keys_come_from_the_field_then_better_bibtex_then_extra(zotero):
    zotero.do(
        item("A", title="A", citationKey="inField", extra="Citation Key: stale"),
        item("B", title="B", citationKey="", extra="Citation Key: stale"),
        item("C", title="C", extra="Read twice\nCitation Key: inExtra"),
        item("D", title="D"),
    )
    with closing(sqlite3.connect(zotero.path.with_name("better-bibtex.sqlite"))) as database:
        database.executescript(
            "CREATE TABLE citationkey (libraryID, itemKey, citationKey);"
            "INSERT INTO citationkey VALUES (1, 'A', 'stale'), (1, 'B', 'inTable'), (2, 'D', 'otherLibrary');"
        )

    assert [(paper.id, paper.aliases) for paper in papers(zotero).values()] == [
        ("inField", ("A",)),
        ("inTable", ("B",)),
        ("inExtra", ("C",)),
        ("D", ()),
    ]


@pytest.mark.parametrize(
    ("content", "expected"), [('[{"libraryID": 1, "itemKey": "A", "citationKey": "inFile"}]', "inFile"), ("[{", "A")]
)
def test_a_read_only_groups_citation_keys_come_from_better_bibtexs_file(zotero, caplog, content, expected):
    zotero.do(item("A", title="A"))
    (folder := zotero.path.with_name("better-bibtex")).mkdir()
    (folder / "read-only.json").write_text(content)

    assert [paper.id for paper in papers(zotero).values()] == [expected]
    assert ("Cannot read" in caplog.text) == (expected == "A")


def test_a_locked_library_is_read_with_the_rows_in_its_log_and_left_untouched(zotero):
    zotero.do(item("A", title="Old"), item("B", title="Just trashed"))

    with zotero.running("PRAGMA journal_mode = WAL;" + item("C", title="Just saved") + trash("B")):
        reader = sqlite3.connect(f"{zotero.path.as_uri()}?mode=ro", uri=True, timeout=0)
        with closing(reader), pytest.raises(sqlite3.OperationalError, match="locked"):
            reader.execute("SELECT * FROM items")
        before = files(zotero)
        assert b"Just saved" in before["zotero.sqlite-wal"][0]
        assert b"Just saved" not in before["zotero.sqlite"][0]

        assert list(papers(zotero)) == ["Old", "Just saved"]
        assert files(zotero) == before


def test_a_change_that_zotero_has_half_written_is_not_read(zotero):
    zotero.do(item("A", title="Old"))
    many = "".join(item(f"K{number}", title=f"Unsaved {number} " * 300) for number in range(12))

    with zotero.running("PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN;" + many):
        assert b"Unsaved" in zotero.path.read_bytes()
        assert list(papers(zotero)) == ["Old"]


def test_a_library_that_changes_while_it_is_copied_is_copied_again(zotero, monkeypatch):
    zotero.do(item("A", title="Old"))
    copy, changes = shutil.copyfile, [item("B", title="New", abstractNote="Long. " * 2000)]
    monkeypatch.setattr(copying.shutil, "copyfile", lambda *paths: (copy(*paths), changes and zotero.do(changes.pop())))

    assert list(papers(zotero)) == ["Old", "New"]


def test_a_library_is_known_by_its_content_however_it_arrives(zotero, tmp_path):
    zotero.do(item("A", title="Bees"))
    content = zotero.path.read_bytes()
    (tmp_path / "zotero.sqlite.bak").write_bytes(content)
    (tmp_path / "packed").write_bytes(gzip.compress(content, 0))

    for source in (tmp_path / "zotero.sqlite.bak", tmp_path / "packed", io.BytesIO(content)):
        assert [paper.title for paper in read_papers(source)] == ["Bees"]


def test_another_database_or_a_damaged_one_is_refused(zotero, tmp_path, monkeypatch):
    monkeypatch.setattr(copying, "ATTEMPTS", 1)
    with closing(sqlite3.connect(tmp_path / "other.db")) as database:
        database.execute("CREATE TABLE papers (title)")
    zotero.path.write_bytes(zotero.path.read_bytes()[:20_000])

    with pytest.raises(UnreadableFile, match="not a Zotero library"):
        list(read_papers(tmp_path / "other.db"))
    with pytest.raises(UnreadableFile, match="damaged"):
        papers(zotero)
