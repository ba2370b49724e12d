"""Semantic Scholar, which has the reference lists of many arXiv and conference papers that OpenAlex has not."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from explorer.formats.json.semantic_scholar import paper_to_row
from explorer.formats.records.fields import to_paper
from explorer.identity.comparing import describes
from explorer.identity.identifiers import Identifier
from explorer.identity.titles import same_title
from explorer.notices import notice
from explorer.paper import Paper
from explorer.sources.client import Client, Refused, Service
from explorer.sources.page import Page, as_record, in_batches, wanted

SEMANTIC_SCHOLAR = Service(
    "Semantic Scholar",
    "PAPER_EXPLORER_SEMANTIC_SCHOLAR_URL",
    "https://api.semanticscholar.org",
    "/graph/v1",
    interval=1,
    key_variable="SEMANTIC_SCHOLAR_API_KEY",
    key_header="x-api-key",
    throttled_pause=3,
    shared_allowance="you get a request a second of your own. Keys are free, but granted by hand",
)
PAGE_SIZE = 100  # it takes 500 ids, but silently leaves out the references after a reply's first 9,999
TITLES_A_REQUEST = 20
LONGEST_LIST = 1_000  # references in one request
DEPTH = 9_999  # it lists no further

_IDENTITY = "externalIds,title,authors,year,venue,citationCount"
_PAPER = f"{_IDENTITY},abstract,publicationDate,url"
_PAPER_AND_COUNT = f"{_PAPER},referenceCount"
_PAPER_AND_LIST = f"{_PAPER_AND_COUNT},references.externalIds"
_PREFIXES = {"doi": "DOI:", "arxiv": "ARXIV:", "pmid": "PMID:", "s2": "CorpusId:"}

Reply = dict[str, Any]


def look_up(identifiers: Sequence[Identifier]) -> Iterator[Paper | None]:
    """For each id, its paper, or None if Semantic Scholar has none."""
    with Client(SEMANTIC_SCHOLAR) as client:
        yield from (paper for _, paper in find(client, identifiers))


def find(client: Client, identifiers: Sequence[Identifier]) -> Iterator[tuple[Identifier, Paper | None]]:
    """Each id in order, with its paper and that paper's references."""
    for batch in in_batches(identifiers, PAGE_SIZE):
        for identifier, reply in zip(batch, _batch(client, [_known_as(each) for each in batch]), strict=True):
            yield identifier, _with_whole_list(client, reply) if reply else None


def find_by_titles(client: Client, papers: Sequence[Paper]) -> Iterator[tuple[int, Paper | None]]:
    """Each paper's place in `papers`, with Semantic Scholar's copy of it, in any order. Only titles are sent.

    Most are found many to a request, by their exact titles. The rest cost a request each.
    """
    ids: dict[int, Identifier] = {}
    for batch in in_batches(list(enumerate(papers)), TITLES_A_REQUEST):
        candidates = _with_any_title(client, [paper.title for _, paper in batch]) if len(batch) > 2 else []
        for place, paper in batch:
            same = [each for each in candidates if same_title(paper.title, each.title) and describes(each, paper)]
            if same:  # of several copies, the most cited is the one that other lists name
                ids[place] = Identifier("s2", max(same, key=lambda each: each.citation_count or 0).id)
    yield from ((place, work) for place, (_, work) in zip(ids, find(client, list(ids.values())), strict=True))
    yield from ((place, _best_match(client, paper)) for place, paper in enumerate(papers) if place not in ids)


def _with_any_title(client: Client, titles: Sequence[str]) -> list[Paper]:
    """The papers whose title or abstract has one of these as a phrase."""
    phrases = (re.sub(r'[\s"\\]+', " ", title) for title in titles)
    query = {"query": " | ".join(f'"{phrase}"' for phrase in phrases), "fields": _IDENTITY}
    try:
        replies = client.get("/paper/search/bulk", query, lambda body: _papers(json.loads(body).get("data") or []))
    except Refused:  # each title is then asked for by itself
        return []
    return [_to_paper(reply) for reply in replies if reply]


def _best_match(client: Client, paper: Paper) -> Paper | None:
    """The reply is a best guess, so it counts only if it is the same work."""
    try:
        query = {"query": paper.title, "fields": _PAPER_AND_LIST}
        replies = client.get("/paper/search/match", query, lambda body: _papers(json.loads(body)["data"]))
    except Refused as refusal:
        if refusal.status in (400, 414):  # this one title must not block the papers after it
            text = f"Semantic Scholar refuses to search for the title of {paper.id}, “{paper.label[:80]}”."
            notice("title_refused", text, id=paper.id)
        elif refusal.status != 404:
            raise
        return None
    matches = (reply for reply in replies if reply and describes(_to_paper(reply), paper))
    return next((_with_whole_list(client, reply) for reply in matches), None)


