"""The ICML, ICLR and NeurIPS sites, which publish their programme as one JSON file with a row for each event."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import urljoin

from explorer.errors import FetchFailed, InvalidArgument
from explorer.formats.records.fields import tidy
from explorer.identity.identifiers import parse_identifier
from explorer.notices import notice
from explorer.paper import Paper
from explorer.sources.client import Client, Refused, Service
from explorer.sources.page import Order, Page, as_record, shortfall, wanted
from explorer.text.markup import fold

_VENUES = {"icml": "ICML", "iclr": "ICLR", "neurips": "NeurIPS"}
_MADE_UP_FORUM = re.compile(r"\d{4}-[A-Za-z]+-.{8,}")  # some orals link to one, such as 2025-Oral--4871-29ca3cc8
Row = dict[str, Any]


def pages(order: Order) -> Iterator[Page]:
    """The whole programme as one page, each paper once."""
    if not re.fullmatch(r"(19|20)[0-9]{2}", order.query):
        raise InvalidArgument(f"Give the conference's year, as in: fetch {order.source} 2025")
    return _pages(order)


def _pages(order: Order) -> Iterator[Page]:
    venue, site = _VENUES[order.source], f"https://{order.source}.cc"
    name, stem = f"{venue} {order.query}", f"/{order.source}-{order.query}"
    service = Service(f"{order.source}.cc", "PAPER_EXPLORER_CONFERENCE_URL", site, "/static/virtual/data", interval=1)
    unlisted = FetchFailed(f"{service.name} has no list of papers for {name}.\nCheck the year; it may not be out yet.")
    failure = None
    with Client(service) as client:
        try:
            rows, announced = client.get(f"{stem}-orals-posters.json", {}, _read_rows)
        except Refused as refusal:
            raise (unlisted if refusal.status == 404 else refusal) from None
        if not rows:
            raise shortfall(service.name, 0, announced) if announced else unlisted
        abstracts: Row = {}
        if 2 * sum(not row.get("abstract") for row in rows) >= len(rows):
            try:
                abstracts = client.get(f"{stem}-abstracts.json", {}, lambda body: {**json.loads(body)})
            except FetchFailed as error:
                failure = error

    # A poster's row has more fields than its oral's, so it goes first and the oral's row only fills gaps.
    in_order = sorted(rows, key=lambda row: row.get("eventtype") != "Poster")
    papers = _each_once(
        [(_to_paper(row, abstracts, site, venue, int(order.query)), _submission(row)) for row in in_order]
    )
    papers = papers[: wanted(name, len(papers), order.limit)]
    yield Page([as_record(paper, name, position) for position, paper in enumerate(papers, 1)], len(papers), {})

    if len(rows) < announced and len(papers) != order.limit:
        raise shortfall(service.name, len(rows), announced)
    if isinstance(failure, Refused) and failure.status == 404:
        text = f"{service.name} has not published most abstracts of {name}. Fetch it again later for them."
        notice("abstracts_not_out", text, conference=name)
    elif failure:
        raise FetchFailed(f"The titles are kept, but their abstracts did not arrive: {failure}")


def _read_rows(body: bytes) -> tuple[list[Row], int]:
    feed = json.loads(body)
    rows = [{**row} if row else {} for row in feed["results"]]
    return rows, int(feed.get("count") or len(rows))


def _to_paper(row: Row, abstracts: Row, site: str, venue: str, year: int) -> Paper:
    apart = abstracts.get(str(row.get("id")))
    link = _text(row.get("paper_url"))
    forum = parse_identifier(link)
    if forum and forum.kind == "openreview" and _MADE_UP_FORUM.fullmatch(forum.value):
        link, forum = "", None
    page = _text(row.get("virtualsite_url"))
    paper = Paper(
        title=_text(row.get("name")),
        abstract=_text(row.get("abstract")) or _text(apart, "abstract"),
        authors=tuple(name for author in _items(row.get("authors")) if (name := _text(author, "fullname"))),
        year=year,
        venue=venue,
        url=link or (urljoin(site, page) if page else ""),
        openreview_id=forum.value if forum and forum.kind == "openreview" else "",
        keywords=tuple(word for each in _items(row.get("keywords")) if (word := _text(each))),
        extra={column: row[column] for column in ("topic", "decision") if _text(row.get(column))},
    )
    return tidy(paper)


def _text(value: object, key: str = "") -> str:
    """The sites' format is unspecified: text may be null, or wrapped in an object under `key`."""
    value = value.get(key) if isinstance(value, dict) else value
    return value if isinstance(value, str) else ""


def _items(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _submission(row: Row) -> int:
    """The paper's number within its track, or 0. An oral's row has its poster's number, negated."""
    number = str(row.get("sourceid"))
    return int(number) if re.fullmatch(r"-?[0-9]{1,12}", number) else 0


def _each_once(events: list[tuple[Paper, int]]) -> list[Paper]:
    """Join the events of one paper: they share a forum, a title or a submission number."""
    papers: list[Paper] = []
    places: dict[str, list[int]] = defaultdict(list)
    for event, number in events:
        names = [name for name in (event.openreview_id, fold(event.title)) if name]
        candidates = (place for name in (*names, f"#{-number}") for place in places[name])
        place = next((place for place in candidates if _is_same(papers[place], event)), None)
        if place is None:
            place = len(papers)
            papers.append(event)
        else:
            known = papers[place]
            papers[place] = replace(known, **{key: value for key, value in vars(event).items() if not vars(known)[key]})
        for name in [*names, f"#{number}"] if number else names:
            places[name].append(place)
    return papers


def _is_same(one: Paper, other: Paper) -> bool:
    """A shared title or number needs a shared author too: two teams can choose one title, and tracks reuse numbers."""
    if one.openreview_id and one.openreview_id == other.openreview_id:
        return True
    return not (one.authors and other.authors) or bool(set(one.authors) & set(other.authors))
