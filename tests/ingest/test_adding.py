import json

import numpy as np
import pandas as pd
import pytest

from explorer import Paper, PaperIndex
from explorer.errors import InvalidArgument, UnreadableFile
from explorer.ingest import adding
from tests.storage.made_up import DIMENSION, add, ids, numbered

REEF = {"id": "a", "title": "A survey", "abstract": "Coral reefs bleach in warm seas."}
STARS = {"id": "b", "title": "Distant quasars", "abstract": "Spectra reveal hydrogen clouds."}


def test_only_new_and_reworded_papers_are_embedded(index):
    assert index.add([REEF, STARS]).embedded == 2
    assert index.add([REEF, STARS]).embedded == 0

    report = index.add([REEF | {"year": 2020}, STARS | {"abstract": "Their jets are long."}, {"title": "Sourdough"}])

    assert (report.added, report.updated, report.embedded) == (1, 2, 2)


def test_an_edited_paper_is_found_by_its_new_text_only(index):
    add(index, *numbered(100))
    index.add([REEF, STARS])
    before = index.search("coral reefs", mode="dense")[0]

    index.add(REEF | {"abstract": "Yeast makes bread rise."})

    assert before.paper.id == "a"
    assert ids(index.search("coral", mode="keyword")) == []
    assert ids(index.search("yeast", mode="keyword")) == ids(index.search("baking a loaf", 1, mode="dense")) == ["a"]
    assert all(hit.similarity < before.similarity / 2 for hit in index.search("coral reefs", mode="dense"))


def test_every_record_is_accounted_for(index):
    index.add([REEF, STARS])
    deep = json.loads("[" * 200 + "]" * 200)
    broken = [{"id": "nothing"}, 7, {"title": "Deep", "notes": deep}, {"title": "Long", "abstract": "word " * 10**6}]

    report = index.add([REEF, STARS | {"year": 2020}, *broken, Paper(title="Only a title")])

    assert (report.read, report.added, report.updated, report.unchanged) == (7, 1, 1, 1)
    assert [skip.position for skip in report.skipped] == [3, 4, 5, 6]
    assert report.without_abstract == 1


def test_a_record_without_text_completes_a_known_paper(index):
    add(index, REEF)

    assert index.add({"id": "a", "authors": "Ana Ruiz"}).updated == 1
    assert ids(index.papers(author="ruiz")) == ["a"]


def test_a_file_with_two_versions_of_a_paper_can_be_added_again_at_no_cost(index):
    versions = [REEF, REEF | {"abstract": "Coral reefs bleach in very warm seas."}]
    index.add(versions)

    report = index.add(versions)

    assert (report.unchanged, report.embedded) == (2, 0)


def test_a_paper_is_recognised_across_batches(index, monkeypatch):
    monkeypatch.setattr(adding, "BATCH_RECORDS", 3)

    report = add(index, *numbered(7), *numbered(7))

    assert (report.added, report.unchanged, index.check()) == (7, 7, [])


def test_a_dataframe_with_gaps_is_added(index):
    index.add(pd.DataFrame([REEF | {"year": 2020}, {"title": "Sourdough"}]))

    assert [(paper.id, paper.year) for paper in index] == [("a", 2020), ("sourdough", None)]


def test_given_vectors_are_kept_in_order_at_unit_length(index):
    report = index.add([REEF, STARS], vectors=3 * np.eye(2, DIMENSION))

    assert report.embedded == 0
    assert np.array_equal(index.vectors(), np.eye(2, DIMENSION))


@pytest.mark.parametrize(
    "vectors",
    [np.ones((2, 3)), np.ones((1, DIMENSION)), np.ones((3, DIMENSION)), np.full((2, DIMENSION), np.nan), [[1], [1, 2]]],
)
def test_vectors_that_do_not_fit_are_refused_before_anything_is_stored(index, vectors):
    with pytest.raises(InvalidArgument, match="vectors"):
        index.add([REEF, STARS], vectors=vectors)

    assert len(index) == 0


def test_parquet_carries_its_vectors_to_an_index_with_the_same_model(seeds, index, tmp_path):
    seeds.export(tmp_path / "seeds.parquet")

    report = index.add(tmp_path / "seeds.parquet")

    assert (report.added, report.embedded) == (38, 0)
    assert list(index) == list(seeds)
    assert np.array_equal(index.vectors(), seeds.vectors())


def test_another_model_s_vectors_are_not_trusted(index, tmp_path):
    with PaperIndex.open("other", create=True) as other:
        add(other, REEF)
        with other.store.db.transaction():
            other.store.db.set("model", other.store.db.setting("model") | {"name": "someone/else"})
        other.export(tmp_path / "other.parquet")

    assert index.add(tmp_path / "other.parquet").embedded == 1


@pytest.mark.parametrize("content", [b"", b"\n \n", bytes(range(256)) * 20])
def test_an_unreadable_file_leaves_the_index_as_it_was(seeds, tmp_path, content):
    (tmp_path / "bad.csv").write_bytes(content)
    state = seeds.store.db.state()

    with pytest.raises(UnreadableFile, match=r"bad\.csv"):
        seeds.add([REEF, tmp_path / "bad.csv"])

    assert (len(seeds), seeds.store.db.state()) == (38, state)
