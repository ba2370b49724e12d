import numpy as np
import pytest

from explorer import Paper
from explorer.maps import layout, tsne
from explorer.maps.layout import lay_out
from tests.subjects import add_about, add_three_subjects, direction


def places(index):
    found = lay_out(index.store)
    return {paper.id: xy for paper, xy in zip(index.store.db.papers(found.keys), found.xy.tolist(), strict=True)}


def share_beside_their_subject(places):
    xy, subjects = np.array(list(places.values())), np.array([name.split("-")[0] for name in places])
    nearest = np.linalg.norm(xy[:, None] - xy, axis=2).argsort(axis=1)[:, 1:4]
    return (subjects[nearest] == subjects[:, None]).mean()


def test_papers_lie_beside_their_subject_and_in_the_same_place_every_time(index):
    first = places(add_three_subjects(index))
    (index.path / "layout.npz").unlink()

    assert share_beside_their_subject(first) == 1
    assert places(index) == first


@pytest.mark.parametrize("count", [0, 1, 2, 4, 5, 6])
def test_a_tiny_index_has_a_place_for_each_paper(index, count):
    if count:
        add_about(index, "Coral Bleaching", count)

    xy = lay_out(index.store).xy

    assert (xy.shape, xy.dtype) == ((count, 2), np.float32)
    assert np.isfinite(xy).all()
    assert len(np.unique(xy, axis=0)) == count


def test_papers_with_one_vector_get_finite_places(index):
    index.add([Paper(id=f"n{n}", title=f"Note {n}") for n in range(40)], vectors=[direction("same")] * 40)

    assert np.isfinite(lay_out(index.store).xy).sum() == 80


@pytest.mark.parametrize(("subject", "count"), [("Dark Matter", 3), ("Solar Wind", 110)])
def test_old_points_stay_put_and_new_ones_find_their_subject(index, subject, count):
    before = places(add_three_subjects(index))
    add_about(index, subject, count, first=100)
    index.remove("coral-0")
    del before["coral-0"]

    after = places(index)

    assert {name: after[name] for name in before} == before
    assert len(set(map(tuple, after.values()))) == 59 + count
    assert share_beside_their_subject(after) > 0.97


def test_an_edited_paper_moves(index):
    places(add_three_subjects(index))
    edited = Paper(id="coral-0", title="Coral Bleaching, 0", abstract="On second thoughts, this is about galaxies.")
    index.add([edited], vectors=[direction("Dark Matter")])

    after = places(index)
    after["dark-edited"] = after.pop("coral-0")

    assert share_beside_their_subject(after) == 1


def test_an_outgrown_map_is_made_again_with_a_notice(index, caplog):
    add_about(index, "Solar Wind", 5)
    places(index)

    assert share_beside_their_subject(places(add_three_subjects(index))) == 1
    assert "grown too much for its map" in caplog.text


def test_papers_outside_the_sample_are_placed_beside_their_subject(index, monkeypatch):
    monkeypatch.setattr(layout, "SAMPLE", 35)
    monkeypatch.setattr(layout, "CHUNK", 7)

    assert share_beside_their_subject(places(add_three_subjects(index))) > 0.97


def test_loading_a_layout_and_placing_a_few_papers_need_no_tsne(index, monkeypatch):
    places(add_three_subjects(index))
    add_about(index, "Dark Matter", 2, first=100)
    monkeypatch.delattr(tsne, "_optimise")

    assert len(places(index)) == 62


def test_outside_papers_are_placed_among_their_subject(index):
    found = lay_out(add_three_subjects(index).store)
    vectors = np.stack([direction("Dark Matter"), direction("Gut Microbiome")])

    xy, keys, _ = layout.place_among(index.store, found, vectors)

    beside = found.keys[np.linalg.norm(xy[:, None] - found.xy, axis=2).argmin(axis=1)]
    for each in (beside, keys[:, 0]):
        assert [paper.id.split("-")[0] for paper in index.store.db.papers(each)] == ["dark", "gut"]


def test_scikit_learn_is_never_loaded_beside_faiss(seeds, cli):
    timings = cli("map", "map.html", "-i", "seeds", python=("-X", "importtime")).stderr
    loaded = {line.rpartition("|")[2].strip() for line in timings.splitlines()}

    assert {"faiss", "sklearn"} & loaded == {"faiss"}
