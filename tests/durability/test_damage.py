import json
import os
import pickle
import shutil
import sqlite3
import zlib
from contextlib import closing, contextmanager, nullcontext

import numpy as np
import pytest
from filelock import FileLock

from explorer import PaperIndex
from explorer.errors import StorageFailed
from explorer.ingest import embedding
from explorer.notices import collecting
from explorer.storage.derived import keyword_folder, verifying
from tests.storage.made_up import add, ids, matching_ids, nearest_ids, numbered, vector_of


@pytest.fixture
def folder(index, tmp_path):
    """A closed index of p0 to p49. `older` beside it is a copy from when it had p0 to p9."""
    add(index, *numbered(10, authors=["Ana Ruiz"]))
    index.close()
    shutil.copytree(index.path, index.path.with_name("older"))
    add(index, *numbered(40, 10))
    index.close()
    return index.path


def vector_file(folder):
    return next(folder.glob("*.faiss"))


def words(folder):
    return next(folder.glob("words-*"))


def largest(folder, pattern):
    return max(folder.glob(pattern), key=lambda path: path.stat().st_size)


def cut(path, share=0.5):
    path.write_bytes(path.read_bytes()[: int(share * path.stat().st_size)])


def flip(path):
    data = bytearray(path.read_bytes())
    data[len(data) // 4] ^= 0xFF
    path.write_bytes(data)


def misspell(path):
    path.write_text(path.read_text().replace('"freq"', '"basic"'))


def sql(folder, statement):
    with closing(sqlite3.connect(folder / "papers.sqlite")) as connection, connection:
        connection.execute(statement)


def older_words(folder):
    shutil.rmtree(words(folder))
    shutil.copytree(words(folder.with_name("older")), folder / words(folder.with_name("older")).name)


NOTICED_ON_OPENING = {
    "no vector file": lambda folder: vector_file(folder).unlink(),
    "an empty vector file": lambda folder: cut(vector_file(folder), 0),
    "half a vector file": lambda folder: cut(vector_file(folder)),
    "an older vector file": lambda folder: shutil.copy(vector_file(folder.with_name("older")), vector_file(folder)),
    "no keyword folder": lambda folder: shutil.rmtree(words(folder)),
    "half a meta.json": lambda folder: cut(words(folder) / "meta.json"),
    "half a segment": lambda folder: cut(largest(words(folder), "*.idx")),
    "no term dictionary": lambda folder: largest(words(folder), "*.term").unlink(),
    "an older keyword folder": older_words,
    "a wrong byte in the vector file": lambda folder: flip(vector_file(folder)),
    "a wrong letter in meta.json": lambda folder: misspell(words(folder) / "meta.json"),
    **{
        f"a wrong byte in a .{kind} file": lambda folder, kind=kind: flip(largest(words(folder), f"*.{kind}"))
        for kind in ("idx", "pos", "fast", "term", "fieldnorm")
    },
}
NOTICED_BY_CHECK = {
    "half a map": lambda folder: (folder / "layout.npz").write_bytes(b"PK\3\4"),
    "lost clues": lambda folder: sql(folder, "DELETE FROM clues WHERE key = 1"),
    "lost authors": lambda folder: sql(folder, "DELETE FROM authors"),
}


def assert_whole(index):
    assert nearest_ids(index, vector_of("Study of word42"), 1) == matching_ids(index, "word42") == ["p42"]
    assert (index.get("p0").id, len(ids(index.papers(author="ruiz"))), index.check()) == ("p0", 10, [])


@pytest.mark.parametrize("damage", NOTICED_ON_OPENING)
def test_a_search_rebuilds_a_derived_file_without_embedding(folder, damage, monkeypatch):
    monkeypatch.delattr(embedding, "embed_batches")
    NOTICED_ON_OPENING[damage](folder)

    with PaperIndex.open(folder) as index, collecting() as notices:
        assert len(index.check()) == 1
        assert_whole(index)
    assert [notice.kind for notice in notices] == ["rebuilt"]
    assert len([*folder.glob("words-*"), *folder.glob("vectors-*")]) == 2


def kinds(hits):
    return [notice.kind for notice in hits.notices if notice.kind.startswith("rebuilt")]


def test_a_file_that_is_damaged_while_the_index_is_open_is_rebuilt(folder):
    with PaperIndex.open(folder) as index:
        before = ids(index.similar("p1"))
        cut(vector_file(folder), 0.1)

        hits = index.similar("p1")

    assert (ids(hits), kinds(hits)) == (before, ["rebuilt"])


def test_a_file_that_fails_inside_a_snapshot_is_rebuilt_after_it(folder):
    flip(largest(words(folder), "*.pos"))

    with PaperIndex.open(folder) as index:
        with index.snapshot():
            assert ids(index.papers(with_="study of word7")) == ["p7"]
        assert index.check() == []


@pytest.fixture
def large(folder, monkeypatch):
    """The folder, treated as too large to verify at every opening, and verified once."""
    monkeypatch.setattr(verifying, "ALWAYS_UP_TO", 0)
    with PaperIndex.open(folder) as index:
        assert_whole(index)
    return folder


@contextmanager
def unnoticeably(path):
    """Change a file as a failing disk does, leaving its size and time alone."""
    before, data = path.stat(), bytearray(path.read_bytes())
    yield data
    path.write_bytes(data)
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def test_a_large_index_verifies_only_the_files_that_changed(large, monkeypatch):
    with monkeypatch.context() as patch, PaperIndex.open(large) as index:
        assert len(index) == 50  # which connects to the database, whose rows are always verified
        patch.delattr(zlib, "crc32")
        patch.setattr(keyword_folder, "_has_sound_listings", lambda *_: True)
        assert matching_ids(index, "word42") == ["p42"]

    flip(vector_file(large))
    with PaperIndex.open(large) as index:
        assert kinds(index.similar("p1")) == ["rebuilt"]


@pytest.mark.parametrize("locked", [False, True], ids=["on disk", "in memory"])
def test_a_search_that_meets_a_wrong_key_or_a_panic_is_answered(large, locked):
    with PaperIndex.open(large) as index:
        before = ids(index.similar("p1", 49, with_="study of"))
    with unnoticeably(largest(words(large), "*.idx")) as data:
        data[:-150] = bytes(len(data) - 150)
    with PaperIndex.open(large) as index, FileLock(large / "writer.lock") if locked else nullcontext():
        hits = index.similar("p1", 49, with_="study of")
    assert (ids(hits), kinds(hits)) == (before, ["rebuilt_in_memory" if locked else "rebuilt"])

    with PaperIndex.open(large) as index:
        assert_whole(index)
    with unnoticeably(vector_file(large)) as data:
        data[data.rindex(np.array([2, 3, 4]).tobytes()) + 10] = 1  # the key 3 becomes 65,539
    with PaperIndex.open(large) as index:
        hits = index.similar("p1", 49)
    assert (ids(hits), kinds(hits)) == (before, ["rebuilt"])


def test_an_error_with_sound_files_is_not_taken_for_damage(folder):
    with PaperIndex.open(folder) as index, pytest.raises(ZeroDivisionError), index.store.view():
        raise ZeroDivisionError


def test_a_write_that_fails_for_a_moment_is_repeated(folder, monkeypatch):
    """As on Windows, where the commit can succeed and the merge after it be refused."""
    write, refusals = keyword_folder._write_once, [ValueError("Access is denied. (os error 5)")] * 2

    def refused_at_first(*arguments):
        write(*arguments)
        if refusals:
            raise refusals.pop()

    monkeypatch.setattr(keyword_folder, "_PAUSES", (0, 0))
    monkeypatch.setattr(keyword_folder, "_write_once", refused_at_first)
    shutil.rmtree(words(folder))

    with PaperIndex.open(folder) as index:
        assert_whole(index)
    assert not refusals


@pytest.mark.parametrize("damage", NOTICED_BY_CHECK)
def test_repair_mends_what_check_finds_without_embedding(folder, damage, monkeypatch):
    monkeypatch.delattr(embedding, "embed_batches")
    NOTICED_BY_CHECK[damage](folder)

    with PaperIndex.open(folder) as index:
        assert len(index.check()) == 1
        assert index.check(repair=True) == []
        assert_whole(index)


@pytest.mark.parametrize("vector", ["x'00'", "zeroblob(768)"])
def test_repair_embeds_only_a_paper_whose_vector_is_damaged(folder, vector):
    sql(folder, f"UPDATE vectors SET vector = {vector} WHERE key = 1")

    with PaperIndex.open(folder) as index:
        assert index.check() == ["1 of the papers have a missing or damaged vector."]
        assert index.check(repair=True) == []
        assert_whole(index)


def test_a_database_restored_from_a_backup_sets_its_derived_files_back(folder):
    shutil.copy(folder.with_name("older") / "papers.sqlite", folder)

    with PaperIndex.open(folder) as index:
        assert len(matching_ids(index, "studi")) == len(nearest_ids(index, vector_of(""), 100)) == 10
        assert index.check() == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: cut(folder / "papers.sqlite", 0),
        lambda folder: cut(folder / "papers.sqlite"),
        lambda folder: (folder / "papers.sqlite").write_text("not a database" * 100),
        lambda folder: sql(folder, "UPDATE papers SET details = '{' WHERE key = 1"),
    ],
    ids=["emptied", "cut short", "overwritten", "a garbled row"],
)
def test_a_damaged_database_is_called_so(folder, damage):
    damage(folder)

    with pytest.raises(StorageFailed, match=r"is damaged(.|\n)*Restore the folder"):
        list(PaperIndex.open(folder))


