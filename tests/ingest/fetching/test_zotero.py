import json

import pytest

from explorer.errors import InvalidArgument, UnreadableFile
from explorer.formats.zotero import copying
from tests.formats.zotero.made_up import Zotero, collection, edit, file_under, item, note, strip, trash


@pytest.fixture
def zotero(tmp_path, monkeypatch):
    zotero = Zotero(tmp_path / "Zotero")
    monkeypatch.setenv("PAPER_EXPLORER_ZOTERO", str(zotero.path))
    zotero.do(
        collection("Thesis") + collection("Grant"),
        collection("M1", "Methods", parent="Thesis") + collection("M2", "Methods", parent="Grant"),
        item("BEES", title="How honey bees choose a nest", citationKey="seeley", tags=["read"], within=["Thesis"]),
        note("NOTE", "BEES", "<p>Cite in chapter 2</p>"),
        item("REEF", title="Coral reefs under marine heat waves", within=["M1"]),
        item("MOON", title="Water ice at the lunar poles", DOI="10.1234/moon", within=["Grant"]),
    )
    return zotero


def left(report):
    return [name for notice in report.notices if notice.kind == "left_zotero" for name in notice.facts["ids"]]


def test_the_command_reads_the_library_of_a_running_zotero(zotero, index, cli):
    with zotero.running("PRAGMA journal_mode = WAL;" + item("NEWS", title="Saved a moment ago")):
        report = json.loads(cli("fetch", "zotero", "-i", "mine", "--format", "json").stdout)

    bees = index.get("seeley")
    assert (report["added"], index.get("NEWS").title) == (4, "Saved a moment ago")
    assert (bees.collections, bees.keywords, bees.note) == (("Thesis",), ("read",), "Cite in chapter 2")


def test_a_second_run_brings_what_changed_and_embeds_only_new_text(zotero, index):
    index.fetch("zotero")
    index.mark("seeley", "liked")
    assert index.fetch("zotero").unchanged == 3
    zotero.do(
        strip("BEES", "itemTags") + strip("BEES", "collectionItems") + trash("NOTE") + file_under("BEES", "Grant"),
        edit("BEES", citationKey="seeley2010"),
        edit("REEF", title="An entirely different heading"),
        item("ANTS", title="Trail pheromones of ants"),
    )

    report = index.fetch("zotero")

    assert (report.added, report.updated, report.unchanged, report.embedded, left(report)) == (1, 2, 1, 2, [])
    bees = index.get("seeley2010")
    assert (bees.collections, bees.keywords, bees.note, bees.mark) == (("Grant",), (), "", "liked")
    assert (index.get("REEF").title, len(index)) == ("An entirely different heading", 4)


@pytest.mark.parametrize("first", ["fetch", "add"])
def test_what_has_left_the_library_is_reported_and_stays(zotero, index, tmp_path, first):
    colleague = Zotero(tmp_path / "theirs")
    colleague.do("INSERT INTO settings VALUES ('account', 'localUserKey', 'other');", item("X", title="Not mine"))
    index.add([colleague.path, {"title": "From a file"}])
    index.fetch("zotero") if first == "fetch" else index.add(zotero.path)
    zotero.do(trash("REEF"), strip("MOON", "items"))

    report = index.fetch("zotero")

    assert (left(report), len(index)) == (["REEF", "MOON"], 5)
    assert "Coral reefs" in report.notices[0].text
    index.remove("REEF")
    assert left(index.fetch("zotero")) == ["MOON"]


def test_a_duplicate_that_was_merged_away_in_zotero_has_not_left(zotero, index):
    zotero.do(item("COPY", title="Water ice at the lunar poles", DOI="10.1234/moon"))
    index.fetch("zotero")
    zotero.do(trash("COPY"))

    assert (left(index.fetch("zotero")), len(index)) == ([], 3)


def test_a_collection_comes_with_those_inside_it_and_tells_what_moved_out(zotero, index):
    index.fetch("zotero", "grant")
    assert left(index.fetch("zotero", " thesis")) == []
    assert {paper.id: paper.collections for paper in index} == {
        "MOON": ("Grant",),
        "seeley": ("Thesis",),
        "REEF": ("Thesis/Methods",),
    }
    zotero.do(strip("REEF", "collectionItems"))

    assert left(index.fetch("zotero", "Thesis")) == ["REEF"]
    assert index.get("REEF").collections == ()
    index.collect("Thesis", "MOON")  # the user's own choice, which Zotero never had
    assert left(index.fetch("zotero", "Thesis")) == []


@pytest.mark.parametrize(("typed", "hint"), [("Methods", "'Grant/Methods', 'Thesis/Methods'"), ("Thesys", "'Thesis'")])
def test_an_unknown_or_ambiguous_collection_gets_the_choices(zotero, index, typed, hint):
    with pytest.raises(InvalidArgument, match=hint):
        index.fetch("zotero", typed)
    assert index.fetch("zotero", "Thesis/Methods").added == 1


def test_an_item_with_no_text_is_reported_by_its_key(zotero, index):
    zotero.do(item("BLANK", url="https://example.org"))

    report = index.fetch("zotero")

    assert (report.added, [skip.reason[-12:] for skip in report.skipped]) == (3, ["(item BLANK)"])


def test_a_fetch_can_be_undone(zotero, index):
    index.fetch("zotero")
    zotero.do(edit("REEF", title="An entirely different heading"))
    index.fetch("zotero")

    index.undo()

    assert index.get("REEF").title == "Coral reefs under marine heat waves"


def test_a_library_given_as_likes_is_read_afresh_when_only_its_log_has_changed(zotero, seeds):
    zotero.do(trash("BEES"), trash("REEF"))
    with zotero.running("PRAGMA journal_mode = WAL;"):
        pass
    first = seeds.recommend(like=zotero.path, k=1)[0].paper

    with zotero.running(item("SAME", title=first.title, abstractNote=first.abstract)):
        assert first.id not in [hit.paper.id for hit in seeds.recommend(like=zotero.path, k=38)]


def test_a_retraction_that_the_user_dismissed_is_not_shown(index, zotero):
    flagged = "INSERT INTO retractedItems SELECT itemID, {} FROM items WHERE key = '{}';"
    zotero.do(*(flagged.format(flag, key) for flag, key in enumerate(["BEES", "REEF", "MOON"])))

    index.fetch("zotero")

    assert ["is_retracted" in paper.extra for paper in index] == [True, False, True]


def test_a_large_library_that_windows_will_not_copy_asks_to_close_zotero(index, zotero, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(copying.shutil, "copyfile", refuse)
    with pytest.raises(UnreadableFile, match="Permission denied"):
        index.fetch("zotero")

    monkeypatch.setattr(copying, "_LOCKED_BYTE", 100)
    with pytest.raises(UnreadableFile, match="Close Zotero"):
        index.fetch("zotero")
