import json

import pytest

from explorer.errors import UnreadableFile
from explorer.formats.zotero.locating import find_library


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("APPDATA", "PAPER_EXPLORER_ZOTERO"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


def library(folder):
    folder.mkdir(parents=True)
    (folder / "zotero.sqlite").touch()
    return folder / "zotero.sqlite"


def profiles(settings, folder=None, *, in_use=True):
    """Two profiles, of which the second is the default and may have chosen a folder."""
    (settings / "b.work").mkdir(parents=True)
    (settings / "profiles.ini").write_text(
        "[General]\nStartWithLastProfile=1\n\n[Profile0]\nName=default\nIsRelative=1\nPath=a.default\n\n"
        "[Profile1]\nName=work\nIsRelative=1\nPath=b.work\nDefault=1\n"
    )
    if folder:
        (settings / "b.work" / "prefs.js").write_text(
            f'user_pref("extensions.zotero.dataDir", {json.dumps(str(folder), ensure_ascii=False)});\n'
            f'user_pref("extensions.zotero.useDataDir", {json.dumps(in_use)});\n',
            encoding="utf-8",
        )


def test_the_usual_place_needs_no_profile(user):
    assert library(user / "Zotero") == find_library()


@pytest.mark.parametrize(
    "settings",
    [
        ".zotero/zotero",
        "Library/Application Support/Zotero",
        "AppData/Roaming/Zotero/Zotero",
        ".var/app/org.zotero.Zotero/.zotero/zotero",
        "snap/zotero-snap/common/.zotero/zotero",
    ],
)
def test_the_folder_chosen_in_zotero_wins_over_a_library_left_behind(user, settings):
    library(user / "Zotero")
    chosen = library(user / "Bücher (neu)")
    profiles(user / settings, chosen.parent)

    assert find_library() == chosen


def test_a_chosen_folder_that_is_missing_is_named_and_no_older_library_takes_its_place(user):
    library(user / "Zotero")
    profiles(user / ".zotero/zotero", user / "unplugged")

    with pytest.raises(UnreadableFile, match="unplugged"):
        find_library()


def test_a_folder_that_is_no_longer_chosen_is_ignored_and_a_second_profile_has_its_own(user):
    library(user / "Zotero")
    profiles(user / ".zotero/zotero", library(user / "earlier").parent, in_use=False)

    assert library(user / "Zotero work") == find_library()


@pytest.mark.parametrize("ending", ["", "/zotero.sqlite"])
def test_the_variable_names_a_folder_or_the_file(user, monkeypatch, ending):
    library(user / "Zotero")
    monkeypatch.setenv("PAPER_EXPLORER_ZOTERO", f"~/other{ending}")
    with pytest.raises(UnreadableFile, match="Correct PAPER_EXPLORER_ZOTERO"):
        find_library()

    assert library(user / "other") == find_library()


def test_with_no_library_the_message_says_where_it_looked_and_what_to_set(user):
    with pytest.raises(UnreadableFile, match=r"Zotero\.\nSet PAPER_EXPLORER_ZOTERO"):
        find_library()
