"""arXiv, through its query API.

The first run lists a query newest submission first. Once that is complete, a run with no date lists it by latest
revision and stops where the last run began, which finds new papers and new versions of old ones alike.
"""

import re
from collections.abc import Generator, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import partial
from typing import Any

from explorer.formats.records.fields import tidy
from explorer.formats.xml.xml_reader import parse_xml
from explorer.identity.identifiers import Identifier
from explorer.notices import notice
from explorer.paper import Paper
from explorer.sources.arxiv_query import grouped, to_search
from explorer.sources.client import Client, Hiccup, Refused, Service
from explorer.sources.listing import Batch, walk
from explorer.sources.page import Order, Page, in_batches

ARXIV = Service(
    "arXiv",
    "PAPER_EXPLORER_ARXIV_URL",
    "https://export.arxiv.org",
    "/api/query",
    interval=3,
    throttling=(429, 406),
    throttled_pause=5,
)
PAGE_SIZE = 500
IDS_A_REQUEST = 100
DEPTH = 9_000  # arXiv documents 30,000 results a query, but its users report errors from 10,000 on
OVERLAP = timedelta(days=7)  # a paper is dated when submitted, and listed only after moderation


@dataclass(frozen=True)
class _Feed:
    papers: dict[str, Paper]
    submitted: list[str]
    revised: list[str]
    announced: int


@dataclass(frozen=True)
class _Listing:
    client: Client
    search: str
    since: str | None

    def feed(self, start: int, size: int, *, by: str, until: str | None = None, probe: bool = False) -> _Feed:
        search = self.search
        if self.since or until:
            first = _minute(f"{self.since or '1991-01-01'}T00:00")
            last = until or f"{datetime.now(UTC) + timedelta(days=1):%Y%m%d}2359"
            search = f"{grouped(search)} AND submittedDate:[{first} TO {last}]"
        query = {"search_query": search, "sortBy": by, "sortOrder": "descending"}
        may_be_empty = start == 0 and until is None and by == "submittedDate"  # any other page follows known papers
        read = _read_feed if probe else partial(_read_page, may_be_empty=may_be_empty)
        request = partial(self.client.get, "", {**query, "start": start, "max_results": size}, read)
        feed = request()
        # arXiv at times finds nothing for a good query, so an empty answer is believed only the second time.
        return feed if feed.papers or probe else request()


def pages(order: Order) -> Iterator[Page]:
    """Checkpoints hold `since`; `newest`, the latest revision when the listing began; and the state of `walk`."""
    return _pages(to_search(order.query), order)


def look_up(identifiers: Sequence[Identifier]) -> Iterator[Paper | None]:
    """For each id, the latest version of its paper, or None if arXiv has none."""
    with Client(ARXIV) as client:
        for ids in in_batches([each.value for each in identifiers], IDS_A_REQUEST):
            yield from map(_by_id(client, ids).get, ids)


def _by_id(client: Client, ids: Sequence[str]) -> dict[str, Paper]:
    try:
        return client.get("", {"id_list": ",".join(ids), "max_results": len(ids)}, _read_feed).papers
    except Refused as refusal:
        if refusal.status != 400:
            raise
        # One id that arXiv finds malformed fails the whole batch.
        half = len(ids) // 2
        return _by_id(client, ids[:half]) | _by_id(client, ids[half:]) if half else {}


def _pages(search: str, order: Order) -> Iterator[Page]:
    since = order.since.isoformat() if order.since else order.checkpoint.get("since")
    earlier = order.checkpoint if since == order.checkpoint.get("since") else {}
    with Client(ARXIV) as client:
        listing = _Listing(client, search, since)
        can_continue = order.since is None and earlier.get("complete") and earlier["newest"]
        if can_continue and (yield from _changes(listing, earlier, order.limit)):
            return
        yield from _everything(listing, earlier, order.limit)


