import numpy as np

from explorer.maps.labels import anchor, patches
from tests.subjects import add_about, add_three_subjects


def blobs(*sizes):
    random = np.random.default_rng(0)
    return np.vstack([random.normal((50 * n, 0), 1, (size, 2)) for n, size in enumerate(sizes)]).astype(np.float32)


def test_a_group_in_two_parts_is_labelled_on_the_larger():
    assert np.linalg.norm(anchor(blobs(400, 600)) - (50, 0)) < 1


def test_regions_are_compact_and_cover_nearly_everything_once():
    xy = blobs(1000, 1000, 1000)
    found = patches(xy)

    rows = np.concatenate(found)
    assert len(set(rows)) == len(rows) > 0.9 * len(xy)
    assert max(np.ptp(xy[region], axis=0).max() for region in found) < 10


def test_a_small_map_has_no_regions():
    assert patches(blobs(38)) == []


def test_regions_keep_their_names_until_many_papers_have_come(index):
    def names():
        return [detail["label"] for detail in index.map().to_dict()["details"]]

    add_about(add_three_subjects(index), "Coral Bleaching", 89, first=30)
    before = names()
    add_about(index, "Solar Wind", 14)
    assert names() == before

    add_about(index, "Solar Wind", 120, first=14)
    assert "solar wind" in set(names()) - set(before)
