"""Where indexes live, and which one a name means."""

import os
from pathlib import Path

from explorer.errors import InvalidArgument, UnknownIndex
from explorer.notices import notice
from explorer.storage.sql.sqlite import DATABASE_FILE

DEFAULT = "default"
SEEDS = "seeds"


def home() -> Path:
    """The folder that holds the named indexes."""
    if chosen := os.environ.get("PAPER_EXPLORER_HOME"):
        return _resolved(chosen)
    if Path("indexes").is_dir():
        return Path("indexes").resolve()
    from platformdirs import user_data_path

    return user_data_path("paper-explorer", appauthor=False) / "indexes"


def choose(index: str | os.PathLike[str] | None, *, writing: bool) -> str | os.PathLike[str]:
    """The index that the user means. The sample papers are only ever a stand-in for reading."""
    if index is not None:
        return index
    if chosen := os.environ.get("PAPER_EXPLORER_INDEX"):
        return chosen
    if writing or is_index(home() / DEFAULT):
        return DEFAULT
    notice("sample_index", "Using the sample index, seeds.", remedy="Start your own with open(NAME, create=True).")
    return SEEDS


def locate(index: str | os.PathLike[str]) -> Path:
    """The folder of an index. Text with a slash in it is a path; a name stays inside `home()`."""
    if not isinstance(index, str) or (("/" in index or os.sep in index) and "\0" not in index):
        return _resolved(index)
    if not index.strip(". ") or not index.isprintable() or len(index.encode()) > 200 or set(index) & set(':\\*?"<>|'):
        raise InvalidArgument(f"{index[:60]!r} cannot name an index. Use a plain name, or a path such as ./my-index.")
    return home() / index


def _resolved(path: str | os.PathLike[str]) -> Path:
    try:
        return Path(path).expanduser().resolve()
    except (RuntimeError, ValueError) as error:  # an unknown user after "~", a loop of links, or a null character
        raise InvalidArgument(f"{str(path)[:200]!r} is not a path that can hold an index. {error}") from None


def is_index(folder: Path) -> bool:
    return os.path.isfile(folder / DATABASE_FILE)  # noqa: PTH113  (Path.is_file raises on a name that is too long)


def names() -> list[str]:
    return sorted(database.parent.name for database in home().glob(f"*/{DATABASE_FILE}"))


def unknown_index(index: str | os.PathLike[str]) -> UnknownIndex:
    others = f" There are: {', '.join(known)}." if (known := names()) else ""
    return UnknownIndex(f"No index {str(index)!r}.{others}\nMake it with: paper-explorer add FILE --index {index}")


def seed_files() -> list[Path]:
    """The sample papers: inside the package when it is installed, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    folder = package / SEEDS if (package / SEEDS).is_dir() else package.parent / SEEDS
    return [*sorted(folder.glob("*.txt"), reverse=True), *folder.glob("*.csv")]