def _everything(listing: _Listing, earlier: Mapping[str, Any], limit: int | None) -> Iterator[Page]:
    place = earlier if "cursor" in earlier and _has_not_shifted(listing, earlier["cursor"]) else None
    newest = place["newest"] if place else ""

    def ask(cursor: Mapping[str, Any] | None, size: int) -> Batch:
        nonlocal newest
        start, until = (cursor["start"], cursor["until"]) if cursor else (0, None)
        if cursor and start >= DEPTH:
            # arXiv may read a minute as its first second, so the next window takes in one minute more.
            start, until = 0, f"{datetime.strptime(cursor['oldest'], '%Y%m%d%H%M') + timedelta(minutes=1):%Y%m%d%H%M}"
        feed = listing.feed(start, size, by="submittedDate", until=until)
        newest = newest if cursor else max(feed.revised, default="")
        end = start + len(feed.revised)
        if end >= feed.announced:
            return Batch(feed.papers, feed.announced, None)
        behind = {"last": list(feed.papers)[-1], "oldest": _minute(min(feed.submitted)), "announced": feed.announced}
        return Batch(feed.papers, feed.announced, {"start": end, "until": until, **behind})

    for page in walk(ARXIV.name, ask, size=PAGE_SIZE, limit=limit, place=place):
        yield replace(page, checkpoint={"since": listing.since, "newest": newest, **page.checkpoint})
    if not newest:
        notice("arxiv_found_nothing", "arXiv has spells in which it finds nothing. If in doubt, retry in ten minutes.")


def _has_not_shifted(listing: _Listing, cursor: Mapping[str, Any]) -> bool:
    feed = listing.feed(cursor["start"] - 1, 1, by="submittedDate", until=cursor["until"], probe=True)
    return feed.announced == cursor["announced"] and list(feed.papers)[:1] == [cursor["last"]]


def _changes(listing: _Listing, earlier: Mapping[str, Any], limit: int | None) -> Generator[Page, None, bool]:
    """Yield what is new or revised since a complete run. Returns false if that is too much to page through."""
    horizon = (datetime.fromisoformat(earlier["newest"]) - OVERLAP).isoformat()
    revised: list[str] = []

    def ask(start: int | None, size: int) -> Batch:
        feed = listing.feed(start or 0, size, by="lastUpdatedDate")
        revised.extend(feed.revised)
        return Batch(feed.papers, feed.announced, len(revised) if len(revised) < feed.announced else None)

    for page in walk(ARXIV.name, ask, size=PAGE_SIZE, limit=limit, open_ended=True):
        # arXiv has at times ignored sortBy, so an old date ends the walk only in a listing that is really in order.
        in_order = revised == sorted(revised, reverse=True)
        if page.checkpoint.get("complete") or (in_order and revised and revised[-1] < horizon <= revised[0]):
            yield replace(page, checkpoint={**earlier, "newest": max([earlier["newest"], *revised])})
            return True
        yield replace(page, checkpoint=dict(earlier))
        if len(revised) >= DEPTH:
            return False
    text = f"Stopped at the limit of {limit} papers. Fetch again with no limit for all that is new on arXiv."
    notice("catch_up_limited", text, limit=limit)
    return True


def _read_page(body: bytes, *, may_be_empty: bool) -> _Feed:
    feed = _read_feed(body)
    if not feed.papers and (feed.announced or not may_be_empty):
        raise Hiccup("sent an empty page before the end of its listing")
    return feed


def _read_feed(body: bytes) -> _Feed:
    root = parse_xml(body)
    feed = _Feed({}, [], [], int(root.findtext("{*}totalResults", "")))
    for entry in root.iterfind("{*}entry"):
        link, summary = entry.findtext("{*}id", "").strip(), entry.findtext("{*}summary", "")
        if "/api/errors" in link:
            raise Refused(f"arXiv refused the request: {summary.strip()[:200]!r}.\nCheck the query.", 400)
        arxiv_id = re.sub(r"v\d+$", "", link.split("/abs/")[1])
        submitted = _moment(entry.findtext("{*}published", ""))
        feed.submitted.append(submitted)
        feed.revised.append(_moment(entry.findtext("{*}updated", "")) or submitted)
        paper = Paper(
            title=entry.findtext("{*}title", ""),
            abstract=summary,
            authors=tuple(name.text for name in entry.iterfind("{*}author/{*}name") if name.text),
            year=int(submitted[:4]) if submitted else None,
            date=submitted[:10],
            venue="arXiv",
            url=f"https://arxiv.org/abs/{arxiv_id}",
            doi=next(iter(entry.findtext("{*}doi", "").split()), ""),  # an erratum's DOI may follow
            arxiv_id=arxiv_id,
            keywords=tuple(term for category in entry.iterfind("{*}category") if (term := category.get("term"))),
        )
        feed.papers[arxiv_id] = tidy(paper)
    return feed


def _moment(text: str) -> str:
    """A timestamp in ISO form without its zone, so that two compare as text; empty if there is none."""
    return datetime.fromisoformat(text.strip()).replace(tzinfo=None).isoformat() if text.strip() else ""


def _minute(moment: str) -> str:
    return re.sub(r"\D", "", moment)[:12]
