"""Fetching the works that some papers cite, and the works that cite them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from explorer.errors import FetchFailed, InvalidArgument, UnknownPaper
from explorer.identity.identifiers import parse_identifier
from explorer.ingest.adding import Batch, Target, add_batches
from explorer.ingest.embedding import Embedding
from explorer.ingest.fetching.references import ReferencesReport, completing, mention_failures, mention_mismatches
from explorer.ingest.lookup import find_key, require_papers
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped
from explorer.sources.citations import Answer, CitationServices, linked
from explorer.sources.page import as_record
from explorer.sources.published import Published, published
from explorer.storage.store import Store


@dataclass(frozen=True)
class _Listing:
    """The works that cite one work, or that it cites, at one service."""

    service: str
    work: Paper
    citing: bool

    @property
    def name(self) -> str:
        return f"{'citing' if self.citing else 'cited by'} {self.work.id}"

    @property
    def size(self) -> int:
        return (self.work.citation_count or 0) if self.citing else len(self.work.references)


def fetch_around(target: Target, names: Sequence[str], *, limit: int | None, how: Embedding) -> ReferencesReport:
    """A name is that of a paper in the index, or a public id, whose paper is then added too."""
    if not (names := list(dict.fromkeys(names))):
        raise InvalidArgument("Say which papers to fetch around, as in: fetch around arXiv:1706.03762")
    store = target.existing()
    centres = [_centre(store, name) for name in names]
    with CitationServices() as services:
        answers = services.ask(centres)
    if any(answer.unanswered and not answer.works for answer in answers):
        raise FetchFailed(services.trouble)
    asked_about = zip((centre.paper for centre in centres), answers, strict=True)
    mention_mismatches([(paper, answer) for paper, answer in asked_about if answer.other_works and not answer.works])
    if not any(answer.works for answer in answers):
        raise FetchFailed(f"Neither OpenAlex nor Semantic Scholar knows {', '.join(names)[:200]}. Check the id.")
    mention_failures(services)

    own = [
        record
        for position, (name, centre, answer) in enumerate(zip(names, centres, answers, strict=True), 1)
        for record in _own_records(name, centre.paper, answer, position)
    ]
    new = sum(not centre.paper.id and bool(answer.works) for centre, answer in zip(centres, answers, strict=True))
    listings = {each.name: each for pair in zip(names, answers, strict=True) for each in _listings(*pair)}
    shares = _shares(list(listings.values()), None if limit is None else limit - new)
    subject = f"around {' '.join(names)}"
    setting = f"fetch {subject}"
    earlier = store.db.setting(setting) if store else None
    asked, got = len(names), sum(bool(answer.references) for answer in answers)

    def batches() -> Iterator[Batch]:
        nonlocal asked, got
        state = earlier if earlier and earlier["limit"] == limit else {"limit": limit, "finished": [], "places": {}}
        waiting = [each for name, each in listings.items() if shares[name] and name not in state["finished"]]
        done = sum(place.get("done", 0) for place in state["places"].values())
        total = sum(shares[each.name] for each in waiting)
        yield own, {}
        for listing in waiting:
            most, place = None if limit is None else shares[listing.name], state["places"].get(listing.name, {})
            target.progress("Fetching", done, max(done + 1, total))
            for page in linked(listing.service, listing.work, citing=listing.citing, limit=most, place=place):
                yield page.records, {setting: state | {"places": {listing.name: page.checkpoint}}}
                papers = [record.paper for record in page.records if isinstance(record, Record)]
                asked, got = asked + len(papers), got + sum(bool(paper.references) for paper in papers)
                done += len(page.records)
                target.progress("Fetching", done, max(done, total))
            state = state | {"finished": [*state["finished"], listing.name], "places": {}}
            yield [], {setting: state}
        yield [], {setting: None}  # the next run lists everything afresh, and so finds new citations

    stored = add_batches(target, batches(), how, action="fetch", subject=subject)
    db = target.open().db
    return ReferencesReport(
        **vars(stored), asked=asked, got_references=got, papers=db.count(), with_references=db.count_with_references()
    )


def _centre(store: Store | None, name: str) -> Published:
    """For an id that is not in the index, the paper is empty."""
    identifier = parse_identifier(name, bare_pmid=len(name) > 5)  # a short number is likelier a rank or a year
    if identifier and identifier.kind != "openreview" and not (store and find_key(store.db, name) is not None):
        return Published(Paper(), {identifier.kind: identifier})
    if not store:
        raise UnknownPaper(name, remedy="Give a DOI, an arXiv id, a PMID or an OpenAlex id.")
    (paper,) = require_papers(store, [name]).values()
    if public := published(paper):
        return public
    remedy = "If it is, give its DOI, arXiv id or PMID."
    raise FetchFailed(f"{paper.id} is not known to be published, so nothing of it is sent.\n{remedy}")


def _own_records(name: str, paper: Paper, answer: Answer, position: int) -> Sequence[Record | Skipped]:
    if not answer.best:
        return [Skipped(name, position, "neither OpenAlex nor Semantic Scholar knows it")]
    if paper.id:
        return completing(paper, answer, position)
    work = answer.works[answer.best]
    others = [record for record in completing(work, answer, position) if record.source != answer.best]
    return [as_record(work, answer.best, position), *others]


def _listings(name: str, answer: Answer) -> list[_Listing]:
    """In each direction, the listing of the service that has more."""
    if not answer.works:
        return []
    if not answer.references:
        notice("no_reference_list", f"The services have no reference list for {name}.", id=name)
    return [
        max((_Listing(service, work, citing) for service, work in answer.works.items()), key=lambda each: each.size)
        for citing in (False, True)
    ]


def _shares(listings: Sequence[_Listing], limit: int | None) -> dict[str, int]:
    """How many papers to take from each listing: a limit is divided evenly, and what a short one leaves goes on."""
    left = sum(each.size for each in listings) if limit is None else max(0, limit)
    shares = {}
    for number, listing in enumerate(sorted(listings, key=lambda each: each.size)):
        shares[listing.name] = min(listing.size, left // (len(listings) - number))
        left -= shares[listing.name]
    return shares
