"""Choosing how to fetch, by the name of the source."""

from datetime import date

from explorer.errors import InvalidArgument
from explorer.ingest.adding import Target
from explorer.ingest.embedding import Embedding
from explorer.ingest.fetching.around import fetch_around
from explorer.ingest.fetching.listings import fetch_listing
from explorer.ingest.fetching.references import fetch_references
from explorer.ingest.fetching.zotero import fetch_zotero
from explorer.ingest.report import AddReport


def fetch(
    target: Target, source: str, query: list[str] | None, *, since: date | None, limit: int | None, how: Embedding
) -> AddReport:
    if limit is not None and limit < 1:
        raise InvalidArgument(f"The limit must be at least 1, not {limit}.")
    if since and source in ("zotero", "references", "around"):
        raise InvalidArgument(f"A start date is for arxiv, pubmed and openalex, not for {source}.")
    if source == "zotero":
        return fetch_zotero(target, " ".join(query or ()).strip(), limit=limit, how=how)
    if source == "references":
        return fetch_references(target, query, limit=limit, how=how)
    if source == "around":
        return fetch_around(target, query or [], limit=limit, how=how)
    return fetch_listing(target, source, " ".join(query or ()), since=since, limit=limit, how=how)
