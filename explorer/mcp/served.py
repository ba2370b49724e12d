"""The indexes that an assistant may read. It chooses among them by name, and can never give a path."""

import threading
from collections.abc import Sequence

from explorer.errors import UnknownIndex
from explorer.index import PaperIndex
from explorer.notices import notice

_SAMPLES = "seeds"


class Served:
    """The indexes that the user gave or, if none, all that have a name. Each is opened at its first use."""

    def __init__(self, given: Sequence[str]) -> None:
        self._given = {PaperIndex.locate(each): each for each in given}
        self._opened: dict[tuple[str, ...], PaperIndex] = {}
        self._opening = threading.Lock()

    def places(self) -> dict[str, str]:
        """For the name of each index that is served, what opens it."""
        if not self._given:
            return {name: name for name in [name for name in PaperIndex.names() if name != _SAMPLES] or [_SAMPLES]}
        return dict(zip(PaperIndex.labels(list(self._given)), self._given.values(), strict=True))

    def open(self, names: str | Sequence[str] | None) -> PaperIndex:
        """The named indexes as one, or all of them."""
        places = self.places()
        wanted = list(filter(None, [names] if isinstance(names, str) else names or ())) or list(places)
        if unknown := [name for name in wanted if name not in places]:
            raise UnknownIndex(f"No index {unknown[0][:100]!r} is served. There are: {', '.join(places)}.")
        if wanted == [_SAMPLES]:
            notice("sample_index", "These are the 38 sample papers, not the user's own.")
        chosen = tuple(places[name] for name in wanted)
        with self._opening:
            if chosen not in self._opened:
                self._opened[chosen] = PaperIndex.open(chosen)
            return self._opened[chosen]
