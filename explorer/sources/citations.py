"""Who cites whom, from the two services that know: Semantic Scholar and OpenAlex."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.errors import FetchFailed
from explorer.identity.identifiers import Identifier, parse_identifier
from explorer.paper import Paper, Record
from explorer.sources import openalex, semantic_scholar
from explorer.sources.client import Client, Service
from explorer.sources.openalex import OPENALEX
from explorer.sources.page import Page
from explorer.sources.published import Published, ids_of
from explorer.sources.semantic_scholar import SEMANTIC_SCHOLAR

# The ids that each service takes, best first.
_OPENALEX_KINDS = ("doi", "pmid", "openalex", "arxiv")
_SEMANTIC_SCHOLAR_KINDS = ("s2", "arxiv", "doi", "pmid")

Found = Iterator[tuple[int, Paper | None]]
"""Each paper's place among those asked about, and what the service has for it. They come in any order."""


@dataclass
class Answer:
    """What the services know of one paper."""

    works: dict[str, Paper] = field(default_factory=dict)
    """The paper as each service has it, by the service's name."""
    other_works: dict[str, Paper] = field(default_factory=dict)
    """What a service has under the paper's id, where the identity rules take that for another work."""
    unanswered: set[str] = field(default_factory=set)
    """The services that failed before they had answered."""

    @property
    def best(self) -> str | None:
        """The service with the longest reference list."""
        return max(self.works, key=lambda service: len(self.works[service].references), default=None)

    @property
    def references(self) -> tuple[str, ...]:
        return self.works[self.best].references if self.best else ()


class CitationServices(ExitStack):
    """Connections to both services. One that fails is not asked again, and the other carries on."""

    def __init__(self) -> None:
        super().__init__()
        self.failures: dict[str, FetchFailed] = {}
        self._clients: dict[Service, Client] = {}

    @property
    def trouble(self) -> str:
        """What went wrong, for the user."""
        return "\n".join(map(str, self.failures.values()))

    def ask(self, papers: Sequence[Published]) -> list[Answer]:
        """Both are asked where both apply, because each service's lists name a paper by that service's own id."""
        asked = [(paper, Answer()) for paper in papers]
        self._ask(SEMANTIC_SCHOLAR, [pair for pair in asked if pair[0].suits_semantic_scholar])
        # Semantic Scholar may have found an id for a paper that had only a title.
        asked = [(_with_ids_from(answer, paper), answer) for paper, answer in asked]
        self._ask(OPENALEX, [pair for pair in asked if pair[0].first(*_OPENALEX_KINDS)])
        return [answer for _, answer in asked]

    def _ask(self, service: Service, asked: Sequence[tuple[Published, Answer]]) -> None:
        for _, answer in asked:
            answer.unanswered.add(service.name)
        if not asked or service.name in self.failures:
            return
        find = _in_openalex if service is OPENALEX else _in_semantic_scholar
        try:
            if service not in self._clients:
                self._clients[service] = self.enter_context(Client(service))
            for place, work in find(self._clients[service], [paper for paper, _ in asked]):
                paper, answer = asked[place]
                answer.unanswered.remove(service.name)
                if work:
                    (answer.works if paper.is_described_by(work) else answer.other_works)[service.name] = work
        except FetchFailed as error:
            self.failures[service.name] = error


def linked(service: str, work: Paper, *, citing: bool, limit: int | None, place: Mapping[str, Any]) -> Iterator[Page]:
    """The papers that cite a service's work, or else those that it cites. `place` is a page's checkpoint, or empty."""
    module = openalex if service == OPENALEX.name else semantic_scholar
    name = own_id(service, work)
    for page in module.linked(work, citing=citing, limit=limit, place=place):
        records = [_citing(name, each) if citing and isinstance(each, Record) else each for each in page.records]
        yield replace(page, records=records)


def own_id(service: str, work: Paper) -> str:
    """The service's id for its work, spelled so that it cannot be taken for a user's own id."""
    if service == OPENALEX.name:
        return work.id if parse_identifier(work.id) else f"openalex:{work.id}"
    return f"s2:{work.id}"


def _citing(name: str, record: Record) -> Record:
    """A publisher may withhold a paper's reference list. That it cites the named work is known all the same."""
    return replace(record, paper=replace(record.paper, references=record.paper.references or (name,)))


def _with_ids_from(answer: Answer, paper: Published) -> Published:
    found = {kind: identifier for work in answer.works.values() for kind, identifier in ids_of(work).items()}
    known = replace(paper.paper, aliases=(*paper.paper.aliases, *map(str, found.values())))
    return replace(paper, paper=known, ids={**found, **paper.ids})


def _in_openalex(client: Client, papers: Sequence[Published]) -> Found:
    places = _places(papers, _OPENALEX_KINDS)
    for identifier, work in openalex.find(client, list(places)):
        yield from ((place, work) for place in places[identifier])


def _in_semantic_scholar(client: Client, papers: Sequence[Published]) -> Found:
    places = _places(papers, _SEMANTIC_SCHOLAR_KINDS)
    waiting = dict(enumerate(papers))
    for identifier, work in semantic_scholar.find(client, list(places)):
        for place in places[identifier]:
            if work and (not papers[place].by_title or papers[place].is_described_by(work)):
                del waiting[place]
                yield place, work
    yield from ((place, None) for place, paper in waiting.items() if not paper.by_title)
    titled = [place for place, paper in waiting.items() if paper.by_title]
    for number, work in semantic_scholar.find_by_titles(client, [papers[place].paper for place in titled]):
        yield titled[number], work


def _places(papers: Sequence[Published], kinds: Sequence[str]) -> dict[Identifier, list[int]]:
    """The best id of each paper that has one, with the places of the papers that have it."""
    places = defaultdict(list)
    for place, paper in enumerate(papers):
        if identifier := paper.first(*kinds):
            places[identifier].append(place)
    return places
