import errno

import pytest

from explorer import PaperIndex
from explorer.maps.layout import lay_out
from explorer.storage.derived import cache
from explorer.topics import grouping
from explorer.topics.topics import current_topics
from tests.subjects import add_three_subjects

DAMAGE = {
    "emptied": lambda data: b"",
    "cut short": lambda data: data[: len(data) // 2],
    "one bit flipped": lambda data: data[:1000] + bytes([data[1000] ^ 1]) + data[1001:],
    "text": lambda data: b"not an archive",
}


def test_saved_topics_are_not_fitted_again(index, monkeypatch):
    topics = add_three_subjects(index).topics()
    monkeypatch.delattr(grouping, "cluster")

    with PaperIndex.open(index.path) as reopened:
        assert reopened.topics() == topics


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_is_reported_and_rebuilt(index, damage):
    topics, path = add_three_subjects(index).topics(), index.path / "topics.npz"
    path.write_bytes(DAMAGE[damage](path.read_bytes()))

    assert cache.faults(index.store) == ["The saved topics file, topics.npz, is damaged."]
    assert index.topics() == topics
    assert cache.faults(index.store) == []


def test_repair_deletes_only_what_is_damaged(index):
    add_three_subjects(index).topics()
    (index.path / "layout.npz").write_bytes(b"damaged")

    cache.repair(index.store)

    assert [path.name for path in index.path.glob("*.npz")] == ["topics.npz"]


def test_a_cache_of_other_vectors_is_ignored(index):
    add_three_subjects(index).topics()
    with index.store.db.transaction():
        index.store.db.touch("space")

    assert cache.load(index.store, "topics") is None


def test_a_folder_that_cannot_be_written_still_gives_topics_and_places(index, monkeypatch, caplog):
    def refuse(path):
        raise PermissionError(errno.EROFS, "Read-only file system")

    add_three_subjects(index)
    monkeypatch.setattr(cache, "replacing", refuse)  # permissions would not stop a test that runs as root

    assert index.topics(2) == current_topics(index.store)
    assert len(lay_out(index.store).xy) == 60
    assert "Read-only file system" in caplog.text
