"""The map of an index, to save or to show in a notebook."""

from __future__ import annotations

import logging
import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from explorer.errors import ExplorerError, InvalidArgument
from explorer.maps import assets
from explorer.maps.portable import portable_data
from explorer.maps.scene import Scene, build_scene
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.storage.files import replacing
from explorer.storage.store import Store

if TYPE_CHECKING:
    from explorer.maps.widget import MapWidget

log = logging.getLogger(__name__)

Colour = Literal["topic", "venue", "year"]


class PaperMap:
    """Nothing is computed until the map is first saved or shown, so keep the index open until then."""

    def __init__(self, store: Store, *, progress: Progress = silent) -> None:
        self._store, self._progress = store, progress

    def save(self, path: str | os.PathLike[str], *, colour: Colour = "topic") -> Path:
        """Write a self-contained page (.html) or a labelled figure (.png, .svg), and return its path."""
        path = Path(path).expanduser()
        suffix = path.suffix.lower()
        if suffix not in (".html", ".htm", ".png", ".svg"):
            raise InvalidArgument(f"Cannot save a map as {path.name!r}. End the name with .html, .png or .svg.")
        if colour not in get_args(Colour):
            raise InvalidArgument(f"Cannot colour a map by {colour!r}. Use topic, venue or year.")
        if not path.parent.is_dir():  # said now, rather than after minutes of work
            raise InvalidArgument(f"There is no folder {path.parent}. Make it first, or choose another place.")
        try:
            if suffix in (".png", ".svg"):
                from explorer.maps.figure import save_figure  # imports matplotlib

                save_figure(self._store, path, colour=colour, progress=self._progress)
            else:
                self._save_page(path, colour)
        except OSError as error:
            raise ExplorerError(f"Cannot write {path}: {error.strerror}. Choose another place.") from error
        return path

    @property
    def selection(self) -> list[Paper]:
        """The papers inside the lasso of the map that a notebook is showing."""
        if "widget" not in vars(self):
            return []
        return list(self._store.db.papers_by_key(self._scene.keys[self.widget.lassoed]).values())

    @cached_property
    def widget(self) -> MapWidget:
        """The anywidget behind the inline map, to lay out with others or to `observe` its `lassoed` trait."""
        from explorer.maps.widget import MapWidget

        return MapWidget(data=self._data("topic"))

    def __repr__(self) -> str:
        return f"<PaperMap of {self._store.folder.name}>"

    def _repr_mimebundle_(self, **options: Any) -> tuple[dict[str, Any], dict[str, Any]]:
        """The widget, and a still picture for where no kernel runs, such as a repository's page."""
        from explorer.maps.figure import preview

        data, metadata = self.widget._repr_mimebundle_(**options) or ({}, {})
        return data | {"image/png": preview(self._store), "text/plain": repr(self)}, metadata

    @cached_property
    def _scene(self) -> Scene:
        scene = build_scene(self._store, progress=self._progress)
        if not len(scene.keys):
            raise InvalidArgument("This index has no embedded papers to map. Add some with: paper-explorer add FILE")
        if waiting := self._store.db.pending_count():
            log.warning("Papers that still wait to be embedded are not on the map: %s.", f"{waiting:,}")
        return scene

    def _data(self, colour: Colour) -> str:
        return portable_data(self._store, self._scene, colour=colour, progress=self._progress)

    def _save_page(self, path: Path, colour: Colour) -> None:
        script = assets.script(assets.STATIC / "file.js")
        page = assets.page(f"{self._store.folder.name} · map", script, assets.styles(), data=self._data(colour))
        with replacing(path) as file:
            file.write(page.encode())
