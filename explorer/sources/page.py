"""What a fetch asks for, and the pieces in which the answer arrives."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from explorer.errors import FetchFailed
from explorer.paper import Paper, Record, Skipped

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Order:
    """A query, and the checkpoint of the last page stored for it (empty the first time)."""

    source: str
    query: str
    since: date | None
    limit: int | None
    checkpoint: Mapping[str, Any]


@dataclass(frozen=True)
class Page:
    """Records to store, then a checkpoint (JSON values) to store after them and hand to the next run.

    `total` is the number of records that this run expects over all its pages, where that is known.
    """

    records: list[Record | Skipped]
    total: int | None
    checkpoint: dict[str, Any]


def as_record(paper: Paper, source: str, position: int) -> Record | Skipped:
    """Services list withdrawn and deleted works too, as an id with no text."""
    if paper.text:
        return Record(paper, source, position)
    name = paper.doi or paper.arxiv_id or paper.pmid or paper.id or "it"
    return Skipped(source, position, f"{name} has no title or abstract")


def wanted(service: str, announced: int, limit: int | None) -> int:
    """How many of the announced papers to take. Says so when that is not all, or is none, or is very many."""
    if limit is not None and limit < announced:
        log.warning("%s lists %s papers; taking the first %s.", service, f"{announced:,}", f"{limit:,}")
        return limit
    if announced == 0:
        log.warning("%s lists no papers for this query.", service)
    elif announced > 20_000:
        log.warning("%s lists %s papers. To take fewer, stop and give --since or --limit.", service, f"{announced:,}")
    return announced


def shortfall(service: str, arrived: int, expected: int) -> FetchFailed:
    """The failure for a listing that ended before the service's own count."""
    return FetchFailed(
        f"Only {arrived:,} of the {expected:,} expected records arrived from {service}.\n"
        "They are kept. Run the same command again for the rest."
    )


def cut_short(error: FetchFailed, arrived: int, expected: int) -> FetchFailed:
    """`error`, saying how far the listing had got."""
    return FetchFailed(f"Stopped after {arrived:,} of {expected:,} records, which are kept: {error}")
