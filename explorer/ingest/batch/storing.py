"""Storing a batch of records in one transaction, and reporting what became of each."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from explorer.identity.naming import natural_id
from explorer.ingest.batch.regrouping import Grouped, regroup
from explorer.ingest.batch.staging import StagedPart, StagedRecord, Staging
from explorer.ingest.report import AddReport, Merge
from explorer.ingest.workspace import Workspace, strongest_mark
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped
from explorer.storage.entry import Part, Version
from explorer.storage.sql.history import Recorder

NO_TEXT = "it has neither a title nor an abstract"

_NOT_FILES = ("input", "standard input")


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many objects that all live to its end. Searching them for cycles took a sixth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def store_batch(recorder: Recorder, records: Iterable[Record | Skipped], report: AddReport) -> None:
    """The caller holds the transaction."""
    given = list(records)
    usable = [record for record in given if isinstance(record, Record)]
    batch = _Batch(recorder, report)
    staged = batch.store([Version(each.paper, each.source, each.position, each.slot) for each in usable])
    remaining, vectors = iter(staged), {}
    for record in given:
        if isinstance(record, Skipped):
            report.skipped.append(record)
        elif stored := batch.count(next(remaining)):
            if record.vector is not None and record.paper.text == stored[1].text:
                vectors[stored[0]] = record.vector
        else:
            report.skipped.append(Skipped(record.source, record.position, NO_TEXT))
    batch.space.write(vectors)


class _Batch:
    def __init__(self, recorder: Recorder, report: AddReport) -> None:
        self.space, self._report = Workspace(recorder), report
        self._staging = Staging(self.space)
        self._marked: dict[StagedPart, Paper] = {}
        self._outcomes: dict[StagedPart, tuple[int, Paper]] = {}
        self._first_records: dict[int, Version] = {}
        """For each new paper, the record that made it."""

    def store(self, versions: Sequence[Version]) -> list[StagedRecord]:
        taken = self._staging.take(versions)
        self._marked = {each.staged: each.version.paper for each in taken if each.is_change and each.version.paper.mark}
        groups = regroup(self.space, self._staging, taken)
        # Every id that is to move is freed before any is claimed.
        stored_keys = [self._release_ids(grouped.members) for grouped in groups]
        for grouped, keys in sorted(zip(groups, stored_keys, strict=True), key=lambda pair: not pair[1]):
            self._put(grouped, keys)
        return taken

    def count(self, incoming: StagedRecord) -> tuple[int, Paper] | None:
        """Put a record in the report. Returns the key and the paper that it went into, if it did."""
        staged, version, report = incoming.staged, incoming.version, self._report
        if staged in self._outcomes:
            key, paper = self._outcomes[staged]
        elif staged.stored_key:
            key, paper = staged.stored_key, self.space.before[staged.stored_key].paper
        else:
            return None
        first_record = self._first_records.get(key)
        if first_record is version:
            report.added += 1
            report.renamed += bool(version.paper.id) and version.paper.id != paper.id
        elif incoming.is_change and paper != self._earlier(key, paper):
            report.updated += 1
        else:
            report.unchanged += 1
        if incoming.reason:
            report.merged.append(Merge(paper.id, version.source, version.position, incoming.reason))
        report.without_abstract += not paper.abstract
        return key, paper

    def _earlier(self, key: int, paper: Paper) -> Paper | None:
        if key in self._first_records:
            return replace(self._first_records[key].paper, id=paper.id)
        return self.space.before[key].paper if key in self.space.before else None

    def _release_ids(self, members: Sequence[StagedPart]) -> list[int]:
        """The stored papers whose first part is among these. The oldest goes on, and takes in the others."""
        keys = [
            staged.stored_key
            for staged in members
            if staged.stored_key and self._staging.stored[staged.stored_key][0] is staged
        ]
        for staged in members:
            if staged.stored_key and staged.stored_key not in keys:
                self.space.release(staged.stored_key, staged.part)
        for key in keys[1:]:
            self.space.remove(key)
        return keys

    def _put(self, grouped: Grouped, keys: list[int]) -> None:
        key, members = keys[0] if keys else None, grouped.members
        if len(members) > 1:
            members = sorted(
                members, key=lambda staged: (bool(key) and staged.stored_key != key, not staged.part.paper.text)
            )
        first = members[0]
        if not (key or first.part.paper.text):
            return
        mark = strongest_mark([self.space.before[each].paper.mark for each in keys] or [first.part.mark])
        mark = mark or strongest_mark(self._marked[staged].mark for staged in members if staged in self._marked)
        key, paper = outcome = self.space.put(key, self._parts(members, keys), mark)
        self._outcomes |= dict.fromkeys(members, outcome)
        if first.stored_key is None:
            self._first_records[key] = first.part.versions[0]
        elif not keys:
            was = self.space.before[first.stored_key].paper.id
            text = f"{paper.id} is no longer merged with {was}: the new records show that they may be two works."
            notice("set_apart", text, id=paper.id, was=was)
        for staged in members[1:]:
            if staged.stored_key != key and staged.part.paper.text:
                record, reason = staged.part.versions[0], grouped.reasons.get(staged, "")
                self._report.merged.append(Merge(paper.id, record.source, record.position, reason))

    def _parts(self, members: Sequence[StagedPart], keys: Sequence[int]) -> list[Part]:
        """A new record is a part of its own, unless it only completes or corrects one that is there."""
        parts: dict[StagedPart, Part] = {}
        for staged in members:
            part = staged.part
            if len(keys) > 1 and staged.stored_key and self._staging.stored[staged.stored_key][0] is staged:
                part = replace(part, mark=self.space.before[staged.stored_key].paper.mark)
            if parts and staged.stored_key is None:
                corrected = (old for old in parts if not part.paper.text or self._corrects(part.versions[0], old))
                if old := next(corrected, None):
                    staged, part = old, replace(parts[old], versions=parts[old].versions + part.versions)
            parts[staged] = part
        return list(parts.values())

    def _corrects(self, new: Version, staged: StagedPart) -> bool:
        """Whether a record with no id is what its file now says in place of a record that it held earlier."""
        old = staged.part.versions[-1]
        return (
            not (new.paper.id or old.paper.id or new.slot or staged.read_again or new.source in _NOT_FILES)
            and old.source == new.source
            and self.space.is_from_earlier(old)
            and (natural_id(old.paper), old.paper.venue) == (natural_id(new.paper), new.paper.venue)
        )
