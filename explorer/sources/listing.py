"""Walking a paged listing to its announced end, from the start or from where an earlier run stopped."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from explorer.errors import FetchFailed
from explorer.paper import Paper
from explorer.sources.page import Page, as_record, cut_short, shortfall, wanted


@dataclass(frozen=True)
class Batch:
    """One reply: papers by the service's id, its count of all matches, and the next cursor (None at the end)."""

    papers: dict[str, Paper]
    announced: int
    cursor: Any


Ask = Callable[[Any, int], Batch]
"""Requests at most so many papers at a cursor, which is None for the start."""


def walk(
    service: str,
    ask: Ask,
    *,
    size: int,
    limit: int | None,
    place: Mapping[str, Any] | None = None,
    open_ended: bool = False,
) -> Iterator[Page]:
    """Yield each listed paper once, and fail if they are fewer than announced.

    A page's checkpoint can be passed back as `place` to resume there; the caller must first check that the listing
    has not changed. The last page's checkpoint is `{"complete": bool}`, true if nothing was left out. A caller that
    will stop early passes `open_ended`, so that the service's count is not reported as the total to expect.
    """
    if not place or (limit is not None and place["done"] >= limit):
        place = {"cursor": None, "done": 0}
    done = place["done"]
    batch = ask(place["cursor"], size if limit is None else min(size, limit - done))
    announced = place.get("announced", batch.announced)
    expected = min(announced, limit or announced) if open_ended else wanted(service, announced, limit)
    total = None if open_ended else expected - done
    seen: set[str] = set()
    stalls = 0
    while True:
        fresh = [paper for key, paper in batch.papers.items() if key not in seen]
        fresh = fresh if limit is None else fresh[: limit - done]
        seen.update(batch.papers)
        records = [as_record(paper, service, position) for position, paper in enumerate(fresh, done + 1)]
        done += len(fresh)
        # One page of repeats is normal when a listing grows while it is read. After two in a row, give up.
        stalls = 0 if fresh else stalls + 1
        if batch.cursor is None or done == limit or stalls == 2 or done >= announced == batch.announced:
            break
        yield Page(records, total, {"cursor": batch.cursor, "done": done, "announced": announced})
        try:
            batch = ask(batch.cursor, size if limit is None else min(size, limit - done))
        except FetchFailed as error:
            raise cut_short(error, done, expected) from None
    yield Page(records, total, {"complete": done >= announced})
    if done < expected:
        raise shortfall(service, done, expected)
