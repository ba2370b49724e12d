"""Keep a map up to date in the background, so that no search waits for a layout."""

from __future__ import annotations

import gc
import json
import logging
import threading
import zlib
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from explorer.errors import ExplorerError

if TYPE_CHECKING:
    from explorer.maps.paper_map import PaperMap

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MapStatus:
    """`version` changes when the map looks different, and `task` is the work on the next map."""

    version: str | None = None
    task: str | None = None
    done: int = 0
    total: int | None = None
    error: str | None = None


class LiveMap:
    """Work starts only when someone asks, and one map is made at a time however many do."""

    def __init__(self, paper_map: PaperMap) -> None:
        self.json: bytes | None = None
        self._map = paper_map
        self.status = MapStatus()
        self._attempted: str | None = None
        self._working = threading.Lock()

    def refresh(self) -> MapStatus:
        """Start on a new map if the index has changed since the last was begun. Returns at once."""
        version = self._map.version
        if version != self._attempted and self._working.acquire(blocking=False):
            self._attempted = version
            self._report("Laying out the map", 0, None)
            # A daemon, so that Ctrl-C does not wait for the layout.
            threading.Thread(target=self._build, name="map", daemon=True).start()
        return self.status

    def _report(self, task: str, done: int, total: int | None) -> None:
        self.status = MapStatus(self.status.version, task, done, total)

    def _build(self) -> None:
        gc.collect()  # the last map's thread left a database connection, which only the cycle collector closes
        try:
            self.json = json.dumps(self._map.to_dict(progress=self._report), separators=(",", ":")).encode()
            self.status = MapStatus(f"{zlib.crc32(self.json):08x}")
        except ExplorerError as error:
            self.status = replace(self.status, task=None, error=str(error))
        except Exception:
            log.exception("The map could not be made.")
            self.status = replace(self.status, task=None, error="The terminal that runs the server says why.")
        finally:
            self._working.release()
