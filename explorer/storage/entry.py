"""What an index holds for one paper: its records as they arrived, the user's decisions, and the paper that they make.

A paper has one or more parts. A part is one record with its later corrections, and is what merging and splitting move.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from explorer.identity.blocking import blocking_keys_of, digest
from explorer.identity.combining import combine
from explorer.identity.naming import natural_id
from explorer.paper import Mark, Paper
from explorer.storage.sql.citations import cited_as


@dataclass(frozen=True)
class Version:
    """A record as it arrived. `source` is empty for a paper from format 1, which did not keep it."""

    paper: Paper
    source: str
    position: int
    slot: str = ""
    reading: int = field(default=0, compare=False)
    """Which reading of the source brought it; 0 until it is stored."""

    @cached_property
    def blocking_keys(self) -> set[int]:
        return blocking_keys_of(self.paper)


@dataclass(frozen=True)
class Part:
    """`versions` are oldest first."""

    versions: tuple[Version, ...]
    name: str = ""
    """Its id as a paper of its own, if it has ever been one."""
    edits: Mapping[str, Any] = field(default_factory=dict)
    """The fields that the user has set. `collections` says for each name whether the paper is in it."""
    mark: Mark | None = None
    """The mark that it had before it was merged."""
    joined: str = ""
    """The user merged the parts that share this token."""
    parted: tuple[str, ...] = ()
    """The user split the parts that share one of these tokens."""

    @cached_property
    def paper(self) -> Paper:
        """The record with its corrections, but without the user's edits."""
        first = self.versions[0].paper
        if len(self.versions) == 1:
            return first
        # `combine` takes records with one id for corrections of each other.
        corrected = combine([replace(version.paper, id=first.id or "-") for version in self.versions])
        return replace(corrected, id=first.id)

    @property
    def names(self) -> list[str]:
        """Every id that it has had or arrived with."""
        arrived = (name for version in self.versions for name in (version.paper.id, *version.paper.aliases))
        return [name for name in dict.fromkeys((self.name, *arrived)) if name]

    def edited(self, **fields: Any) -> "Part":
        return replace(self, edits={**self.edits, **fields})


@dataclass(frozen=True)
class Entry:
    """The paper has the id of its first part."""

    paper: Paper
    parts: tuple[Part, ...]

    @property
    def versions(self) -> list[Version]:
        return [version for part in self.parts for version in part.versions]

    def blocking_keys(self) -> set[int]:
        """Those by which a name, a reference, or one of its own records arriving again, finds the paper."""
        versions = self.versions
        own = versions[0].blocking_keys if versions[0].paper is self.paper else blocking_keys_of(self.paper)
        found = cited_as(self.paper) | own
        for version in versions:
            if version.slot:
                found.add(slot_blocking_key(version.slot))
            if len(versions) > 1 or self.parts[0].edits:
                # Not its id, which may be another paper's.
                found |= blocking_keys_of(replace(version.paper, id="", aliases=()))
            if len(versions) > 1 or natural_id(version.paper) != self.paper.id:
                found.add(record_blocking_key(version.paper))
        return found


def slot_blocking_key(slot: str) -> int:
    return digest(f"slot {slot}")


def record_blocking_key(record: Paper) -> int:
    """Finds the one paper that a record went into, where thousands share its title or DOI and its id is no help."""
    details = record.id, record.text, record.authors, record.published, record.link
    return digest(f"record {details} {sorted(record.extra.items())} {sorted(record.citation.items())}")


def paper_of(parts: Sequence[Part]) -> Paper:
    """The parts combined, with the user's edits on top. The caller decides its id, aliases and mark."""
    if len(parts) == 1 and not parts[0].edits:
        return parts[0].paper
    paper = combine([_with_note_and_collections(part) for part in parts])
    edits = {name: value for part in reversed(parts) for name, value in part.edits.items()}
    edits = {name: tuple(value) if isinstance(value, list) else value for name, value in edits.items()}
    if edits.get("year", paper.year) != paper.year:
        edits["date"] = ""
    original = {name: text for name, text in paper.original.items() if name not in edits}
    edits.update(note=paper.note, collections=paper.collections, original=original)
    return replace(paper, **edits)


def _with_note_and_collections(part: Part) -> Paper:
    """These edits come before combining, so that a merge keeps the notes and collections of all its parts."""
    chosen = dict.fromkeys(part.paper.collections, True) | part.edits.get("collections", {})
    collections = tuple(name for name, is_in in chosen.items() if is_in)
    return replace(part.paper, note=part.edits.get("note", part.paper.note), collections=collections)
