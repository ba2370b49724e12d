"""Adding or fetching papers for a request, in a way that other requests can watch and stop."""

from __future__ import annotations

import threading
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from explorer.errors import ExplorerError
from explorer.index import PaperIndex
from explorer.notices import collecting
from explorer.text.unicode import without_surrogates

if TYPE_CHECKING:
    from explorer.ingest.report import AddReport

_MOST_LISTED = 100  # of a report's merged and skipped records, and of its notices, since a page asks for it often


class Stopped(ExplorerError):
    """The user stopped a job."""


@dataclass(frozen=True)
class Job:
    """`task`, `done` and `total` are its progress. It ends with a `report` or an `error`, and as a `change` in the
    history of the `index`, if it made one."""

    number: int
    index: str
    subject: str
    running: bool = True
    task: str = "Starting"
    done: int = 0
    total: int | None = None
    report: dict[str, Any] | None = None
    error: str | None = None
    stopped: bool = False
    notices: list[dict[str, Any]] = field(default_factory=list)
    change: int | None = None


class Jobs:
    """Callers run one job at a time."""

    def __init__(self) -> None:
        self.latest: Job | None = None
        self._stopping = threading.Event()

    def stop(self) -> None:
        self._stopping.set()

    def is_changing(self, index: str) -> bool:
        return bool((job := self.latest) and job.running and job.index == index)

    def run(self, name: str, path: Path, subject: str, work: Callable[[PaperIndex], AddReport]) -> dict[str, Any]:
        """Do `work` on the index with this name and path, and return its report as JSON values."""
        self._stopping.clear()
        job = self.latest = Job(self.latest.number + 1 if self.latest else 1, name, without_surrogates(subject))

        def progress(task: str, done: int, total: int | None) -> None:
            if self._stopping.is_set():
                self._stopping.clear()  # so that the work can tidy up
                raise Stopped("Stopped. What had been stored is kept.")
            self.latest = replace(job, task=task, done=done, total=total)

        ended = replace(job, error="It failed. The terminal that runs the server says why.")
        with collecting() as notices, PaperIndex(path, progress=progress) as index:
            changes = []
            try:
                with index.recording() as changes:
                    report = work(index).to_dict()
                ended = replace(job, report=_shortened(report))
                return report
            except ExplorerError as error:
                ended = replace(job, error=without_surrogates(str(error)), stopped=isinstance(error, Stopped))
                raise
            finally:
                said = [each.to_dict() for each in notices[:_MOST_LISTED]]
                self.latest = replace(
                    ended, running=False, notices=said, change=changes[-1].number if changes else None
                )


def _shortened(report: dict[str, Any]) -> dict[str, Any]:
    lists = {name: {"count": len(report[name]), "first": report[name][:_MOST_LISTED]} for name in ("merged", "skipped")}
    return {name: value for name, value in report.items() if name != "notices"} | lists
