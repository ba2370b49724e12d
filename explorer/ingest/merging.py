"""The user's last word on which records are one paper. Both decisions hold when the same files are added again."""

import secrets
from collections.abc import Sequence
from dataclasses import replace

from explorer.errors import InvalidArgument
from explorer.ingest.editing import changing
from explorer.ingest.workspace import strongest_mark
from explorer.paper import Paper
from explorer.storage.entry import Entry, Part, Version
from explorer.storage.store import Store


def merge(store: Store, names: Sequence[str]) -> Paper:
    """Make one paper of several. It keeps the id of the first."""
    with changing(store, "merge", names) as (space, keys):
        if len(keys) < 2:
            raise InvalidArgument("A merge needs two different papers. Give another id.")
        entries, token = [space.before[key] for key in keys], secrets.token_hex(8)
        parts = [
            replace(part, joined=token, mark=part.mark if number else entry.paper.mark)
            for entry in entries
            for number, part in enumerate(entry.parts)
        ]
        for key in keys[1:]:
            space.remove(key)
        _, paper = space.put(keys[0], parts, strongest_mark(entry.paper.mark for entry in entries))
    return paper


def split(store: Store, name: str) -> list[Paper]:
    """Make a paper of each record. Corrections stay with their record, unless they are all that there is to split."""
    with changing(store, "split", [name]) as (space, (key,)):
        entry, token = space.before[key], secrets.token_hex(8)
        parts = entry.parts if entry.parts[1:] else _each_version(entry)
        first, *others = (replace(part, joined="", parted=(*part.parted, token), mark=None) for part in parts)
        for part in others:
            space.release(key, part)
        marks = [part.mark or (None if part.name else part.paper.mark) for part in parts]
        papers = [space.put(None, [part], mark)[1] for part, mark in zip(others, marks[1:], strict=True)]
        # A mark that only came with another part leaves with it.
        mark = marks[0] if entry.paper.mark and entry.paper.mark == strongest_mark(marks) else entry.paper.mark
        papers.insert(0, space.put(key, [first], mark)[1])
    return papers


def _each_version(entry: Entry) -> list[Part]:
    """A part for each different record with text. Those without, such as reference lists, stay with the first."""
    (part,) = entry.parts
    alike: dict[Paper, list[Version]] = {}
    for version in part.versions:
        alike.setdefault(version.paper if version.paper.text else part.versions[0].paper, []).append(version)
    first, *others = map(tuple, alike.values())
    if not others:
        cause = "" if first[0].source else " The release that stored it did not keep its records: add its files again."
        raise InvalidArgument(f"{entry.paper.id} is made of one record, so there is nothing to split.{cause}")
    return [replace(part, versions=first), *(Part(versions, parted=part.parted) for versions in others)]
