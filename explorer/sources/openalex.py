"""OpenAlex: a search over every field of research, and any paper by its DOI."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from urllib.parse import quote

from explorer.formats.json.openalex import work_to_paper
from explorer.paper import Paper
from explorer.sources.client import Client, Hiccup, Refused, Service
from explorer.sources.listing import Batch, walk
from explorer.sources.page import Order, Page

OPENALEX = Service(
    "OpenAlex",
    "PAPER_EXPLORER_OPENALEX_URL",
    "https://api.openalex.org",
    "/works",
    interval=0.1,
    key_variable="OPENALEX_API_KEY",
)
PAGE_SIZE = 100


def pages(order: Order) -> Iterator[Page]:
    """Best match first. Checkpoints hold `since` and the state of `walk`."""
    since = order.since.isoformat() if order.since else None
    # OpenAlex's field names are lower case with a dot or an underscore, which "BERT:pre" is not.
    is_filter = re.match(r"([a-z]+[._][a-z_.]+|doi|type|cites|language):\S", order.query)
    filters = [order.query] * bool(is_filter) + [f"from_publication_date:{since}"] * bool(since)
    query = ({} if is_filter else {"search": order.query}) | ({"filter": ",".join(filters)} if filters else {})

    with Client(OPENALEX) as client:

        def ask(cursor: str | None, size: int) -> Batch:
            read = partial(_read_list, first=cursor is None)
            return client.get("", {**query, "per_page": size, "cursor": cursor or "*"}, read)

        def has_not_shifted() -> bool:
            try:
                return bool(ask(order.checkpoint["cursor"], 1).announced == order.checkpoint["announced"])
            except Refused:  # the cursor has expired
                return False

        resumes = "cursor" in order.checkpoint and order.checkpoint["since"] == since and has_not_shifted()
        place = order.checkpoint if resumes else None
        for page in walk(OPENALEX.name, ask, size=PAGE_SIZE, limit=order.limit, place=place):
            yield replace(page, checkpoint={"since": since, **page.checkpoint})


def look_up(dois: Sequence[str]) -> dict[str, Paper]:
    """The papers that OpenAlex knows. It asks for one at a time, which costs none of the daily allowance."""
    papers = {}
    with Client(OPENALEX) as client:
        for doi in dois:
            try:
                paper = client.get(f"/https://doi.org/{quote(doi)}", {}, _read_work)
            except Refused as refusal:
                if refusal.status != 404:
                    raise
            else:
                # A work that was merged into another answers under the other's DOI.
                papers[doi] = paper if paper.doi == doi else replace(paper, aliases=(*paper.aliases, doi))
    return papers


def _read_work(body: bytes) -> Paper:
    work = json.loads(body)
    if "id" not in work:
        raise ValueError("not a work")
    return work_to_paper(work)


def _read_list(body: bytes, *, first: bool) -> Batch:
    reply = json.loads(body)
    papers = {work["id"]: work_to_paper(work) for work in reply["results"]}
    announced, cursor = int(reply["meta"]["count"]), reply["meta"].get("next_cursor")
    if not papers and announced and (first or cursor):
        raise Hiccup("sent an empty page before the end of its listing")
    return Batch(papers, announced, cursor if papers else None)
