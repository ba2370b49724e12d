"""The paper that some records make. No record is changed, so taking one away again loses nothing."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields, replace
from typing import Any

from explorer.identity.description import is_preprint, is_preprint_doi
from explorer.identity.identifiers import identifiers_of
from explorer.identity.places import same_venue
from explorer.identity.titles import read_title
from explorer.paper import Mark, Paper

_EMPTY: tuple[object, ...] = ("", None, ())
_CUT_OFF = ("…", "...")
_TYPE = ("type", "entry-type")


def combine(records: Sequence[Paper]) -> Paper:
    """Make one paper of its records, which come oldest first.

    Their order decides two things only: the paper has the first id, and a record corrects earlier ones with its id.
    Otherwise each field comes from the published, fullest record that has a sound value for it.
    """
    if len(records) == 1:
        return records[0]
    ranked = sorted(_corrected(records), key=_standing, reverse=True)
    titled = _best(ranked, lambda each: (bool(each.title), not _is_guessed(each), *_title_quality(each)))
    summarised = _best(ranked, lambda each: (bool(each.abstract), *_abstract_quality(each)))
    signed = _best(ranked, lambda each: (bool(each.authors), *_author_quality(each, ranked)))
    # Venue and year come from one record, or the paper might name a publication that never was.
    issued = _best(ranked, lambda each: (not is_preprint(each), bool(each.venue), bool(each.year)))
    year = issued.year or _first(each.year for each in ranked)
    paper = Paper(
        id=_first(each.id for each in records) or "",
        title=_with_retraction(titled.title, records),
        abstract=summarised.abstract,
        authors=signed.authors,
        citation_names=signed.citation_names,
        year=year,
        venue=issued.venue or _first(each.venue for each in ranked) or "",
        date=max(
            (each.date for each in (issued, *ranked) if each.date.startswith(str(year or ""))), key=len, default=""
        ),
        doi=_best(ranked, lambda each: (bool(each.doi), not is_preprint_doi(each.doi))).doi,
        url=_first(each.url for each in ranked) or "",
        arxiv_id=_first(each.arxiv_id for each in ranked) or "",
        pmid=_first(each.pmid for each in ranked) or "",
        openreview_id=_first(each.openreview_id for each in ranked) or "",
        keywords=_union(each.keywords for each in ranked),
        collections=_union(each.collections for each in ranked),
        references=_union(each.references for each in ranked),
        citation_count=max((each.citation_count for each in ranked if each.citation_count is not None), default=None),
        note="\n\n".join(_union([each.note] for each in ranked if each.note)),
        mark=_mark(ranked),
        citation=_citation(issued, ranked),
        extra=_extra(ranked[::-1]),
    )
    sources = {"title": titled, "abstract": summarised}
    original = {name: each.original[name] for name, each in sources.items() if name in each.original}
    return replace(paper, aliases=_aliases(paper, records), original=original)


def _corrected(records: Sequence[Paper]) -> list[Paper]:
    """One record for each id. A preprint does not correct the published form, whatever its id."""
    latest: dict[object, Paper] = {}
    for position, record in enumerate(records):
        key = (record.id, is_preprint(record) and _has_published_form(record, records)) if record.id else position
        latest[key] = _overwritten(latest[key], record) if key in latest else record
    return list(latest.values())


def _has_published_form(preprint: Paper, records: Sequence[Paper]) -> bool:
    return any(each.id == preprint.id and each.venue and not is_preprint(each) for each in records)


def _overwritten(old: Paper, new: Paper) -> Paper:
    if _is_guessed(new) and not _is_guessed(old):
        old, new = new, old
    changes = {each.name: value for each in fields(Paper) if (value := getattr(new, each.name)) not in _EMPTY}
    for name in ("title", "abstract"):
        if getattr(old, name) and getattr(new, name).endswith(_CUT_OFF):
            del changes[name]
    if new.authors:
        signed = old if _lacks_authors_of(new, old) else new
        changes |= {"authors": signed.authors, "citation_names": signed.citation_names}
    has_moved = old.venue and new.venue and not same_venue(old.venue, new.venue)
    # A record with details but no type has the type that its venue suggests.
    outdated = _TYPE if new.venue and new.citation else ()
    kept = {name: value for name, value in old.citation.items() if name not in outdated}
    changes["citation"] = new.citation if has_moved else {**kept, **new.citation}
    changes["extra"] = _extra([old, new])
    changes["original"] = {name: text for name, text in old.original.items() if name not in changes} | {
        name: text for name, text in new.original.items() if name in changes
    }
    return replace(old, **changes)


def _standing(record: Paper) -> tuple[object, ...]:
    """Published before preprint, and the later publication before the earlier. The text itself settles a tie."""
    published = bool(record.venue) and not is_preprint(record)
    filled = sum(value not in _EMPTY for value in vars(record).values()) + len(record.extra) + len(record.citation)
    rank = not _is_guessed(record), published, record.year or 0, record.date, bool(record.doi), filled
    return *rank, len(record.abstract), repr(record), sorted(record.citation.items()), record.citation_names


def _is_guessed(record: Paper) -> bool:
    """Whether its fields were told apart by the layout of a page."""
    return record.extra.get("read_from") == "pdf"


def _citation(issued: Paper, ranked: Sequence[Paper]) -> dict[str, str]:
    """The details of the record that gave the venue, completed by those that describe the same publication."""
    citation = dict(issued.citation)
    for each in ranked:
        fits_venue = not issued.venue or (
            same_venue(each.venue, issued.venue) if each.venue else "type" not in each.citation
        )
        fits_time = each.year in (None, issued.year or each.year) and is_preprint(each) == is_preprint(issued)
        differs = any(len({each.citation.get(name), citation.get(name)} - {None}) > 1 for name in ("type", "volume"))
        if fits_venue and fits_time and not differs:
            citation = {**each.citation, **citation}
    return citation


def _extra(records: Sequence[Paper]) -> dict[str, Any]:
    """Later records win. The result counts as guessed only if they all are."""
    extra = {name: value for each in records for name, value in each.extra.items()}
    return extra if all(map(_is_guessed, records)) else {name: extra[name] for name in extra if name != "read_from"}


def _best(ranked: Sequence[Paper], quality: Callable[[Paper], tuple[int, ...]]) -> Paper:
    return max(ranked, key=quality)  # of equals, max gives the first


def _title_quality(record: Paper) -> tuple[bool, ...]:
    title = read_title(record.title)
    is_plain = title.text.strip(" .") == record.title.strip(" .") and not record.title.startswith("[")
    whole = not record.title.endswith(_CUT_OFF)
    return whole, not is_preprint(record), title.retracted, is_plain, not record.title.isupper()


def _with_retraction(title: str, records: Sequence[Paper]) -> str:
    """A retraction is never lost, not even to a newer record that lacks it."""
    retracted = [each.title for each in records if read_title(each.title).retracted]
    if not retracted or read_title(title).retracted:
        return title
    word = "RETRACTED" if any("retract" in each.lower() for each in retracted) else "WITHDRAWN"
    return f"{word}: {title}"


def _abstract_quality(record: Paper) -> tuple[bool, bool]:
    return not record.abstract.endswith(_CUT_OFF), not _is_guessed(record)


def _author_quality(record: Paper, records: Sequence[Paper]) -> tuple[int, ...]:
    """A whole list, the published one, the longer one, one that admits to being cut, and then names written out."""
    is_whole = not any(_lacks_authors_of(record, other) for other in records)
    words = sum(len(word) > 2 for author in record.authors for word in author.split())
    standing = not _is_guessed(record), is_whole, not is_preprint(record)
    return *standing, len(record.authors), record.has_more_authors, words


def _lacks_authors_of(record: Paper, other: Paper) -> bool:
    return record.has_more_authors and len(other.authors) > len(record.authors)


def _mark(ranked: Sequence[Paper]) -> Mark | None:
    """A like or a dislike says more than "seen"."""
    return _best(ranked, lambda each: (each.mark is not None, each.mark != "seen")).mark


def _aliases(paper: Paper, records: Sequence[Paper]) -> tuple[str, ...]:
    """The other ids of the records, and the public ids that the paper's own fields have no room for."""
    names = _union((each.id, *each.aliases) for each in records)
    spare = {str(one) for each in records for one in identifiers_of(each)} - set(map(str, identifiers_of(paper)))
    return tuple(name for name in _union([names, sorted(spare)]) if name and name != paper.id)


def _first(values: Iterable[Any]) -> Any:
    return next(filter(None, values), None)


def _union(lists: Iterable[Iterable[str]]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(item for items in lists for item in items))
