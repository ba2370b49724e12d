"""OpenAlex: a search over every field of research, any paper by its id, and who cites whom.

It charges a daily allowance: nothing for one work, 1 credit for a page of a filter, and 10 for a page of a search.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any
from urllib.parse import quote

from explorer.errors import FetchFailed, InvalidArgument
from explorer.formats.json.openalex import work_to_paper
from explorer.identity.identifiers import Identifier
from explorer.notices import notice
from explorer.paper import Paper
from explorer.sources.client import Client, ComeBackLater, Hiccup, Parameters, Refused, Service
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
PAGE_SIZE = 100  # and the most values in one filter
NUMBERED_PAGES = 100  # only a cursor goes further
LISTED_AUTHORS = 100  # a list cuts each work's authors here, and does not say so
LONGEST_SEARCH = 1_500  # characters
LONGEST_FILTER = 3_000  # bytes; a whole address may have about 4,000

# What a paper is made from. A whole work is several times as large.
_FIELDS = (
    "id,doi,ids,title,abstract_inverted_index,authorships,publication_year,publication_date,primary_location,"
    "locations,keywords,biblio,type,language,is_retracted,cited_by_count,referenced_works"
)
# Lists leave out the works of OpenAlex's "expansion pack", mostly from repositories, unless they are asked for.
_ALL_WORKS = {"include_xpac": "true"}
_FILTERS = {"doi": "doi", "pmid": "pmid", "openalex": "ids.openalex"}
# OpenAlex's field names are lower case and mostly have a dot or an underscore, which "BERT:pre" does not.
_IS_FILTER = re.compile(r"([a-z]+[._][a-z_.]+|doi|type|cites|language):\S")


def pages(order: Order) -> Iterator[Page]:
    """Best match first. Checkpoints hold `since` and the state of `walk`."""
    since = order.since.isoformat() if order.since else None
    is_filter = _IS_FILTER.match(order.query)
    filters = [order.query] * bool(is_filter) + [f"from_publication_date:{since}"] * bool(since)
    query = ({} if is_filter else {"search": _to_search(order.query)}) | (
        {"filter": ",".join(filters)} if filters else {}
    )
    place = order.checkpoint if order.checkpoint.get("since") == since else {}
    listed = _listing(query, order.limit, place)
    return (replace(page, checkpoint={"since": since, **page.checkpoint}) for page in listed)


def linked(work: Paper, *, citing: bool, limit: int | None, place: Mapping[str, Any]) -> Iterator[Page]:
    """The works that cite one of OpenAlex's works, or else those that it cites. A limit takes the most cited."""
    query = {"filter": f"{'cites' if citing else 'cited_by'}:{work.id}", **_ALL_WORKS}
    return _listing(query | ({"sort": "cited_by_count:desc"} if limit else {}), limit, place)


def look_up(identifiers: Sequence[Identifier]) -> Iterator[Paper | None]:
    """For each id, its paper, or None if OpenAlex has none. It asks for one at a time, which is free."""
    with Client(OPENALEX) as client:
        yield from (_one(client, identifier) for identifier in identifiers)


def find(client: Client, identifiers: Sequence[Identifier]) -> Iterator[tuple[Identifier, Paper | None]]:
    """Each id with its paper, in any order. It is many times faster than `look_up`, for about a credit in 80 ids."""
    found: dict[Identifier, Paper] = {}
    filtered: set[str] = set()
    # Whatever the filters do not bring is asked for singly below, which works even when the allowance is spent.
    with suppress(Refused, ComeBackLater):
        for name, values in _filters(identifiers):
            query: Parameters = {"filter": f"{name}:{'|'.join(values)}", "per_page": PAGE_SIZE, "select": _FIELDS}
            for paper in client.get("", {**query, **_ALL_WORKS}, partial(_read_list, first=True)).papers.values():
                for identifier in _ids_of(paper):
                    # Where OpenAlex holds a paper twice, often only one copy has the references.
                    found[identifier] = max(found.get(identifier, paper), paper, key=lambda one: len(one.references))
            filtered.update(values)
    yield from ((identifier, found[identifier]) for identifier in identifiers if identifier in found)
    for identifier in (each for each in identifiers if each not in found):
        # A filter misses a work that was merged into another. For arXiv, far likelier, OpenAlex just lacks the paper.
        is_lacking = identifier.kind == "arxiv" and _known_as(identifier)[1] in filtered
        yield identifier, None if is_lacking else _one(client, identifier)


