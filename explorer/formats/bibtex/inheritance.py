"""The fields that an entry takes from others, through `crossref` and BibLaTeX's `xdata`."""

from collections.abc import Iterable
from typing import NamedTuple

_DATES = {"year", "month", "day", "date"}
# A part shares these with its whole. It does not share a DOI, an abstract or pages.
_IN_COMMON = "booktitle journal journaltitle publisher editor series volume number edition isbn issn address location"
_SHARED = {*_DATES, *_IN_COMMON.split()}
_BY_ONE_AUTHOR = {"book", "mvbook"}
_GENERATIONS = 5


class BibEntry(NamedTuple):
    kind: str
    key: str
    fields: dict[str, str]


class Inheritance:
    def __init__(self, entries: Iterable[BibEntry]) -> None:
        self._entries = {entry.key.lower(): entry for entry in entries if entry.key}
        self._known: dict[tuple[str, int], dict[str, str]] = {}

    def fields_of(self, entry: BibEntry, generation: int = 0) -> dict[str, str]:
        """The entry's own fields, and those that it lacks and inherits."""
        fields = entry.fields
        if generation == _GENERATIONS:  # entries may refer to each other in a circle
            return fields
        for key in fields.get("xdata", "").split(","):
            fields = _with(fields, self._fields_at(key, generation + 1))
        if whole := self._entries.get(fields.get("crossref", "").strip().lower()):
            inherited = self._fields_at(whole.key, generation + 1)
            shared = _SHARED | {"author"} if whole.kind in _BY_ONE_AUTHOR else _SHARED
            venue = {"journal" if whole.kind == "periodical" else "booktitle": inherited.get("title", "")}
            fields = _with(fields, venue | {name: value for name, value in inherited.items() if name in shared})
        return fields

    def _fields_at(self, key: str, generation: int) -> dict[str, str]:
        key = key.strip().lower()
        if key in self._entries and (key, generation) not in self._known:
            self._known[key, generation] = self.fields_of(self._entries[key], generation)
        return self._known.get((key, generation), {})


def _with(own: dict[str, str], inherited: dict[str, str]) -> dict[str, str]:
    """The parts of a date are inherited together, or not at all."""
    has_date = bool(own.get("year") or own.get("date"))
    taken = {name for name in inherited if not own.get(name) and not (has_date and name in _DATES)}
    return own | {name: value for name, value in inherited.items() if name in taken}
