"""Keep the map up to date in the background, so that no search waits for a layout."""

import gc
import json
import logging
import threading
from dataclasses import dataclass, replace

from explorer.errors import ExplorerError
from explorer.maps.scene import build_scene
from explorer.storage.derived import cache
from explorer.storage.store import Store

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class MapStatus:
    """`version` is the state of the index that the latest map shows, and `task` the work on the next one."""

    version: str | None = None
    task: str | None = None
    done: int = 0
    total: int | None = None
    error: str | None = None


class LiveMap:
    """Work starts only when someone asks, and one map is made at a time however many do."""

    def __init__(self, store: Store) -> None:
        self.json: bytes | None = None
        self._store = store
        self._status = MapStatus()
        self._attempted: str | None = None
        self._working = threading.Lock()

    def refresh(self) -> MapStatus:
        """Start on a new map if the index has changed since the last was begun. Returns at once."""
        # The topics command can regroup an index without changing it, and topics' numbers must still agree.
        state = f"{self._store.db.state()}-{(cache.load(self._store, 'topics') or {}).get('asked', 0)}"
        if state != self._attempted and self._working.acquire(blocking=False):
            self._attempted = state
            self._report("Laying out the map", 0, None)
            # A daemon, so that Ctrl-C does not wait for the layout.
            threading.Thread(target=self._build, args=(state,), name="map", daemon=True).start()
        return self._status

    def _report(self, task: str, done: int, total: int | None) -> None:
        self._status = MapStatus(self._status.version, task, done, total)

    def _build(self, state: str) -> None:
        gc.collect()  # the last map's thread left a database connection, which only the cycle collector closes
        try:
            scene = build_scene(self._store, progress=self._report)
            self.json = json.dumps(scene.columns, separators=(",", ":")).encode()
            self._status = MapStatus(state)
        except ExplorerError as error:
            self._status = replace(self._status, task=None, error=str(error))
        except Exception:
            log.exception("The map could not be made.")
            self._status = replace(self._status, task=None, error="The terminal that runs the server says why.")
        finally:
            self._working.release()
