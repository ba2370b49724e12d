from pathlib import Path

import pytest

from explorer import PaperIndex
from explorer.errors import InvalidArgument, StorageFailed, UnknownIndex
from explorer.storage.locations import home as home_folder
from explorer.storage.locations import locate
from tests.storage.made_up import add, numbered


@pytest.mark.parametrize("name", ["", ".", "..", " .. ", "..\\x", "C:x", "a\0b", "a/\0", "a\nb", "\udcff", "x" * 300])
def test_a_name_cannot_leave_its_folder(name, home):
    with pytest.raises(InvalidArgument, match="cannot name an index"):
        PaperIndex.open(name, create=True)

    assert list(home.iterdir()) == []


def test_text_with_a_slash_is_a_path_from_the_working_folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    assert locate("../x") == tmp_path.parent / "x"
    assert locate("x") == home / "x"


def test_names_live_in_an_indexes_folder_where_there_is_one(tmp_path, monkeypatch):
    monkeypatch.delenv("PAPER_EXPLORER_HOME")
    monkeypatch.chdir(tmp_path)
    assert not home_folder().is_relative_to(tmp_path)

    (tmp_path / "indexes").mkdir()
    assert home_folder() == tmp_path / "indexes"


def test_reading_falls_back_to_the_samples_and_writing_never_does(seeds, caplog):
    assert PaperIndex.open().path == seeds.path
    assert "sample index" in caplog.text

    add(PaperIndex.open(create=True), *numbered(1))

    assert (PaperIndex.open().path.name, len(PaperIndex.open()), len(seeds)) == ("default", 1, 38)


def test_an_unknown_index_names_the_others_and_is_not_made(index, home):
    with pytest.raises(UnknownIndex, match="There are: mine"):
        PaperIndex.open("mien")

    assert not (home / "mien").exists()


def test_a_file_cannot_become_an_index(tmp_path):
    (tmp_path / "file").write_text("mine")

    with pytest.raises(StorageFailed, match="Choose another place"):
        PaperIndex.open(tmp_path / "file", create=True)


@pytest.mark.parametrize("path", ["~nouser-at-all/x", Path("a\0b")])
def test_a_path_that_cannot_be_resolved_is_refused(path):
    with pytest.raises(InvalidArgument, match="not a path"):
        PaperIndex.open(path)
