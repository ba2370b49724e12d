"""Fetching the reference lists of an index's papers."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from explorer.errors import FetchFailed
from explorer.identity.identifiers import identifiers_of
from explorer.ingest.adding import Batch, Target, add_batches
from explorer.ingest.embedding import Embedding
from explorer.ingest.lookup import require_papers
from explorer.ingest.report import AddReport
from explorer.notices import notice
from explorer.paper import Paper, Record
from explorer.sources.citations import Answer, CitationServices, own_id
from explorer.sources.page import in_batches
from explorer.sources.published import ids_of, published
from explorer.storage.locations import unknown_index
from explorer.storage.sql.database import Database

ASK_AGAIN_AFTER = timedelta(days=30)  # the services add a new paper's references late
# Papers between two commits. Titles are slower to look up than ids.
WITH_IDS, BY_TITLE = 80, 40
NAMED_IN_NOTICE = 10


@dataclass
class ReferencesReport(AddReport):
    """The records counted are the services' replies, of which a paper can get two."""

    asked: int = 0
    """Papers that the services were asked about."""
    got_references: int = 0
    """Those of them that got a reference list."""
    papers: int = 0
    """All the papers of the index."""
    with_references: int = 0
    """Those of them that have a reference list now."""


def fetch_references(
    target: Target, names: Sequence[str] | None, *, limit: int | None, how: Embedding
) -> ReferencesReport:
    """Ask about the named papers or, if `names` is None, about all that still need it."""
    if not (store := target.existing()):
        raise unknown_index(str(target.path))
    db = store.db
    with_ids, by_title = _choose(db, None if names is None else list(require_papers(store, names)))
    with_ids = with_ids[:limit]
    by_title = by_title[: None if limit is None else limit - len(with_ids)]
    total, asked, got, unanswered = len(with_ids) + len(by_title), 0, 0, 0
    mismatches: list[tuple[Paper, Answer]] = []

    def key_batches() -> Iterator[Sequence[int]]:
        """Titles have a bar of their own, since the pace of ids says nothing about the time that titles will take."""
        tasks = ("Fetching references", with_ids, WITH_IDS), ("Fetching references by title", by_title, BY_TITLE)
        for task, keys, size in tasks:
            for number, batch in enumerate(in_batches(keys, size)):
                target.progress(task, number * size, len(keys))
                yield batch
            target.progress(task, len(keys), len(keys))

    def batches(services: CitationServices) -> Iterator[Batch]:
        nonlocal asked, got, unanswered
        for keys in key_batches():
            papers = [public for paper in db.papers_by_key(keys).values() if (public := published(paper))]
            records: list[Record] = []
            in_vain: dict[str, object] = {}
            for public, answer in zip(papers, services.ask(papers), strict=True):
                asked += 1
                own = completing(public.paper, answer, asked)
                records += own
                if answer.other_works and not answer.works:
                    mismatches.append((public.paper, answer))
                got += any(record.paper.references for record in own)
                if not answer.references and answer.unanswered:
                    unanswered += 1
                elif not answer.references:
                    in_vain[_asked_setting(public.paper)] = date.today().isoformat()
            if records or in_vain:
                yield records, in_vain
        mention_mismatches(mismatches)
        if unanswered:
            so_far = f"{got:,} of {total:,} papers got a reference list, and {unanswered:,} are still to be asked about"
            raise FetchFailed(f"{so_far}: {services.trouble}")

    with CitationServices() as services:
        stored = add_batches(target, batches(services), how, action="fetch", subject="references")
        mention_failures(services)
    return ReferencesReport(
        **vars(stored), asked=asked, got_references=got, papers=db.count(), with_references=db.count_with_references()
    )


