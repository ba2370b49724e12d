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

    Each checkpoint but the last is a `place` to resume from, which the caller passes only if the listing has not
    shifted since. The last is `{"complete": bool}`, true if nothing was left out. `open_ended` is for a caller that
    means to stop early, to whom the service's count is no forecast.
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
        # A listing that grows while it is read can repeat a page; one that repeats two is going in circles.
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