def test_a_moved_folder_works_without_rebuilding(folder, tmp_path):
    moved = shutil.move(folder, tmp_path / "größer 论文 #1?%20")
    files = vector_file(moved), words(moved)

    with PaperIndex.open(moved) as index:
        assert_whole(index)
    assert (vector_file(moved), words(moved)) == files


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def test_someone_else_s_index_is_never_unpickled(folder, tmp_path):
    trap = Trap(tmp_path / "ran")
    np.savez(folder / "topics.npz", origin=np.array([trap], dtype=object))
    vector_file(folder).write_bytes(pickle.dumps(trap))

    with PaperIndex.open(folder) as index:
        assert len(index.check()) == 2
        assert len(index.topics(2)) == 2

    assert not trap.path.exists()


def test_someone_else_s_index_cannot_reach_files_outside_it(folder):
    precious = folder.with_name("precious.txt")
    precious.write_text("mine")
    (folder / "writer.pid").symlink_to(precious)
    managed = words(folder) / ".managed.json"
    managed.write_text(json.dumps([*json.loads(managed.read_text()), "../../precious.txt"]))
    sql(folder, """UPDATE settings SET value = json_set(value, '$.name', '../precious.txt') WHERE name = 'vectors'""")

    with PaperIndex.open(folder) as index:
        index.remove("p49")
        assert_whole(index)

    assert precious.read_text() == "mine"
