"""The map of an index, to save, to show in a notebook or to build a page around."""

from __future__ import annotations

import os
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, get_args

from explorer.errors import InvalidArgument
from explorer.maps import assets
from explorer.maps.portable import portable_data
from explorer.maps.scene import Scene, build_scene
from explorer.maps.subject import Subject
from explorer.notices import notice
from explorer.paper import Paper
from explorer.progress import Progress, silent
from explorer.storage.derived import cache
from explorer.storage.saving import saving

if TYPE_CHECKING:
    from explorer.maps.widget import MapWidget

Colour = Literal["topic", "venue", "year"]


class PaperMap:
    """Nothing is computed until the map is first saved or shown, so keep the index open until then."""

    def __init__(self, subject: Subject, *, progress: Progress = silent) -> None:
        self._subject, self._store, self._progress = subject, subject.store, progress

    def save(self, path: str | os.PathLike[str], *, colour: Colour = "topic", force: bool = False) -> Path:
        """Write a self-contained page (.html) or a labelled figure (.png, .svg), and return its path.

        Only with `force` does it replace a file that is not an earlier, unchanged map or export.
        """
        path = Path(path).expanduser()
        kind = path.suffix[1:].lower()
        if kind not in ("html", "htm", "png", "svg"):
            raise InvalidArgument(f"Cannot save a map as {path.name!r}. End the name with .html, .png or .svg.")
        if colour not in get_args(Colour):
            raise InvalidArgument(f"Cannot colour a map by {colour!r}. Use topic, venue or year.")
        if not path.parent.is_dir():
            raise InvalidArgument(f"There is no folder {path.parent}. Make it first, or choose another place.")
        # The file is opened first, so that a refusal comes now and not after minutes of work.
        with saving(path, force=force) as file:
            if kind in ("png", "svg"):
                from explorer.maps.figure import draw_figure, write_figure  # imports matplotlib

                write_figure(draw_figure(self._subject, colour=colour, progress=self._progress), file, kind)
            else:
                script, title = assets.script(assets.STATIC / "file.js"), f"{self._store.folder.name} · map"
                file.write(assets.page(title, script, assets.styles(), data=self._data(colour)).encode())
        return path

    def to_dict(self, *, progress: Progress | None = None) -> dict[str, Any]:
        """The map as it is now, as JSON values to draw in your own way: `ids`, `x`, `y`, `topic` and other columns."""
        return build_scene(self._subject, progress=progress or self._progress).columns

    @property
    def version(self) -> str:
        """A text that changes whenever `to_dict` might. It is quick to ask for."""
        # `topics` can regroup an index without changing any paper.
        grouping = (cache.load(self._store, "topics") or {}).get("asked", 0)
        states = [store.db.state() for store in (self._store, *self._subject.libraries.values())]
        return "-".join([*states, str(grouping)])

    @staticmethod
    def page(title: str, script: Path, *styles: Path) -> str:
        """The HTML of a page that is built from the map's own JavaScript modules, as the one that `serve` shows is.

        `script` is its first module, and `styles` add to the map's CSS. It can call only the server that sent it.
        """
        return assets.page(title, assets.script(script), assets.styles(*styles), online=True)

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
        return data | {"image/png": preview(self._subject), "text/plain": repr(self)}, metadata

    @cached_property
    def _scene(self) -> Scene:
        scene = build_scene(self._subject, progress=self._progress)
        if not len(scene.keys):
            raise self._subject.nothing_to_map()
        if waiting := self._store.db.pending_count():
            notice(
                "pending",
                f"Papers that still wait to be embedded are not on the map: {waiting:,}.",
                remedy="If no add is running, call add([]) to finish.",
                count=waiting,
            )
        return scene

    def _data(self, colour: Colour) -> str:
        return portable_data(self._store, self._scene, colour=colour, progress=self._progress)
