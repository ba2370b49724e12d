"""Storing records in one transaction, each as a new paper or as part of a known one."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from explorer.identity.combining import merge
from explorer.identity.rules import Evidence, clues_of, distinct_id, evidence, id_clue, natural_id, weigh
from explorer.ingest.report import AddReport
from explorer.paper import Paper, Record, Skipped
from explorer.storage.sql.citations import cited_as
from explorer.storage.sql.database import Database
from explorer.vectors.arrays import Vectors

NO_TEXT = "it has neither a title nor an abstract"


def store_batch(db: Database, records: Iterable[Record | Skipped], report: AddReport) -> None:
    with db.transaction():
        batch = _Batch(db, report)
        for record in records:
            if isinstance(record, Skipped):
                report.skipped.append(record)
            else:
                batch.take(record)
        batch.finish()


class _Batch:
    """Only the net change to a paper is written, so a file with two versions of one can be added again at no cost."""

    def __init__(self, db: Database, report: AddReport) -> None:
        self._db, self._report = db, report
        self._papers: dict[int, Paper] = {}
        self._before: dict[int, Paper] = {}
        self._updates: list[int] = []
        self._vectors: dict[int, tuple[str, Vectors]] = {}

    def take(self, record: Record) -> None:
        new = record.paper
        clues, name = clues_of(new), natural_id(new)
        candidates = self._with(clues if new.id else {*clues, id_clue(name)})
        if candidates and new not in candidates.values():
            candidates |= self._with([id_clue(distinct_id(new))])
        strengths = weigh(candidates, new)
        matches = sorted((key for key in strengths if strengths[key]), key=lambda key: (-strengths[key], key))
        if len(matches) == 1 and new == candidates[matches[0]]:
            (key,) = matches
            self._report.unchanged += 1
        elif matches:
            key = self._join(new, matches, strengths)
        elif new.text:
            key = self._insert(new, clues, taken=bool(candidates) and self._taken(name))
        else:
            self._report.skipped.append(Skipped(record.source, record.position, NO_TEXT))
            return
        self._report.without_abstract += not self._papers[key].abstract
        if record.vector is not None:
            self._vectors[key] = new.text, record.vector

    def finish(self) -> None:
        changed = {key: paper for key, paper in self._papers.items() if paper != self._before.get(key)}
        for key in {*self._updates} & changed.keys():
            self._db.update(key, changed[key])
            self._db.set_clues(key, clues_of(changed[key]))
        undone = sum(key in self._papers and key not in changed for key in self._updates)
        self._report.updated += len(self._updates) - undone
        self._report.unchanged += undone
        if changed:
            self._db.index_authors(changed.items())
            self._db.text_changed([key for key, paper in changed.items() if _reworded(self._before.get(key), paper)])
        given = {
            key: vector
            for key, (text, vector) in self._vectors.items()
            if key in self._papers and text == self._papers[key].text
        }
        if given:
            self._db.put_vectors(list(given), np.stack(list(given.values())))

    def _insert(self, paper: Paper, clues: set[int], *, taken: bool) -> int:
        name = natural_id(paper)
        if taken:
            self._report.renamed += bool(paper.id)
            name = distinct_id(paper)
            while self._taken(name):
                name += "x"
        if name != paper.id or paper.aliases:
            free = (alias for alias in paper.aliases if alias != name and not self._taken(alias))
            paper = replace(paper, id=name, aliases=tuple(free))
            clues = clues_of(paper)
        key = self._db.insert(paper)
        self._db.add_clues(key, clues | cited_as(paper))
        self._papers[key] = paper
        self._report.added += 1
        return key

    def _join(self, new: Paper, matches: list[int], strengths: dict[int, Evidence]) -> int:
        """Merge into the best match. A record can also show that two known papers are one: the older then stays."""
        key, *others = matches
        paper = self._papers[key]
        for other in others:
            together = merge(paper, new)
            if evidence(self._papers[other], together) >= max(Evidence.OWN_ID, min(strengths[other], Evidence.TITLE)):
                (key, paper), (gone, absorbed) = sorted([(key, paper), (other, self._papers[other])])
                paper = merge(replace(paper, mark=None) if paper.mark == "seen" and absorbed.mark else paper, absorbed)
                self._db.delete([gone])
                del self._papers[gone]
                if gone not in self._before:  # it was counted as new a moment ago
                    self._report.added -= 1
                    self._report.updated += 1
        # An id never moves: one that another paper answers to does not become an alias of this one.
        names = [name for name in (new.id, *new.aliases) if name and not self._taken(name, besides=key)]
        paper = merge(paper, replace(new, id=new.id if new.id in names else "", aliases=tuple(names)))
        if paper == self._papers[key]:
            self._report.unchanged += 1
        else:
            self._papers[key] = paper
            self._updates.append(key)
            self._db.add_clues(key, clues_of(paper))
        return key

    def _with(self, clues: Collection[int]) -> dict[int, Paper]:
        keys = self._db.keys_with(clues)
        if unread := [key for key in keys if key not in self._papers]:
            stored = self._db.papers_by_key(unread)
            self._before |= stored
            self._papers |= stored
        return {key: self._papers[key] for key in keys if key in self._papers}

    def _taken(self, name: str, *, besides: int | None = None) -> bool:
        holders = self._with([id_clue(name)])
        return any(key != besides and name in (paper.id, *paper.aliases) for key, paper in holders.items())


def _reworded(before: Paper | None, after: Paper) -> bool:
    return before is None or (before.title, before.abstract) != (after.title, after.abstract)
