"""Storing a batch of records in one transaction, and reporting what became of each."""

import gc
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from explorer.identity.naming import natural_id
from explorer.ingest.batch.arrivals import Arrival, Arrivals, Place
from explorer.ingest.batch.regrouping import Grouped, regroup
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
    arrivals = batch.store([Version(each.paper, each.source, each.position, each.slot) for each in usable])
    remaining, vectors = iter(arrivals), {}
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
        self._arrivals = Arrivals(self.space)
        self._marked: dict[Place, Paper] = {}
        self._outcomes: dict[Place, tuple[int, Paper]] = {}
        self._founders: dict[int, Version] = {}
        """For each new paper, the record that made it."""

    def store(self, versions: Sequence[Version]) -> list[Arrival]:
        taken = self._arrivals.take(versions)
        self._marked = {each.place: each.version.paper for each in taken if each.is_news and each.version.paper.mark}
        groups = regroup(self.space, self._arrivals, taken)
        # Every id that is to move is freed before any is claimed.
        heirs = [self._vacate(grouped.places) for grouped in groups]
        for grouped, keys in sorted(zip(groups, heirs, strict=True), key=lambda pair: not pair[1]):
            self._settle(grouped, keys)
        return taken

    def count(self, arrival: Arrival) -> tuple[int, Paper] | None:
        """Put a record in the report. Returns the key and the paper that it went into, if it did."""
        place, version, report = arrival.place, arrival.version, self._report
        if place in self._outcomes:
            key, paper = self._outcomes[place]
        elif place.home:
            key, paper = place.home, self.space.before[place.home].paper
        else:
            return None
        founder = self._founders.get(key)
        if founder is version:
            report.added += 1
            report.renamed += bool(version.paper.id) and version.paper.id != paper.id
        elif arrival.is_news and paper != self._earlier(key, paper):
            report.updated += 1
        else:
            report.unchanged += 1
        if arrival.reason:
            report.merged.append(Merge(paper.id, version.source, version.position, arrival.reason))
        report.without_abstract += not paper.abstract
        return key, paper

    def _earlier(self, key: int, paper: Paper) -> Paper | None:
        if key in self._founders:
            return replace(self._founders[key].paper, id=paper.id)
        return self.space.before[key].paper if key in self.space.before else None

    def _vacate(self, places: Sequence[Place]) -> list[int]:
        """The stored papers whose first part is among these. The oldest goes on, and takes in the others."""
        keys = [place.home for place in places if place.home and self._arrivals.stored[place.home][0] is place]
        for place in places:
            if place.home and place.home not in keys:
                self.space.release(place.home, place.part)
        for key in keys[1:]:
            self.space.remove(key)
        return keys

    def _settle(self, grouped: Grouped, keys: list[int]) -> None:
        key, places = keys[0] if keys else None, grouped.places
        if len(places) > 1:
            places = sorted(places, key=lambda place: (bool(key) and place.home != key, not place.part.paper.text))
        first = places[0]
        if not (key or first.part.paper.text):
            return
        mark = strongest_mark([self.space.before[each].paper.mark for each in keys] or [first.part.mark])
        mark = mark or strongest_mark(self._marked[place].mark for place in places if place in self._marked)
        key, paper = outcome = self.space.put(key, self._parts(places, keys), mark)
        self._outcomes |= dict.fromkeys(places, outcome)
        if first.home is None:
            self._founders[key] = first.part.versions[0]
        elif not keys:
            was = self.space.before[first.home].paper.id
            text = f"{paper.id} is no longer merged with {was}: the new records show that they may be two works."
            notice("set_apart", text, id=paper.id, was=was)
        for place in places[1:]:
            if place.home != key and place.part.paper.text:
                record, reason = place.part.versions[0], grouped.reasons.get(place, "")
                self._report.merged.append(Merge(paper.id, record.source, record.position, reason))

    def _parts(self, places: Sequence[Place], keys: Sequence[int]) -> list[Part]:
        """A new record is a part of its own, unless it only completes or corrects one that is there."""
        parts: dict[Place, Part] = {}
        for place in places:
            part = place.part
            if len(keys) > 1 and place.home and self._arrivals.stored[place.home][0] is place:
                part = replace(part, mark=self.space.before[place.home].paper.mark)
            if parts and place.home is None:
                corrected = (old for old in parts if not part.paper.text or self._corrects(part.versions[0], old))
                if old := next(corrected, None):
                    place, part = old, replace(parts[old], versions=parts[old].versions + part.versions)
            parts[place] = part
        return list(parts.values())

    def _corrects(self, new: Version, place: Place) -> bool:
        """Whether a record with no id is what its file now says in place of a record that it held earlier."""
        old = place.part.versions[-1]
        return (
            not (new.paper.id or old.paper.id or new.slot or place.read_again or new.source in _NOT_FILES)
            and old.source == new.source
            and self.space.is_from_earlier(old)
            and (natural_id(old.paper), old.paper.venue) == (natural_id(new.paper), new.paper.venue)
        )