def linked(work: Paper, *, citing: bool, limit: int | None, place: Mapping[str, Any]) -> Iterator[Page]:
    """The works that cite one of Semantic Scholar's papers, or else those that it cites. Each comes with its own list.

    New citations are listed first, so resuming at an offset can repeat papers but does not miss any.
    """
    announced = (work.citation_count or 0) if citing else len(work.references)
    expected = min(wanted(SEMANTIC_SCHOLAR.name, announced, limit), DEPTH)
    most = min(limit or DEPTH, DEPTH)
    offset, done = place.get("offset", 0), place.get("done", 0)
    total = max(0, expected - done)
    with Client(SEMANTIC_SCHOLAR) as client:
        while offset is not None and offset < DEPTH and done < most:
            size = min(PAGE_SIZE, DEPTH - offset, most - done)
            listed, offset = _links(client, work.id, citing=citing, fields=_PAPER, offset=offset, size=size)
            listed = [reply for reply in listed if reply.get("paperId")][:size]  # the rest are unmatched references
            # A listing cannot hold its papers' own reference lists.
            fuller = _batch(client, [reply["paperId"] for reply in listed]) if listed else []
            papers = [
                _with_whole_list(client, full) if full else _to_paper(reply)
                for reply, full in zip(listed, fuller, strict=True)
            ]
            records = [as_record(paper, SEMANTIC_SCHOLAR.name, number) for number, paper in enumerate(papers, done + 1)]
            done += len(records)
            yield Page(records, total, {"offset": offset, "done": done})
    if done < min(announced, limit or announced):
        text = f"Semantic Scholar counts {announced:,} papers, but lists only {done:,} of them."
        notice("listing_incomplete", text, counted=announced, listed=done)


def _known_as(identifier: Identifier) -> str:
    is_own_hash = identifier.kind == "s2" and len(identifier.value) == 40
    return identifier.value if is_own_hash else _PREFIXES[identifier.kind] + identifier.value


def _batch(client: Client, ids: list[str], fields: str = _PAPER_AND_LIST) -> list[Reply | None]:
    def read(body: bytes) -> list[Reply | None]:
        if len(replies := _papers(json.loads(body))) != len(ids):
            raise ValueError("not one reply for each id")
        return replies

    try:
        return client.post_json("/paper/batch", {"fields": fields}, {"ids": ids}, read)
    except Refused as refusal:
        if "No valid paper ids" in str(refusal):  # which is how it says that it knows none of them
            return [None] * len(ids)
        if refusal.status not in (400, 413) or fields == _PAPER_AND_COUNT:
            raise
    # It refuses to send over 10 MB. Ask for half as many papers, or for one whose list then comes in pages.
    if half := len(ids) // 2:
        return _batch(client, ids[:half]) + _batch(client, ids[half:])
    return _batch(client, ids, _PAPER_AND_COUNT)


def _with_whole_list(client: Client, reply: Reply) -> Paper:
    """A reply can hold fewer references than it counts. The list is then asked for by itself."""
    references = reply.get("references") or []
    listed: list[Reply] = []
    offset = 0 if len(references) < (reply.get("referenceCount") or 0) else None
    while offset is not None and offset < DEPTH:
        size = min(LONGEST_LIST, DEPTH - offset)
        page, offset = _links(client, reply["paperId"], citing=False, fields="externalIds", offset=offset, size=size)
        listed += page
    return _to_paper(reply | {"references": max(references, listed, key=len)})


def _links(
    client: Client, paper_id: str, *, citing: bool, fields: str, offset: int, size: int
) -> tuple[list[Reply], int | None]:
    """One page of a paper's citations or references, and the offset of the next. An empty page need not be the last."""
    path, key = ("citations", "citingPaper") if citing else ("references", "citedPaper")

    def read(body: bytes) -> tuple[list[Reply], int | None]:
        page = json.loads(body)
        # The list is null where the publisher withholds it, and so are some of its rows' papers.
        replies = [{**entry[key]} for entry in page["data"] or [] if entry and entry[key]]
        following = page.get("next")
        return replies, following if following and following > offset else None

    return client.get(f"/paper/{paper_id}/{path}", {"fields": fields, "offset": offset, "limit": size}, read)


def _papers(value: Any) -> list[Reply | None]:
    """Raises ValueError, or another error that the client retries, for anything but a list of papers and nulls."""
    if not isinstance(value, list) or not all(each is None or each["paperId"].isalnum() for each in value):
        raise ValueError("not a list of papers")
    return value


def _to_paper(reply: Reply) -> Paper:
    # `extra` would only repeat, in the service's own form, what the paper's fields hold.
    return replace(to_paper(paper_to_row(reply)), extra={})
