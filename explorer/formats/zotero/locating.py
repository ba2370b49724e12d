"""Finding the user's Zotero library."""

import configparser
import json
import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from explorer.errors import UnreadableFile

VARIABLE = "PAPER_EXPLORER_ZOTERO"
DATABASE = "zotero.sqlite"

# Where Zotero keeps its profiles, under the home folder: on Linux, macOS and Windows, and as a Flatpak and a Snap.
_SETTINGS = (
    ".zotero/zotero",
    "Library/Application Support/Zotero",
    "AppData/Roaming/Zotero/Zotero",
    ".var/app/org.zotero.Zotero/.zotero/zotero",
    "snap/zotero-snap/common/.zotero/zotero",
)
_PREFERENCE = re.compile(r'^\s*user_pref\("extensions\.zotero\.(dataDir|useDataDir)",\s*(.*)\);', re.MULTILINE)


def find_library() -> Path:
    """The database that the environment variable names, else the one that Zotero itself would open."""
    if named := os.environ.get(VARIABLE, "").strip():
        path = Path(named).expanduser()
        path = path / DATABASE if path.is_dir() else path
        if not path.is_file():
            raise UnreadableFile(f"There is no Zotero library at {path}.\nCorrect {VARIABLE}, or unset it.")
        return path.resolve()
    folders = list(dict.fromkeys(_data_folders()))
    for folder in folders:
        if (folder / DATABASE).is_file():
            return (folder / DATABASE).resolve()
    raise UnreadableFile(
        f"Found no Zotero library in {' or '.join(map(str, folders))}.\n"
        f"Set {VARIABLE} to the data directory that Zotero shows under Settings, Advanced, Files and Folders."
    )


def _data_folders() -> Iterator[Path]:
    """Best first."""
    home = Path.home()
    roaming = [Path(os.environ["APPDATA"], "Zotero", "Zotero")] if os.environ.get("APPDATA") else []
    for settings in (*roaming, *(home / folder for folder in _SETTINGS)):
        for name, profile in _profiles(settings):
            if chosen := _chosen_folder(profile):
                # Zotero leaves the old library behind when it is told to use another folder, so look no further.
                yield chosen
                return
            own_home = settings.parent.parent if settings.parent.name == ".zotero" else home  # as a Snap has
            yield from (own_home / f"Zotero {name}", own_home / "Zotero", home / "Zotero")
    yield home / "Zotero"


def _profiles(settings: Path) -> list[tuple[str, Path]]:
    """The name and folder of each profile, the default one first."""
    listing = configparser.ConfigParser(interpolation=None, strict=False)
    with suppress(configparser.Error, UnicodeError):
        listing.read(settings / "profiles.ini", encoding="utf-8-sig")
    profiles = [listing[section] for section in listing.sections() if "Path" in listing[section]]
    profiles.sort(key=lambda profile: profile.get("Default") != "1")
    return [(profile.get("Name", ""), settings / profile["Path"]) for profile in profiles]  # Path may be absolute


def _chosen_folder(profile: Path) -> Path | None:
    try:
        preferences = dict(_PREFERENCE.findall((profile / "prefs.js").read_text(encoding="utf-8", errors="replace")))
        return Path(json.loads(preferences["dataDir"])) if preferences["useDataDir"] == "true" else None
    except (OSError, KeyError, TypeError, ValueError):
        return None
