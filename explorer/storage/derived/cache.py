"""Saving the topics and the map's layout beside the database, as plain arrays. If lost, they are computed again."""

from __future__ import annotations

import threading
from collections import defaultdict
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args
from weakref import WeakKeyDictionary

import numpy as np

from explorer.notices import notice
from explorer.storage.files import replacing

if TYPE_CHECKING:
    from explorer.storage.store import Store

Name = Literal["topics", "layout", "regions"]
Arrays = dict[str, Any]

_VERSION = 2


@dataclass
class _Slot:
    """The arrays that an open index last read or made. In a read-only folder, this is the only copy."""

    lock: threading.Lock = field(default_factory=threading.Lock)
    stamp: tuple[int, ...] | None = None
    arrays: Arrays | None = None


_slots: WeakKeyDictionary[Store, defaultdict[Name, _Slot]] = WeakKeyDictionary()


def working_on(store: Store, name: Name) -> AbstractContextManager[object]:
    """Hold this from `load` to `save`, so that threads which ask together compute once."""
    return _slot(store, name).lock


def load(store: Store, name: Name) -> Arrays | None:
    """The arrays last saved, unless they are missing, damaged or made from another model's vectors."""
    slot, path = _slot(store, name), _path(store, name)
    if (stamp := _stamp(path)) != slot.stamp:
        slot.stamp, slot.arrays = stamp, _read(path)
    if slot.arrays is None or slot.arrays.get("origin") != _origin(store):
        return None
    return {key: value for key, value in slot.arrays.items() if key != "origin"}


def save(store: Store, name: Name, arrays: Arrays) -> None:
    """Keep arrays and single values for this process and, where the folder can be written, for later ones."""
    slot, path = _slot(store, name), _path(store, name)
    slot.arrays = arrays | {"origin": _origin(store)}
    try:
        with replacing(path) as file:
            np.savez(file, allow_pickle=False, **slot.arrays)
    except OSError as error:
        notice("not_saved", f"Could not save {path} ({error.strerror}), so it will be worked out again next time.")
    slot.stamp = _stamp(path)


def faults(store: Store) -> list[str]:
    """A sentence for each cache that is damaged. One that is missing or out of date is no fault."""
    return [f"The saved {path.stem} file, {path.name}, is damaged." for path in _damaged(store)]


def repair(store: Store) -> None:
    """Delete the damaged caches. They are made again when next needed."""
    for path in _damaged(store):
        path.unlink()


def _damaged(store: Store) -> list[Path]:
    paths = (_path(store, name) for name in get_args(Name))
    return [path for path in paths if path.is_file() and _read(path) is None]


def _read(path: Path) -> Arrays | None:
    try:
        with path.open("rb") as file, np.load(file, allow_pickle=False) as saved:
            arrays = {key: value if value.ndim else value.item() for key, value in saved.items()}
    except Exception:  # zipfile checks every array's CRC; between them, it and numpy raise a dozen kinds of error
        return None
    return arrays if "origin" in arrays else None


def _slot(store: Store, name: Name) -> _Slot:
    return _slots.setdefault(store, defaultdict(_Slot))[name]


def _path(store: Store, name: Name) -> Path:
    return store.folder / f"{name}.npz"


def _origin(store: Store) -> str:
    return f"{_VERSION} {store.db.space()}"


def _stamp(path: Path) -> tuple[int, ...] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
