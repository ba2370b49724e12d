"""Where indexes live, and which one a name means."""

import os
from pathlib import Path

from explorer.errors import InvalidArgument, UnknownIndex
from explorer.notices import notice
from explorer.storage.sql.sqlite import DATABASE_FILE

DEFAULT = "default"
SEEDS = "seeds"

_PACKAGE = Path(__file__).resolve().parent.parent
_INDEXES = "indexes"
_OF_A_CLONE = (_INDEXES, "pyproject.toml", "explorer/storage")
_HOME_VARIABLE = "PAPER_EXPLORER_HOME"


def home() -> Path:
    """The folder in which named indexes are made. It does not depend on the working folder."""
    if chosen := os.environ.get(_HOME_VARIABLE):
        return _resolved(chosen)
    # The package may be the clone's own, or a copy in an environment inside the clone.
    clones = (folder for folder in _PACKAGE.parents if all((folder / name).exists() for name in _OF_A_CLONE))
    return clone / _INDEXES if (clone := next(clones, None)) else _user_home()


def _user_home() -> Path:
    from platformdirs import user_data_path

    return user_data_path("paper-explorer", appauthor=False) / _INDEXES


def _homes() -> list[Path]:
    """Where a name is looked for, in order. A clone also finds the indexes of an installed program."""
    return [home()] if os.environ.get(_HOME_VARIABLE) else list(dict.fromkeys([home(), _user_home()]))


def choose(index: str | os.PathLike[str] | None, *, writing: bool) -> str | os.PathLike[str]:
    """The index that the user means. The sample papers are only ever a stand-in for reading."""
    if index is not None:
        return index
    if chosen := os.environ.get("PAPER_EXPLORER_INDEX"):
        return chosen
    if writing or is_index(locate(DEFAULT)):
        return DEFAULT
    notice("sample_index", "Using the sample index, seeds.", remedy="Start your own with open(NAME, create=True).")
    return SEEDS


def locate(index: str | os.PathLike[str]) -> Path:
    """The folder of an index. Text with a slash in it is a path; a name stays inside `_homes()`."""
    if not isinstance(index, str) or (("/" in index or os.sep in index) and "\0" not in index):
        return _resolved(index)
    if not index.strip(". ") or not index.isprintable() or len(index.encode()) > 200 or set(index) & set(':\\*?"<>|'):
        raise InvalidArgument(f"{index[:60]!r} cannot name an index. Use a plain name, or a path such as ./my-index.")
    folder = next(filter(is_index, (each / index for each in _homes())), home() / index)
    if not is_index(folder) and (nearby := _namesake_here(index, folder)):
        raise UnknownIndex(
            f"There is an index at {nearby}, but the name {index!r} means {folder}.\nGive its path, or move it there."
        )
    return folder


def mention_namesakes(index: str | os.PathLike[str]) -> None:
    """Say so if another index has the same name as the one that is opened."""
    if isinstance(index, str) and index != SEEDS and (folder := locate(index)).name == index:
        others = [each / index for each in _homes() if each / index != folder and is_index(each / index)]
        if other := next(iter(others), None) or _namesake_here(index, folder):
            text = f"Using {folder}. There is another index of that name at {other}: to use it, give its path."
            notice("namesake_index", text, path=str(folder), other=str(other))


def _namesake_here(name: str, meant: Path) -> Path | None:
    """An index in ./indexes, which the user may expect this name to mean. Sample papers can be made again."""
    nearby = Path(_INDEXES, name)
    if os.environ.get(_HOME_VARIABLE) or name == SEEDS or not is_index(nearby):
        return None
    return None if nearby.resolve() == meant.resolve() else nearby.resolve()


def make_private(folder: Path) -> None:
    """Make a place for a new index that no other account can read. An index that exists is left as it is."""
    if not is_index(folder):
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        if folder.stat().st_mode & 0o077:  # it was there already, and is open to others
            (folder / DATABASE_FILE).touch(mode=0o600)


def _resolved(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(path).expanduser().resolve()
    except (RuntimeError, ValueError) as error:  # an unknown user after "~", a loop of links, or a null character
        raise InvalidArgument(f"{str(path)[:200]!r} is not a path that can hold an index. {error}") from None


def is_index(folder: Path) -> bool:
    return os.path.isfile(folder / DATABASE_FILE)  # noqa: PTH113  (Path.is_file raises on a name that is too long)


def names(*, without: Path | None = None) -> list[str]:
    folders = (database.parent for each in _homes() for database in each.glob(f"*/{DATABASE_FILE}"))
    return sorted({folder.name for folder in folders if folder != without})


def unknown_index(index: str | os.PathLike[str]) -> UnknownIndex:
    others = f" There are: {', '.join(known)}." if (known := names()) else ""
    return UnknownIndex(f"No index {str(index)!r}.{others}\nMake it with: paper-explorer add FILE --index {index}")


def seed_files() -> list[Path]:
    """The sample papers: inside the package when it is installed, beside it in a checkout."""
    folder = _PACKAGE / SEEDS if (_PACKAGE / SEEDS).is_dir() else _PACKAGE.parent / SEEDS
    return [*sorted(folder.glob("*.txt"), reverse=True), *folder.glob("*.csv")]
