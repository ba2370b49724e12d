"""Every record is kept, and nothing happens to one unseen."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from explorer import Paper, PaperIndex
from explorer.errors import FetchFailed
from explorer.formats.records.fields import to_paper
from explorer.ingest import adding, workspace
from explorer.ingest.embedding import Embedding
from explorer.paper import Record
from explorer.storage.sql.database import Database
from tests.ingest.works import (
    INDEXED,
    PREPRINT,
    PUBLISHED,
    QUASARS,
    RECORDS,
    REPORTS,
    TITLE,
    add_file,
    everything,
    new_index,
)
from tests.storage.made_up import add, ids, numbered, vector_of


def add_records(index, *records):
    records = [replace(record, vector=vector_of(record.paper.text)) for record in records]
    return adding.add(adding.Target(index.path, lambda: index.store, lambda *_: None), records, None, Embedding())


def works(index):
    """The papers with their records, apart from which of their ids came first."""
    return {
        replace(paper, id="", aliases=()): frozenset(record.paper for record in index.records(paper.id))
        for paper in index
    }


@pytest.fixture(scope="module")
def all_at_once():
    with new_index() as index:
        add(index, *RECORDS)
        return works(index)


@settings(max_examples=12, phases=[Phase.explicit, Phase.generate])
@given(st.permutations(RECORDS), st.integers(1, 4))
@example(RECORDS[::-1], 1)
def test_adding_in_any_order_or_twice_gives_the_same_papers_and_keeps_every_record(all_at_once, records, size):
    with new_index() as index:
        files = {f"{start}.jsonl": records[start : start + size] for start in range(0, len(records), size)}
        for name, part in files.items():
            add_file(index, name, *part)
        once = [(paper, index.records(paper)) for paper in index]
        again = [add_file(index, name, *part) for name, part in reversed(files.items())]

        assert works(index) == all_at_once
        assert len(index) == 5
        assert [(paper, index.records(paper)) for paper in index] == once
        assert all(report.unchanged == report.read and not report.merged for report in again)
        kept = {(Path(each.source).name, each.position): each.paper for _, own in once for each in own}
        assert kept == {(name, n): to_paper(row) for name, part in files.items() for n, row in enumerate(part, 1)}
        assert all(to_paper(row) in [each.paper for each in index.records(row["id"])] for row in records if "id" in row)


def test_the_report_names_each_merge_and_why(index):
    add_file(index, "arxiv.jsonl", PREPRINT)

    report = add_file(index, "journal.jsonl", QUASARS, PUBLISHED, INDEXED)

    assert (report.added, report.updated) == (1, 2)
    merged = report.to_dict()["merged"]
    assert [(each["id"], Path(each["source"]).name, each["position"]) for each in merged] == [
        ("pre", "journal.jsonl", 2),
        ("pre", "journal.jsonl", 3),
    ]
    assert "DOI" in merged[1]["reason"]


def test_a_record_that_turns_out_to_fit_two_papers_is_set_apart_with_a_notice(index):
    add(index, REPORTS[0], REPORTS[2])
    assert ids(index) == ["k20"]

    report = add(index, REPORTS[1])

    assert {paper.id: paper.aliases for paper in index} == {"k20": (), "kelp": (), "k21": ()}
    assert [(each.kind, each.facts["id"]) for each in report.notices] == [("set_apart", "kelp")]


def test_a_correction_can_part_a_record_from_the_paper_that_it_had_joined(index):
    add(index, REPORTS[0], REPORTS[0] | {"id": "k21"})
    assert ids(index) == ["k20"]

    add(index, REPORTS[0] | {"id": "k21", "volume": "8"})

    assert [(paper.id, paper.citation["volume"]) for paper in index] == [("k20", "7"), ("k21", "8")]


def test_a_dry_run_gives_the_report_and_changes_nothing(index):
    add(index, PREPRINT)
    before = everything(index), index.history(), index.info()

    rehearsed = index.add([PUBLISHED, QUASARS, {"id": "nothing"}], dry_run=True)

    assert (everything(index), index.history(), index.info()) == before
    assert rehearsed == index.add([PUBLISHED, QUASARS, {"id": "nothing"}])
    assert (rehearsed.added, len(rehearsed.merged), rehearsed.embedded) == (1, 1, 2)


def test_a_dry_run_makes_no_index(tmp_path):
    assert PaperIndex(tmp_path / "new").add([PREPRINT, PUBLISHED], dry_run=True).added == 1
    assert not (tmp_path / "new").exists()


@pytest.mark.parametrize("record", [PUBLISHED, INDEXED], ids=["with an id", "without"])
def test_a_file_that_is_corrected_and_then_changed_back_is_followed(index, record):
    for abstract in ("A first and longer abstract.", "A second one.", "A first and longer abstract."):
        add_file(index, "mine.jsonl", record | {"abstract": abstract})

        assert [paper.abstract for paper in index] == [abstract]


def test_an_old_file_does_not_take_back_another_file_s_correction(index):
    add_file(index, "old.jsonl", QUASARS | {"title": "Hydrogen cluods before distant quasars"})
    assert add_file(index, "fixed.jsonl", QUASARS).merged[0].reason == "the same id"

    for name in ("old.jsonl", "copy-of-old.jsonl"):
        add_file(index, name, QUASARS | {"title": "Hydrogen cluods before distant quasars"})

    assert index.get("far").title == QUASARS["title"]
    assert [Path(each.source).stem for each in index.records("far")] == ["old", "copy-of-old", "fixed"]


def test_a_file_added_again_from_another_folder_is_no_change(index, monkeypatch):
    add_file(index, "mine.jsonl", PREPRINT, PUBLISHED, INDEXED)
    monkeypatch.chdir(index.path.parent)

    assert (index.add("mine.jsonl").unchanged, len(index.history())) == (3, 1)


def test_an_export_added_back_brings_no_new_records(index, tmp_path):
    add(index, PREPRINT, PUBLISHED)
    index.edit("pre", venue="Seas", note="Read again.")
    before = everything(index)
    index.export(tmp_path / "all.jsonl")

    assert index.add(tmp_path / "all.jsonl").unchanged == 1
    assert everything(index) == before


def test_a_record_takes_the_place_of_the_one_in_its_slot(index):
    add_records(index, Record(Paper("a", "Coral reefs", collections=("Old",)), "library", 1, slot="library:1"))

    report = add_records(index, Record(Paper("b", "Distant quasars"), "library", 1, slot="library:1"))

    assert (report.updated, list(index)) == (1, [Paper("a", "Distant quasars", aliases=("b",))])
    assert (index.store.db.slots("library:"), index.store.db.slots("other:")) == ({"library:1": 1}, {})


def test_records_are_recognised_among_more_namesakes_than_are_read(index, monkeypatch):
    monkeypatch.setattr(workspace, "_MAX_BLOCK_SIZE", 3)
    editorials = [{"title": "Editorial", "venue": "Gut", "year": 2000 + n // 3, "volume": n} for n in range(30)]

    assert add(index, *editorials).added == 30
    assert add(index, *editorials).unchanged == 30


def test_papers_that_share_only_an_author_s_usual_opening_are_not_read_again(index, monkeypatch):
    def study(number):
        return {"title": f"Effects of acupuncture on ailment {number}", "authors": ["Li Wang"], "year": 2020}

    add(index, *map(study, range(30)))
    read, entries = [], Database.entries
    monkeypatch.setattr(Database, "entries", lambda db, keys: read.extend(keys) or entries(db, keys))

    report = add(index, study(30), study(31), study(7) | {"doi": "10.1000/7"})

    assert (report.added, report.updated) == (2, 1)
    assert sorted(read) == [1, 8]  # study 0, whose id a new paper would get, and study 7


def test_an_index_s_folder_gives_its_papers_marks_and_vectors(index, seeds):
    seeds.mark("icml2025-08", "liked")
    seeds.collect("Thesis", "icml2025-08")

    report = index.add(str(seeds.path))

    assert (report.added, report.embedded) == (38, 0)
    assert list(index) == list(seeds)
    assert np.array_equal(index.vectors(), seeds.vectors())


def test_a_look_up_that_fails_costs_no_other_record_and_a_bare_number_is_called_a_pmid(index, monkeypatch, caplog):
    monkeypatch.setattr("time.sleep", lambda _: None)

    with pytest.raises(FetchFailed):
        index.add([*numbered(1), "2025", {"title": TITLE}])

    assert [paper.title for paper in index] == ["Study of word0", TITLE]
    assert (index.info().pending, "2025, so it is taken for a PMID" in caplog.text) == (0, True)
