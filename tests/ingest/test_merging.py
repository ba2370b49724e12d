"""The user has the last word."""

import pytest

from explorer.errors import InvalidArgument
from tests.ingest.works import INDEXED, PREPRINT, PUBLISHED, QUASARS, TITLE, add_file, everything
from tests.storage.made_up import add, ids, matching_ids


def test_after_a_split_each_part_has_the_id_that_it_came_with(index):
    add(index, PREPRINT, PUBLISHED, INDEXED)

    parts = index.split("pub")

    assert ids(parts) == ids(index) == ["pre", "pub", "10.1000/reefs"]
    assert [(paper.title, paper.aliases) for paper in parts] == [(PREPRINT["title"], ()), (TITLE, ()), (TITLE, ())]
    assert sorted(matching_ids(index, "recoveri", year=2023)) == ["10.1000/reefs", "pub"]
    assert (index.duplicates(), index.check()) == ([], [])


def test_a_split_outlives_adding_the_same_records_and_new_ones(index):
    add_file(index, "both.jsonl", PREPRINT, PUBLISHED)
    index.split("pre")

    add_file(index, "both.jsonl", PREPRINT, PUBLISHED | {"keywords": ["reefs"]}, INDEXED)

    assert [(paper.id, paper.keywords, paper.pmid) for paper in index] == [
        ("pre", (), ""),
        ("pub", ("reefs",), "123456"),
    ]


def test_a_merge_outlives_adding_the_same_records_and_new_ones(index):
    add_file(index, "both.jsonl", PUBLISHED, QUASARS)
    assert index.merge(["far", "pub"]).aliases == ("pub",)

    add_file(index, "both.jsonl", PUBLISHED, QUASARS | {"venue": "Sky"}, INDEXED)

    assert [record.paper.id for record in index.records("pub")][:3] == ["far", "far", "pub"]
    assert (index.get("pub").id, index.check()) == ("far", [])


def test_some_parts_of_a_split_can_be_merged_again(index):
    add(index, PREPRINT, PUBLISHED, INDEXED)
    index.split("pre")
    index.merge("pub", "10.1000/reefs")

    add(index, PUBLISHED | {"id": "copy", "keywords": ["reefs"]})

    assert [(paper.id, len(index.records(paper))) for paper in index] == [("pre", 1), ("pub", 3)]


def test_marks_notes_collections_and_edits_join_in_a_merge_and_part_in_a_split(index):
    add(index, PUBLISHED, QUASARS)
    index.edit("pub", note="Reefs.")
    index.edit("far", note="Stars.", venue="Sky")
    index.collect("Thesis", "far")
    index.mark("far", "liked")
    before = list(index)

    merged = index.merge(["pub", "far"])

    assert (merged.mark, merged.collections, merged.venue) == ("liked", ("Thesis",), "Sky")
    assert set(merged.note.split()) == {"Reefs.", "Stars."}
    assert index.split("pub") == before


def test_a_mark_given_to_the_merged_paper_stays_with_its_id(index):
    add(index, PREPRINT, PUBLISHED)
    index.mark("pub", "liked")

    assert [paper.mark for paper in index.split("pub")] == ["liked", None]


def test_a_record_wrongly_taken_for_a_correction_can_be_split_off(index):
    other = QUASARS | {"abstract": "Another work."}
    add_file(index, "a.jsonl", QUASARS | {"abstract": "One work."})
    add_file(index, "b.jsonl", other)

    assert [paper.abstract for paper in index.split("far")] == ["One work.", "Another work."]
    assert add_file(index, "b.jsonl", other).unchanged == 1


def test_references_follow_merges_and_splits(index):
    add(index, PREPRINT, PUBLISHED, QUASARS | {"references": ["doi:10.1000/reefs"]})
    assert ids(index.papers(cited_by="far")) == ["pre"]

    index.split("pre")

    assert (ids(index.papers(cited_by="far")), ids(index.papers(cites="pre"))) == (["pub"], [])


def test_what_cannot_be_merged_or_split_is_refused(index):
    add(index, PREPRINT, PUBLISHED, QUASARS)
    before = everything(index)

    with pytest.raises(InvalidArgument, match="two different papers"):
        index.merge(["pre", "pub"])
    with pytest.raises(InvalidArgument, match="one record"):
        index.split("far")

    assert (everything(index), len(index.history())) == (before, 1)
