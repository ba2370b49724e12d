"""Which model an index uses, and where its prepared copy lies. Cheap to import: every command does."""

import hashlib
import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from explorer.embedding.prepared import Prepared, read_prepared
from explorer.errors import InvalidArgument, ModelUnavailable
from explorer.notices import notice

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "ibm-granite/granite-embedding-107m-multilingual"
CHOICES = {
    "fast": DEFAULT_MODEL,
    "best": "ibm-granite/granite-embedding-small-english-r2",
    "multilingual": MULTILINGUAL_MODEL,
}
PRECISIONS = ("int8", "fp32")

_DOWNLOAD_MEGABYTES = {CHOICES["fast"]: 91, CHOICES["best"]: 99, CHOICES["multilingual"]: 228}
_LAYOUT = "models-2"  # a new number whenever prepared files change, so that old ones are never misread


@dataclass(frozen=True)
class Model:
    """What an index records about its model. `revision` is a hub commit, or a hash of a folder's content."""

    name: str
    revision: str
    dimension: int
    precision: str

    @property
    def identity(self) -> str:
        """Equal for two models exactly when their vectors can be compared."""
        return f"{self.name}@{self.revision}"


def cache_folder() -> Path:
    """The root of everything that is kept only to save time."""
    if chosen := os.environ.get("PAPER_EXPLORER_CACHE"):
        return Path(chosen).expanduser().absolute()
    from platformdirs import user_cache_path

    return user_cache_path("paper-explorer", appauthor=False)


def make_cache_folder() -> Path:
    """`cache_folder`, made if need be. A new one is its owner's alone, since it holds the papers of their files."""
    folder = cache_folder()
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder


def canonical_name(name: str) -> str:
    """The one spelling of a model's name: `owner/model` on the hub, or a folder's absolute path."""
    name = name.strip()
    if not name:
        raise InvalidArgument(
            "The model's name is empty. Give fast, best, multilingual, a name on the hub or a folder."
        )
    if os.path.isdir(name) or os.path.isabs(name) or name.startswith((".", "~")):  # noqa: PTH112, PTH117
        return os.path.realpath(os.path.expanduser(name))  # noqa: PTH111 (pathlib raises on odd names)
    full = name if "/" in name else CHOICES.get(name.lower(), f"sentence-transformers/{name}")
    return next((known for known in CHOICES.values() if known.lower() == full.lower()), full)


def resolve_model(name: str = DEFAULT_MODEL, *, precision: str | None = None) -> Model:
    """Pin a name to a revision, preparing the model on first use. After that, neither torch nor the network is used.

    With no `precision`, it is int8 if that is faithful for this model, and otherwise fp32.
    """
    if precision not in (None, *PRECISIONS):
        raise InvalidArgument(f"Unknown precision {precision!r}. Choose {' or '.join(PRECISIONS)}.")
    name = canonical_name(name)
    prepared = _find(name, _folder_revision(name) if Path(name).is_absolute() else None)
    if precision == "int8" and "int8" not in prepared.graphs:
        raise ModelUnavailable(f"{name} does not keep its accuracy in int8. Choose the precision fp32.")
    chosen = precision or ("int8" if "int8" in prepared.graphs else "fp32")
    return Model(name, prepared.revision, prepared.dimension, chosen)


def prepare(model: Model) -> Prepared:
    """The files of exactly this revision, made now if this machine lacks them."""
    return _find(model.name, model.revision)


def require_unchanged(name: str, revision: str) -> None:
    """Refuse a model folder whose content has changed. A revision on the hub never changes."""
    if Path(name).is_absolute() and _folder_revision(name) != revision:
        raise ModelUnavailable(
            f"The model in {name} has changed since this index was built.\n"
            "Restore it, or embed the papers again: run reindex, with that folder as the model."
        )


def _folder_revision(name: str) -> str:
    folder = Path(name)
    digest = hashlib.sha256()
    try:
        if not any((folder / marker).is_file() for marker in ("modules.json", "config.json")):
            raise ModelUnavailable(f"There is no model in {name}. Give a folder saved by sentence-transformers.")
        for relative in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()):
            if "/." not in f"/{relative}":  # .git and .DS_Store change by themselves
                with (folder / relative).open("rb") as file:
                    digest.update(os.fsencode(relative) + hashlib.file_digest(file, "sha256").digest())
    except OSError as error:
        raise ModelUnavailable(f"Cannot read the model in {name}: {error.strerror}. Check the folder.") from error
    return digest.hexdigest()[:40]


def _home(name: str) -> Path:
    """The folder that holds every prepared revision of a model."""
    readable = re.sub(r"[^\w-]", "-", Path(name).name, flags=re.ASCII)[:60]
    return cache_folder() / _LAYOUT / f"{readable}-{_short_hash(name)}"


def _find(name: str, revision: str | None) -> Prepared:
    """With no `revision`, use the one that this machine downloaded first."""
    home = _home(name)
    try:
        return _lookup(home, revision) or _prepare_once(home, name, revision)
    except OSError as error:
        raise ModelUnavailable(
            f"Cannot keep the model in {cache_folder()}: {error.strerror}.\n"
            "Set PAPER_EXPLORER_CACHE to a folder that you can write to."
        ) from error


def _lookup(home: Path, revision: str | None) -> Prepared | None:
    if revision is None:
        if not (home / "revision").is_file():
            return None
        revision = (home / "revision").read_text(encoding="utf-8")
    return read_prepared(home / _short_hash(revision))


def _prepare_once(home: Path, name: str, revision: str | None) -> Prepared:
    from filelock import FileLock

    from explorer.embedding.child import Child

    if revision is not None:
        require_unchanged(name, revision)
    make_cache_folder()
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "lock"), Child() as child:
        if found := _lookup(home, revision):  # another process made it while this one waited
            return found
        size = f" of {_DOWNLOAD_MEGABYTES[name]} MB" if name in _DOWNLOAD_MEGABYTES else ""
        text = f"Preparing the model {name}. This happens once, and may need a download{size}."
        notice("preparing_model", text, name=name, megabytes=_DOWNLOAD_MEGABYTES.get(name))
        pinned: str = child.call("download", name=name, revision=revision)
        folder, staging = home / _short_hash(pinned), home / "staging"
        if read_prepared(folder) is None:
            for leftover in (folder, staging):
                shutil.rmtree(leftover, ignore_errors=True)
            child.call("export", name=name, revision=pinned, folder=str(staging))
            staging.rename(folder)
        if revision is None:
            (home / "revision").write_text(pinned, encoding="utf-8")
        if found := read_prepared(folder):
            if not found.graphs:
                slow = f"{name} has no fast form, so each command that embeds text will take seconds longer."
                notice("slow_model", slow, name=name)
            return found
    raise ModelUnavailable(f"The prepared model in {folder} is damaged. Delete that folder and try again.")


def _short_hash(text: str) -> str:
    # Names and revisions come from index files too, so they never become paths as they are.
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]