def completing(paper: Paper, answer: Answer, position: int) -> list[Record]:
    """A record from each service that knows the paper, with the ids by which that service's lists name it.

    Only one has a reference list, and none if the paper's file had one. Two lists would name most works twice.
    """
    has_own_list = bool(paper.references) and not _is_known_to_a_service(paper)
    in_fields = set(identifiers_of(paper))
    records = []
    for service, work in answer.works.items():
        ids = (
            own_id(service, work),
            *work.aliases,
            *(str(each) for each in identifiers_of(work) if each not in in_fields),
        )
        addition = Paper(
            id=paper.id,
            aliases=tuple(dict.fromkeys(ids)),
            references=work.references if service == answer.best and not has_own_list else (),
            citation_count=work.citation_count,
        )
        records.append(Record(addition, service, position, slot=_slot(service, paper)))
    # An empty record takes the place of an earlier reply that gave the paper another work's ids and list.
    for service, work in answer.other_works.items():
        if own_id(service, work) in paper.aliases:
            records.append(Record(Paper(id=paper.id), service, position, slot=_slot(service, paper)))
    return records


def mention_mismatches(mismatches: Sequence[tuple[Paper, Answer]]) -> None:
    """Name the papers under whose ids the services have only some other work."""
    if not mismatches:
        return
    lines = [f"The id of {_papers(len(mismatches))} leads to another work, so no reference list was taken:"]
    for paper, answer in mismatches[:NAMED_IN_NOTICE]:
        service, work = next(iter(answer.other_works.items()))
        lines.append(f"  {paper.id} is “{paper.label[:80]}”, but {service} has “{work.label[:80]}”")
    lines += [f"  and {len(mismatches) - NAMED_IN_NOTICE:,} more"] * (len(mismatches) > NAMED_IN_NOTICE)
    ids = [paper.id for paper, _ in mismatches]
    notice("other_work", "\n".join(lines), remedy="To correct a DOI, call edit(id, doi=...).", ids=ids)


def mention_failures(services: CitationServices) -> None:
    if services.failures:
        cause = services.trouble.splitlines()[0]
        notice("service_failed", f"Only one of the two services answered. {cause}", services=list(services.failures))


def _choose(db: Database, named: list[int] | None) -> tuple[list[int], list[int]]:
    """The keys of the papers to ask about: those with a public id, and those with only a title."""
    with_ids: list[int] = []
    by_title: list[int] = []
    private = resting = 0
    for key, paper in db.stream(db.keys()) if named is None else db.papers_by_key(named).items():
        if named is None and paper.references and _is_known_to_a_service(paper):
            continue
        if not (public := published(paper)):
            private += not paper.references
        elif named is None and _was_asked_lately(db, paper):
            resting += not paper.references
        else:
            (with_ids if public.ids else by_title).append(key)
    if private:
        text = f"Not known to be published, so nothing of them was sent: {_papers(private)}."
        notice("not_published", f"{text} A DOI, arXiv id, PMID or past conference would show it.", papers=private)
    if resting:
        text = f"Not asked about, since the services had no list within the last {ASK_AGAIN_AFTER.days} days"
        notice("asked_lately", f"{text}: {_papers(resting)}.", remedy="To ask now, pass their ids.", papers=resting)
    return with_ids, by_title


def _slot(service: str, paper: Paper) -> str:
    return f"references:{service}/{paper.id}"


def _is_known_to_a_service(paper: Paper) -> bool:
    """Until it is, other papers' lists cannot be matched to it, so it is asked about even if it has a list."""
    return bool(ids_of(paper).keys() & {"openalex", "s2"})


def _was_asked_lately(db: Database, paper: Paper) -> bool:
    day = db.setting(_asked_setting(paper))
    return bool(day) and date.today() - date.fromisoformat(day) < ASK_AGAIN_AFTER


def _asked_setting(paper: Paper) -> str:
    """Made from what is asked, so that a paper is asked about again once its title or an id is corrected."""
    question = repr((paper.title, paper.doi, paper.arxiv_id, paper.pmid))
    return f"asked for references {hashlib.blake2b(question.encode(), digest_size=8).hexdigest()}"


def _papers(count: int) -> str:
    return f"{count:,} paper{'' if count == 1 else 's'}"
