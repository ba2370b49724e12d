"""Replies as compact JSON. An assistant pays for every character, and its client cuts a long reply short."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from explorer import write_papers
from explorer.notices import Notice
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.search.hit import Hit
    from explorer.storage.info import Info
    from explorer.survey.people import People
    from explorer.survey.results import Survey

Entry = dict[str, Any]

_AUTHORS = 3
_LONGEST_TEXT = 400
_MOST_NOTICES = 8
_PAPERS_NAMED = 3  # for each subtopic or person


def hit_entry(hit: Hit) -> Entry:
    details = {
        "index": hit.index,
        "similarity": None if hit.similarity is None else round(hit.similarity, 2),
        "sentence": hit.why.sentence,
        "interest": hit.group,
        "reason": hit.note,
        "mark": hit.paper.mark,
    }
    return {"rank": hit.rank} | _clipped(_citation(hit.paper, _AUTHORS) | details, _LONGEST_TEXT)


def index_entry(name: str, info: Info) -> Entry:
    details = {
        "name": name,
        "papers": info.papers,
        "years": f"{min(info.years)}-{max(info.years)}" if info.years else "",
        "main_venues": "; ".join(list(info.venues)[:5]),
        "collections": "; ".join(info.collections),
    }
    return _clipped(details, _LONGEST_TEXT)


def survey_entry(survey: Survey) -> Entry:
    """Without the list of all its papers, which `search` can give page by page."""
    subtopics = [
        {"label": each.label, "size": each.size, "new": each.new, "read_first": _named(each.papers[:_PAPERS_NAMED])}
        for each in survey.subtopics
    ]
    return {
        "subject": survey.subject[:_LONGEST_TEXT],
        "summary": survey.summary,
        "subtopics": subtopics,
        "years": survey.years,
        "shares": {year: round(share, 4) for year, share in survey.shares.items()},
        "foundations": _named(hit.paper for hit in survey.foundations),
        "surveys": _named(hit.paper for hit in survey.surveys),
    } | people_entry(survey.people, papers=1)


def people_entry(people: People, *, papers: int = _PAPERS_NAMED) -> Entry:
    entries = [
        {"name": each.name[:_LONGEST_TEXT], "score": round(each.score, 2), "papers": _named(each.papers[:papers])}
        for each in people
    ]
    return {"people": entries, "caveat": people.CAVEAT}


def outline(entry: Entry, notices: Iterable[Notice], most: int) -> str:
    """An entry with several lists, of which the longest loses its last items until all fits in `most` characters."""
    given, lists = _notice_entries(notices), [each for each in entry.values() if isinstance(each, list)]
    cut = {"kind": "cut_short", "text": "The lists were shortened to fit in a reply."}
    while len(text := _json(entry | {"notices": given})) >= most and any(lists):
        max(filter(None, lists), key=lambda each: len(_json(each))).pop()
        given = given if cut in given else [*given, cut]
    return text


def listing(name: str, entries: Sequence[Entry], notices: Iterable[Notice], most: int) -> str:
    """As many of the entries as fit in `most` characters, with a notice if that is not all."""
    given = _notice_entries(notices)

    def reply(count: int) -> str:
        cut = f"Only {count} of {len(entries)} {name} fit in a reply."
        if "rank" in (entries[0] if entries else ()):
            cut += f" For the next, ask again with offset={entries[0]['rank'] - 1 + count}."
        more = [{"kind": "cut_short", "text": cut}] if count < len(entries) else []
        return _json({name: entries[:count], "notices": given + more})

    return next((text for count in range(len(entries), 0, -1) if len(text := reply(count)) < most), reply(0))


def whole_paper(paper: Paper, notices: Iterable[Notice], most: int) -> str:
    """All that helps to judge and cite a paper. Its longest parts are cut until it fits, each marked by an ellipsis."""
    bibtex = io.StringIO()
    write_papers([paper], bibtex, "bibtex", details=[{}])
    given, longest = _notice_entries(notices), most
    while True:
        entry = _citation(paper, longest // 100) | {
            "date": paper.date,
            "abstract": paper.abstract,
            "keywords": ", ".join(paper.keywords),
            "citation_count": paper.citation_count,
            "reference_count": len(paper.references) or None,
            "mark": paper.mark,
            "collections": ", ".join(paper.collections),
            "note": paper.note,
            "bibtex": bibtex.getvalue().strip() if bibtex.tell() <= longest else "",  # half an entry is of no use
        }
        text = _json(_clipped(entry, longest) | {"notices": given})
        if len(text) < most or longest < 50:
            return text
        longest = longest * 3 // 4


def _named(papers: Iterable[Paper]) -> list[Entry]:
    return [_clipped({"id": paper.id, "title": paper.label, "year": paper.year}, _LONGEST_TEXT) for paper in papers]


def _citation(paper: Paper, authors: int) -> Entry:
    return {
        "id": paper.id,
        "title": paper.label,
        "authors": "; ".join(paper.authors[:authors]) + (" et al." if paper.authors[authors:] else ""),
        "year": paper.year,
        "venue": paper.venue,
        "doi": paper.doi,
        "arxiv_id": paper.arxiv_id,
        "pmid": paper.pmid,
        "url": paper.link,
    }


def _notice_entries(notices: Iterable[Notice]) -> list[Entry]:
    first = list(dict.fromkeys(notices))[:_MOST_NOTICES]
    return [_clipped({"kind": each.kind, "text": each.text}, _LONGEST_TEXT) for each in first]


def _clipped(entry: Mapping[str, Any], longest: int) -> Entry:
    """Without empty values, and with long text cut. An id or a link stays whole, since a part would be a false one."""
    return {
        name: f"{value[:longest]}…"
        if isinstance(value, str) and len(value) > longest and name not in ("id", "doi", "url")
        else value
        for name, value in entry.items()
        if value not in (None, "")
    }


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
