"""How a paper and its records are written in a row.

The row holds the paper as it is shown: some fields in columns, and the rest as JSON in `details`. `records` is a JSON
list of parts. A part is its decisions, then its versions. A version is its reading, position, slot, and the fields in
which it differs from the paper, so a paper with one record is stored once.
"""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explorer.paper import Paper
from explorer.storage.entry import Entry, Part, Version

COLUMNS = ("id", "year", "venue", "mark", "title", "abstract")

_DECISIONS = ("name", "edits", "mark", "joined", "parted")
_as_json = json.JSONEncoder(separators=(",", ":"), default=str).encode


def encode_paper(paper: Paper) -> tuple[object, ...]:
    """The values of `COLUMNS`, and then `details`."""
    details = {name: value for name, value in vars(paper).items() if (value or value == 0) and name not in COLUMNS}
    if paper.year and len(paper.date) <= 4:
        del details["date"]  # it is the year
    return *(getattr(paper, name) for name in COLUMNS), _as_json(details)


def decode_paper(values: Sequence[Any]) -> Paper:
    """SQLite lets any column hold any type, so a damaged row raises TypeError or ValueError."""
    name, year, venue, mark, title, abstract, details = values
    if not (type(name) is type(venue) is type(title) is type(abstract) is str and isinstance(year, int | None)):
        raise TypeError("a column has the wrong type")
    if mark not in (None, "liked", "disliked", "seen"):
        raise ValueError("an unknown mark")
    return Paper(name, title, abstract, year=year, venue=venue, mark=mark, **_with_tuples(json.loads(details)))


def encode_records(entry: Entry, reading_of: Callable[[Version], int]) -> str:
    shown = vars(entry.paper) | {"mark": None}  # a mark changes without the records being written
    parts: list[object] = []
    for part in entry.parts:
        decisions = {name: value for name in _DECISIONS if (value := getattr(part, name))}
        if not parts:
            del decisions["name"]  # it is the paper's id
        versions = [
            [reading_of(version), version.position, version.slot, _differences(version.paper, shown)]
            for version in part.versions
        ]
        parts.append([decisions, *versions])
    return _as_json(parts)


def decode_entry(paper: Paper, records: str | None, source_of: Callable[[int], str]) -> Entry:
    shown = replace(paper, mark=None) if paper.mark else paper
    parts: list[Part] = []
    for decisions, *stored in json.loads(records or "[]") or [[{}, [0, 0, "", {}]]]:  # from format 1: its own record
        versions = tuple(
            Version(replace(shown, **_with_tuples(own)) if own else shown, source_of(reading), position, slot, reading)
            for reading, position, slot, own in stored
        )
        parts.append(Part(versions, **_with_tuples(decisions if parts else decisions | {"name": paper.id})))
    return Entry(paper, tuple(parts))


def _differences(record: Paper, shown: Mapping[str, Any]) -> dict[str, Any]:
    fields = vars(record)
    return {} if fields == shown else {name: value for name, value in fields.items() if value != shown[name]}


def _with_tuples(fields: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
