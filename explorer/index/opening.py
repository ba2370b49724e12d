"""Opening and closing an index."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

from explorer.errors import InvalidArgument
from explorer.progress import Progress, silent
from explorer.storage import locations
from explorer.storage.store import Store

Place = str | os.PathLike[str]
"""An index's name or path."""


class Opening:
    _is_stand_in = False
    """Whether these are the sample papers, opened because no index was named."""

    def __init__(self, path: Path, *, model: str | None = None, progress: Progress = silent) -> None:
        """Unlike `open`, this leaves the disk alone until the index is first used."""
        self.path, self._model, self._progress = Path(path).resolve(), model, progress

    @classmethod
    def open(
        cls,
        index: Place | Sequence[Place] | None = None,
        *,
        create: bool = False,
        model: str | None = None,
        progress: Progress = silent,
        samples: bool = True,
    ) -> Self:
        """Open an index by name or path. With neither, that is `default`, or the sample papers if there is none.

        A list of indexes is ranked and listed as one. With `samples=False`, the sample papers are opened only if named.
        """
        places = _places(index)
        if len(places) > 1 and not create:
            from explorer.index.several import SeveralIndexes

            return cast(Self, SeveralIndexes(places, model, progress))
        given = _only(places)
        name = locations.choose(given, writing=create or not samples)
        opened = cls(locations.locate(name), model=model, progress=progress)
        opened._is_stand_in = name == locations.SEEDS and locations.choose(given, writing=True) != name
        locations.mention_namesakes(name)
        exists = opened.exists
        if name == locations.SEEDS and not create:
            if not exists or not opened.store.model or opened.store.db.pending_count():
                opened._add_samples()
        elif not (exists or create):
            raise locations.unknown_index(name)
        if opened.store.model and model:
            from explorer.ingest.embedding import Embedding

            Embedding(model).model_for(opened.store.model)
        return opened

    @staticmethod
    def locate(index: Place | Sequence[Place] | None = None) -> Path:
        """The folder that a name or path stands for, whether or not an index is there yet."""
        name = locations.choose(_only(_places(index)), writing=True)
        locations.mention_namesakes(name)
        return locations.locate(name)

    @staticmethod
    def names() -> list[str]:
        """The indexes that can be opened by name."""
        return locations.names()

    @staticmethod
    def labels(paths: Sequence[Path]) -> list[str]:
        """What hits call each of these indexes: its folder's name, or its path if two have that name."""
        names = [path.name for path in paths]
        return [str(path) if names.count(path.name) > 1 else path.name for path in paths]

    @property
    def exists(self) -> bool:
        """Whether the index is on disk."""
        return locations.is_index(self.path)

    def snapshot(self) -> AbstractContextManager[None]:
        """A block in which this thread's reads all see one state of the index, whatever other processes write."""
        return self.store.snapshot()

    @cached_property
    def store(self) -> Store:
        """The storage layer, for this package's own use."""
        return Store(self.path, self._progress)

    def close(self) -> None:
        if "store" in vars(self):
            self.store.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _add_samples(self) -> None:
        from explorer.ingest.adding import Target, add
        from explorer.ingest.embedding import Embedding
        from explorer.ingest.inputs import records_of

        add(
            Target(self.path, lambda: self.store, self._progress),
            records_of(locations.seed_files()),
            None,
            Embedding(self._model),
        )


def _places(index: object) -> list[Place]:
    """The indexes that were given, each once."""
    if index is None:
        return []
    places: list[Any] = list(index) if isinstance(index, Iterable) and not isinstance(index, str | bytes) else [index]
    if not places or not all(isinstance(each, str | os.PathLike) for each in places):
        raise InvalidArgument(f"{repr(index)[:60]} does not name an index. Give a name or a path, or a list of them.")
    return list({locations.locate(each): each for each in places}.values())


def _only(places: Sequence[Place]) -> Place | None:
    if len(places) > 1:
        raise InvalidArgument(f"Papers can be stored in one index at a time, and {len(places)} were given. Name one.")
    return places[0] if places else None
