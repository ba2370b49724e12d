"""Asking outside services for papers, by a query or by id. A service's module and the HTTP client load when used."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import UTC, date, datetime, timedelta
from importlib import import_module
from typing import Any

from explorer.errors import FetchFailed, InvalidArgument
from explorer.identity.identifiers import Identifier
from explorer.paper import Paper, Record, Skipped
from explorer.sources.page import Order, Page, as_record

__all__ = ["SOURCES", "Page", "fetch_pages", "look_up"]

_MODULES = {
    "icml": "conference",
    "iclr": "conference",
    "neurips": "conference",
    "pmlr": "pmlr",
    "arxiv": "arxiv",
    "pubmed": "pubmed",
    "openalex": "openalex",
}
SOURCES = ("zotero", *_MODULES, "references", "around")

# For each kind of id: the module that looks it up, and the service's name.
_RESOLVERS = {
    "arxiv": ("arxiv", "arXiv"),
    "pmid": ("pubmed", "PubMed"),
    "doi": ("openalex", "OpenAlex"),
    "openalex": ("openalex", "OpenAlex"),
    "s2": ("semantic_scholar", "Semantic Scholar"),
}


def fetch_pages(
    source: str,
    query: str,
    *,
    since: date | None = None,
    limit: int | None = None,
    checkpoint: Mapping[str, Any] | None = None,
) -> Iterator[Page]:
    """Page through what `source` lists for `query`, given the last checkpoint stored for the two.

    Bad arguments raise InvalidArgument before any request. A failure, or a listing shorter than the service
    announced, raises FetchFailed after everything that did arrive has been yielded.
    """
    source, query = source.strip().lower(), " ".join(query.split())
    if source not in _MODULES:
        raise InvalidArgument(f"There is no source {source[:40]!r}. Choose from: {', '.join(SOURCES)}.")
    if not query:
        raise InvalidArgument("Say what to fetch, as in: fetch icml 2025, fetch pmlr 267 or fetch arxiv cs.LG")
    if limit is not None and limit < 1:
        raise InvalidArgument(f"The limit must be at least 1, not {limit}.")
    if since is not None:
        since = date(since.year, since.month, since.day)  # a datetime is a date too
        if _MODULES[source] in ("conference", "pmlr"):
            raise InvalidArgument(f"A start date is for arxiv, pubmed and openalex; {source} has one undated list.")
        if since > datetime.now(UTC).date() + timedelta(days=1):
            raise InvalidArgument(f"The start date, {since}, is in the future.")
    order = Order(source, query, since, limit, checkpoint or {})
    pages: Iterator[Page] = import_module(f"explorer.sources.{_MODULES[source]}").pages(order)
    return pages


def look_up(identifiers: Sequence[Identifier]) -> Iterator[Record | Skipped]:
    """Yield one result for each id, in order. An unknown id is Skipped.

    A service that fails does not stop the others. Its remaining ids get no result, and FetchFailed is raised last.
    """
    answers: dict[str, Iterator[Paper | None]] = {}
    found: dict[Identifier, Paper | None] = {}
    failures: dict[str, FetchFailed] = {}
    unanswered = 0
    for position, identifier in enumerate(identifiers, 1):
        source = str(identifier)
        if identifier.kind not in _RESOLVERS:
            yield Skipped(source, position, "OpenReview needs a login; fetch the conference, or add its exported JSON")
            continue
        module, service = _RESOLVERS[identifier.kind]
        if module not in answers:
            own = dict.fromkeys(each for each in identifiers if _RESOLVERS.get(each.kind) == (module, service))
            answers[module] = import_module(f"explorer.sources.{module}").look_up(list(own))
        if identifier not in found and service not in failures:
            try:
                found[identifier] = next(answers[module])
            except FetchFailed as error:
                failures[service] = error
        if identifier not in found:
            unanswered += 1
        elif paper := found[identifier]:
            yield as_record(paper, source, position)
        else:
            yield Skipped(source, position, f"{service} has no paper with this id")
    if failures:
        count = f"{unanswered:,} of the {len(identifiers):,} ids could not be looked up: " if found else ""
        raise FetchFailed(count + "\n".join(map(str, failures.values())))
