"""What a fetch asks for, and the pages in which the answer arrives."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any, TypeVar

from explorer.errors import FetchFailed
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped

T = TypeVar("T")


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


def in_batches(items: Sequence[T], size: int) -> Iterator[Sequence[T]]:
    return (items[start : start + size] for start in range(0, len(items), size))


def as_record(paper: Paper, source: str, position: int) -> Record | Skipped:
    """Services list withdrawn and deleted works too, as an id with no text."""
    if paper.text:
        return Record(paper, source, position)
    name = paper.doi or paper.arxiv_id or paper.pmid or paper.id or "it"
    return Skipped(source, position, f"{name} has no title or abstract")


def wanted(service: str, announced: int, limit: int | None) -> int:
    """How many of the announced papers to take. Gives a notice if that is not all, or none, or very many."""
    if limit is not None and limit < announced:
        text = f"{service} lists {announced:,} papers; taking the first {limit:,}."
        notice("listing_limited", text, service=service, listed=announced, limit=limit)
        return limit
    if announced == 0:
        notice("listing_empty", f"{service} lists no papers for this query.", service=service)
    elif announced > 20_000:
        remedy = "To take fewer, stop and pass limit=."
        notice("listing_long", f"{service} lists {announced:,} papers.", remedy=remedy, listed=announced)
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
