"""The first step of storing a batch: each record is one seen before, a correction of one, or a new part."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from operator import attrgetter
from pathlib import PurePath

from explorer.identity.blocking import id_blocking_key
from explorer.identity.comparing import compare
from explorer.identity.naming import distinct_id, natural_id
from explorer.ingest.workspace import Workspace
from explorer.paper import Paper
from explorer.storage.entry import Part, Version, record_blocking_key, slot_blocking_key


@dataclass(eq=False, slots=True)
class StagedPart:
    """A part while a batch is stored. `stored_key` is the key of the paper that it has belonged to so far."""

    part: Part
    stored_key: int | None = None
    changed: bool = False
    """It has gained or lost a version."""
    read_again: bool = False
    """One of its records is in the batch."""


@dataclass(slots=True)
class StagedRecord:
    """A record of the batch, and the part that it went into."""

    version: Version
    staged: StagedPart
    is_change: bool
    """False if the index had this record already, and it cannot change the paper."""
    reason: str = ""
    """Why it was merged with a record that has its id, if it was."""


class Staging:
    """The batch's new parts, and those of each stored paper that it has loaded."""

    def __init__(self, space: Workspace) -> None:
        self._space = space
        self.new: list[StagedPart] = []
        self.stored: dict[int, list[StagedPart]] = {}
        self._by_content: dict[Hashable, StagedPart] = {}
        self._by_slot: dict[str, StagedPart] = {}
        self._by_id: defaultdict[str, list[StagedPart]] = defaultdict(list)

    def take(self, versions: Sequence[Version]) -> list[StagedRecord]:
        contents = [_content(version.paper) for version in versions]
        # The cheapest blocking keys first: most records that have been here before are found by their id.
        for keys_of in (_name_blocking_keys, attrgetter("blocking_keys"), self._record_blocking_keys):
            unknown = (each for each, content in zip(versions, contents, strict=True) if self._is_new(each, content))
            self._space.look_up([each for version in unknown for each in keys_of(version)])
            self.register_loaded()
        return [self._take(version, content) for version, content in zip(versions, contents, strict=True)]

    def register_loaded(self) -> None:
        """Stage each part of the papers that have been loaded since the last call."""
        for key, entry in islice(self._space.before.items(), len(self.stored), None):
            self.stored[key] = [StagedPart(part, key) for part in entry.parts]
            for staged in self.stored[key]:
                for version in staged.part.versions:
                    self._register(staged, version, _content(version.paper))

    def _is_new(self, version: Version, content: Hashable) -> bool:
        if version.slot:
            return version.slot not in self._by_slot
        return not (self.stored and content in self._by_content)

    def _record_blocking_keys(self, version: Version) -> list[int]:
        """Needed only where other papers share its blocks. Format 1 has just the id that it gave to the record."""
        if not (self.stored and any(map(self._space.block, version.blocking_keys))):
            return []
        return [record_blocking_key(version.paper), id_blocking_key(distinct_id(version.paper))]

    def _take(self, new: Version, content: Hashable) -> StagedRecord:
        if new.slot in self._by_slot:
            return self._replace(self._by_slot[new.slot], new)
        # Two items of one library can go their own ways later, so neither is a version of the other.
        if not (new.slot and new.paper.text):
            if staged := self._by_content.get(content):
                return self._repeat(staged, new)
            if staged := self._corrected_by(new.paper):
                return self._correct(staged, new, content)
        staged = StagedPart(Part((new,)), changed=True)
        self.new.append(staged)
        self._register(staged, new, content)
        return StagedRecord(new, staged, True)

    def _replace(self, staged: StagedPart, new: Version) -> StagedRecord:
        old = next(version for version in staged.part.versions if version.slot == new.slot)
        if is_change := old.paper != new.paper:
            _set_versions(staged, [new if version is old else version for version in staged.part.versions])
        return StagedRecord(new, staged, is_change)

    def _repeat(self, staged: StagedPart, new: Version) -> StagedRecord:
        """A record that the index has. It takes effect again only if its own file had said something else since."""
        staged.read_again, versions = True, list(staged.part.versions)
        twins = [number for number, version in enumerate(versions) if version.paper == new.paper]
        if not twins:  # a later record in its slot has just replaced it
            return StagedRecord(new, staged, False)
        own = next((number for number in twins if _same_origin(versions[number], new)), None)
        since = versions[(twins[-1] if own is None else own) + 1 :]
        if is_change := any(later.source == new.source and later.paper != new.paper for later in since):
            versions.append(new if own is None else versions.pop(own))
        elif own is None:
            versions.insert(twins[-1] + 1, new)
        _set_versions(staged, versions)
        return StagedRecord(new, staged, is_change)

    def _correct(self, staged: StagedPart, new: Version, content: Hashable) -> StagedRecord:
        if staged.stored_key and not staged.changed:
            shown = self._space.before[staged.stored_key].paper
            if replace(new.paper, mark=shown.mark) == shown and new.paper.mark in (None, shown.mark):
                return StagedRecord(new, staged, False)  # an export of this very paper
        # What a file says now in place of what it said before is an update. Anything else is a merge.
        is_update = not new.paper.text or any(
            not old.source or (old.source == new.source and self._space.is_from_earlier(old))
            for old in staged.part.versions
        )
        _set_versions(staged, [*staged.part.versions, new])
        self._register(staged, new, content)
        return StagedRecord(new, staged, True, "" if is_update else "the same id")

    def _corrected_by(self, new: Paper) -> StagedPart | None:
        """The part that a record corrects or completes: it has the record's id, and the rules agree."""
        if not new.id:
            return self._from_format_1(new) if self.stored else None
        if (key := self._space.owner(new.id)) in self.stored:
            members = self.stored[key]
            named = next((staged for staged in members if new.id in (staged.part.name, staged.part.paper.id)), None)
            shown = replace(self._space.before[key].paper, id=new.id)
            if (named or not new.text) and compare(shown, new).kind == "same":
                return named or members[0]
        same_id = self._by_id.get(new.id, [])
        # A file can give one id to thousands of rows. The rules for grouping find any that are missed here.
        nearest = dict.fromkeys((*same_id[:1], *same_id[-3:]))
        return next((staged for staged in nearest if compare(_as_it_stands(staged.part), new).kind == "same"), None)

    def _from_format_1(self, new: Paper) -> StagedPart | None:
        """The paper that format 1 stored for this same record, under an id that it made up."""
        if not self._space.block(id_blocking_key(natural_id(new))):
            return None
        for name in (natural_id(new), distinct_id(new)):
            for staged in self._by_id.get(name, [])[:1]:
                old = staged.part.versions[0]
                if not old.source and distinct_id(replace(old.paper, id="")) == distinct_id(new):
                    return staged if compare(old.paper, replace(new, id=name)).kind == "same" else None
        return None

    def _register(self, staged: StagedPart, version: Version, content: Hashable) -> None:
        self._by_content[content] = staged
        if version.slot:
            self._by_slot[version.slot] = staged
        if version.paper.id:
            self._by_id[version.paper.id].append(staged)


def _as_it_stands(part: Part) -> Paper:
    """Combining thousands of versions again for each new one would take quadratic time. The first then stands in."""
    return part.paper if len(part.versions) < 20 else part.versions[0].paper


def _set_versions(staged: StagedPart, versions: list[Version]) -> None:
    if tuple(versions) != staged.part.versions:
        staged.part, staged.changed = replace(staged.part, versions=tuple(versions)), True


def _name_blocking_keys(version: Version) -> list[int]:
    """They tell whether the id that it would get is free, and whether its slot is known."""
    own = id_blocking_key(natural_id(version.paper))
    return [own, slot_blocking_key(version.slot)] if version.slot else [own]


def _same_origin(old: Version, new: Version) -> bool:
    """Of two equal records. One file has other paths from other folders."""
    if old.source == new.source:
        return True
    return old.position == new.position and PurePath(old.source).name == PurePath(new.source).name


def _content(paper: Paper) -> Hashable:
    """A paper's own hash leaves out `extra` and `citation`, and thousands of records can differ in nothing else."""
    return paper, frozenset(map(str, (*paper.extra.values(), *paper.citation.values())))