def _to_search(text: str) -> str:
    """OpenAlex takes ? and * for wildcards, and refuses them in a search."""
    search = " ".join(re.sub(r"[?*]", " ", text).split())
    if not search:
        raise InvalidArgument("Give OpenAlex some words to search for.")
    if len(search) > LONGEST_SEARCH and not _has_key():
        raise InvalidArgument(f"OpenAlex takes {LONGEST_SEARCH:,} characters at most, not {len(search):,}. Shorten it.")
    if re.search(r"\w\*", text):
        notice("wildcards_ignored", "OpenAlex's search has no wildcards, so * is left out. It finds plurals anyway.")
    return search


def _listing(query: Mapping[str, str], limit: int | None, place: Mapping[str, Any]) -> Iterator[Page]:
    """A place in the listing is OpenAlex's cursor, which is text, or a page's number."""
    with Client(OPENALEX) as client:

        def by_cursor(cursor: str | None, size: int) -> Batch:
            read = partial(_read_list, first=cursor is None)
            return client.get("", {**query, "select": _FIELDS, "per_page": size, "cursor": cursor or "*"}, read)

        def by_number(number: int) -> Batch:
            if number > NUMBERED_PAGES:
                raise FetchFailed(f"OpenAlex gives no more without a key.\nGet one, and set {OPENALEX.key_variable}.")
            read = partial(_read_list, first=number == 1)
            batch = client.get("", {**query, "select": _FIELDS, "per_page": PAGE_SIZE, "page": number}, read)
            return replace(batch, cursor=number + 1 if batch.papers else None)

        def ask(cursor: str | int | None, size: int) -> Batch:
            if isinstance(cursor, int):
                return by_number(cursor)
            try:
                return by_cursor(cursor, size)
            except Refused as refusal:
                if refusal.status != 401 or cursor is None or _has_key():
                    raise
                # Cursors need a key, but numbered pages do not. Their order may differ, so they start from the top.
                return by_number(1)

        def can_resume() -> bool:
            cursor = place["cursor"]
            if isinstance(cursor, int) and _has_key():
                return False  # start again with cursors, which reach the end of any listing
            try:
                first = by_number(1) if isinstance(cursor, int) else by_cursor(cursor, 1)
            except Refused:  # the cursor has expired
                return False
            return bool(first.announced == place["announced"])

        start = place if "cursor" in place and can_resume() else None
        yield from walk(
            OPENALEX.name, lambda *page: _with_all_authors(client, ask(*page)), size=PAGE_SIZE, limit=limit, place=start
        )


def _with_all_authors(client: Client, batch: Batch) -> Batch:
    """A single look-up has them all, and is free."""
    # A few of the listed names may have been dropped as empty or repeated.
    cut = {key: paper for key, paper in batch.papers.items() if len(paper.authors) >= 0.9 * LISTED_AUTHORS}
    whole = {key: _one(client, Identifier("openalex", paper.id)) or paper for key, paper in cut.items()}
    return replace(batch, papers=batch.papers | whole)


def _has_key() -> bool:
    return bool(os.environ.get(OPENALEX.key_variable, "").strip())


def _one(client: Client, identifier: Identifier) -> Paper | None:
    # /works/doi:… is free, whereas /works/https://doi.org/… is charged as a list.
    kind, value = _known_as(identifier)
    try:
        paper = client.get(f"/{'' if kind == 'openalex' else f'{kind}:'}{quote(value)}", {}, _read_work)
    except Refused as refusal:
        if refusal.status != 404:
            raise
        return None
    if identifier in _ids_of(paper):
        return paper
    # A work that was merged into another answers with the other's ids.
    return replace(paper, aliases=(*paper.aliases, value if kind in ("doi", "openalex") else str(identifier)))


def _known_as(identifier: Identifier) -> tuple[str, str]:
    """OpenAlex knows an arXiv paper by its DOI."""
    if identifier.kind == "arxiv":
        return "doi", f"10.48550/arxiv.{identifier.value}"
    return identifier.kind, identifier.value


def _ids_of(work: Paper) -> list[Identifier]:
    return [
        Identifier("openalex", work.id),
        Identifier("doi", work.doi),
        Identifier("arxiv", work.arxiv_id),
        Identifier("pmid", work.pmid),
    ]


def _filters(identifiers: Sequence[Identifier]) -> Iterator[tuple[str, list[str]]]:
    """The name and values of filters that together match these ids, except DOIs that hold a filter's own signs."""
    known = [(kind, value) for kind, value in map(_known_as, identifiers) if not re.search("[,|+]", value)]
    for kind, name in _FILTERS.items():
        waiting = list(dict.fromkeys(value for its_kind, value in known if its_kind == kind))
        while len(waiting) > 1:  # one work alone is free
            count = min(len(waiting), PAGE_SIZE)
            while count > 1 and len(quote("|".join(waiting[:count]), safe="")) > LONGEST_FILTER:
                count -= 1
            yield name, waiting[:count]
            del waiting[:count]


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
    return Batch(papers, announced, str(cursor) if papers and cursor else None)
