import shutil
import sys
from pathlib import Path

import pytest

from explorer import PaperIndex
from explorer.errors import InvalidArgument, StorageFailed, UnknownIndex
from explorer.storage import locations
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


@pytest.fixture
def places(tmp_path, monkeypatch):
    """A clone, the user's data folder, and a working folder that has an `indexes` of its own."""
    clone, data, working = (tmp_path / name / "indexes" for name in ("clone", "data", "working"))
    for folder in (clone, clone.parent / "explorer" / "storage", working):
        folder.mkdir(parents=True)
    monkeypatch.delenv("PAPER_EXPLORER_HOME")
    monkeypatch.setattr(locations, "_PACKAGE", clone.parent / "explorer")
    monkeypatch.setattr(locations, "_user_home", lambda: data)
    monkeypatch.chdir(working.parent)
    return clone, data, working


@pytest.mark.parametrize("package", ["explorer", ".venv/lib/site-packages/explorer"])
@pytest.mark.parametrize("is_clone", [False, True])
def test_a_name_means_the_same_index_from_every_folder(places, is_clone, package, monkeypatch, tmp_path):
    clone, data, _ = places
    monkeypatch.setattr(locations, "_PACKAGE", clone.parent / package)
    if is_clone:
        (clone.parent / "pyproject.toml").touch()

    made = PaperIndex.open("library", create=True).path
    monkeypatch.chdir(tmp_path)

    assert made == PaperIndex.open("library").path == (clone if is_clone else data) / "library"


def test_a_clone_finds_an_index_in_the_user_s_data_folder(places):
    clone, data, _ = places
    PaperIndex.open("library", create=True)
    (clone.parent / "pyproject.toml").touch()

    assert (PaperIndex.open("library", create=True).path, PaperIndex.names()) == (data / "library", ["library"])


@pytest.mark.parametrize("name", ["library", None])
@pytest.mark.parametrize("create", [False, True])
def test_an_index_in_the_working_folder_is_pointed_out_and_not_made_again(places, name, create, caplog):
    _, data, working = places
    nearby = PaperIndex.open(working / (name or "default"), create=True).path

    with pytest.raises(UnknownIndex) as error:
        PaperIndex.open(name, create=create)

    assert (str(nearby) in str(error.value), data.exists()) == (True, False)
    shutil.copytree(working, data)
    assert PaperIndex.open(name, create=create).path == data / nearby.name
    assert f"another index of that name at {nearby}" in caplog.text


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_a_new_index_is_its_owner_s_alone_and_an_older_one_keeps_its_permissions(tmp_path):
    (tmp_path / "open").mkdir(mode=0o755)
    for path in (tmp_path / "new" / "index", tmp_path / "open"):
        add(PaperIndex.open(path, create=True), *numbered(1))

    private = [tmp_path / "new", tmp_path / "new" / "index", *tmp_path.glob("open/papers.sqlite*")]
    assert {path.stat().st_mode & 0o077 for path in private} == {0}
    (tmp_path / "new" / "index").chmod(0o755)
    add(PaperIndex.open(tmp_path / "new" / "index", create=True), *numbered(1, 1))
    assert (tmp_path / "new" / "index").stat().st_mode & 0o777 == 0o755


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
