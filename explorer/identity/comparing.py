"""Whether two records are one paper. Evidence against wins over evidence for; docs/identity.md lists the rules."""

from dataclasses import dataclass
from typing import Literal

from explorer.identity.description import Description
from explorer.identity.differences import (
    OTHER_NUMBERS,
    content_difference,
    id_differences,
    place_differences,
    title_difference,
)
from explorer.identity.pairs import Pair
from explorer.identity.titles import Likeness, is_respelled, letters, one_is_cut
from explorer.paper import Paper

_ONE_WORK_IDS = {
    "arxiv": "arXiv id",
    "pmid": "PMID",
    "openreview": "OpenReview id",
    "preprint": "preprint DOI",
    "openalex": "OpenAlex id",
    "s2": "Semantic Scholar id",
}

# How well a match is attested. A record that fits two different papers joins the one that it fits better.
_BY_TITLE, _BY_TITLE_AND_VENUE, _BY_TITLE_AND_VOLUME, _BY_ABSTRACT, _BY_OWN_ID, _BY_PLACE, _BY_PUBLIC_ID = range(1, 8)


@dataclass(frozen=True)
class Verdict:
    """`reason` completes the sentence "They have ...".

    `against` is true if there is evidence that they are two works, and not just too little that they are one.
    """

    kind: Literal["same", "doubtful", "different"]
    reason: str
    against: bool = False
    strength: int = 0


def compare(first: Paper, second: Paper) -> Verdict:
    """The verdict is the same in either order."""
    return judge(Pair(Description(first), Description(second)))


def same_work(known: Paper, reference: Paper) -> bool:
    """Whether whoever cites or owns `reference` has `known` too.

    This is wider than being one paper: a talk, a conference paper and the journal's version of it are one work.
    """
    return _same_work(Pair(Description(known), Description(reference)))


def describes(reply: Paper, paper: Paper) -> bool:
    """Whether a service's reply is about the paper that it was asked about, or about a version with its title.

    An id proves little here: it may be mistyped, or be that of the book around a chapter.
    """
    pair = Pair(Description(paper), Description(reply))
    if judge(pair).kind == "same":
        return True
    if pair.titles != Likeness.SAME or pair.is_generic:
        return False
    return _same_work(pair) or (
        bool(pair.shares("doi")) and not title_difference(pair) and not content_difference(pair)
    )


def _same_work(pair: Pair) -> bool:
    if judge(pair).kind == "same":
        return True
    if not pair.share_an_author or pair.is_generic or title_difference(pair):
        return False
    elsewhere = any(place_differences(pair))
    if pair.shares("doi"):
        return (
            not elsewhere and not content_difference(pair) and not any(each.is_meeting_abstract for each in pair.both)
        )
    if pair.titles != Likeness.SAME or (pair.author_overlap or 0) < 0.5:
        return False
    # One title twice in one journal is a series, such as a yearly report.
    return pair.has_preprint or not (content_difference(pair) or (elsewhere and pair.same_venue))


def judge(pair: Pair) -> Verdict:
    """`compare`, for a caller that compares each record many times."""
    if verdict := _by_one_work_id(pair) or _by_own_id(pair):
        return verdict
    if difference := title_difference(pair) or content_difference(pair):
        if pair.titles == Likeness.SAME and pair.same_page and not pair.is_generic:
            return Verdict("doubtful", f"the same title and first page, but {difference}", against=True)
        return Verdict("different", difference, against=True)
    verdict = _by_place(pair) or _by_doi(pair) or _by_abstract(pair) or _by_title(pair)
    differences = [*id_differences(pair), *place_differences(pair)]
    if verdict and differences:
        # One difference may be a database's mistake. Several are not.
        alone = len(differences) == 1 and not pair.is_generic and verdict.kind != "different"
        reason = f"{verdict.reason.partition(', but')[0]}, but {_listed(differences)}"
        return Verdict("doubtful" if alone else "different", reason, against=True)
    return verdict or Verdict("different", _listed(differences) or "different titles", against=bool(differences))


def _by_one_work_id(pair: Pair) -> Verdict | None:
    """Unlike a DOI, these ids are never given to several works. Their titles and authors do get revised."""
    # The catalogues find a work by its DOI, so chapters that have their book's DOI can gain the book's id there too.
    ignored = ("openalex", "s2") if pair.shares("doi") else ()
    name = next((name for kind, name in _ONE_WORK_IDS.items() if pair.shares(kind) and kind not in ignored), None)
    if name is None:
        return None
    differences = list(id_differences(pair))
    if pair.titles is not None and pair.first.title.role != pair.second.title.role and not pair.shares("pmid"):
        differences.append(title_difference(pair))
    if pair.titles == Likeness.OTHER and pair.share_an_author is False:
        differences.append("different titles and authors")
    if differences:
        return Verdict("doubtful", f"the same {name}, but {_listed(differences)}", against=True)
    return _same(f"the same {name}", _BY_PUBLIC_ID)


def _by_own_id(pair: Pair) -> Verdict | None:
    """A record that comes again under its id may correct one thing. Two files can also use one id for two papers."""
    if pair.first.own_ids.isdisjoint(pair.second.own_ids) or pair.shares("doi") is False:
        return None
    if not _is_revision(pair):
        return None
    changes = [*id_differences(pair), *place_differences(pair)]
    if pair.titles is not None and pair.titles < Likeness.VARIANT:
        changes.append("title")
    if pair.share_an_author is False:
        changes.append("authors")
    return _same("the same id", _BY_OWN_ID) if len(changes) <= (0 if pair.is_generic else 1) else None


def _is_revision(pair: Pair) -> bool:
    """Whether the text of one record may be the other's, corrected."""
    titles, abstracts, difference = pair.titles, pair.abstract_overlap, title_difference(pair)
    # Two papers of one field share up to half of their words, and a revision keeps more.
    if titles is None:
        return abstracts is None or abstracts >= 0.5
    if abstracts is not None and abstracts >= 0.7:
        return difference in ("", OTHER_NUMBERS)
    if difference:
        return False
    if titles >= Likeness.VARIANT or is_respelled(pair.first.title, pair.second.title):
        return True
    return abstracts is None and titles > Likeness.OTHER and not all(map(_has_automatic_id, pair.both))


def _has_automatic_id(record: Description) -> bool:
    """A row number, or a cite key such as ruiz2020effects. Two papers with similar titles easily get the same one."""
    paper = record.paper
    return paper.id.isdigit() or bool(paper.authors and str(paper.year) in paper.id)


def _by_place(pair: Pair) -> Verdict | None:
    """One page can hold several letters or meeting abstracts, but only one work can run over the same pages."""
    if pair.titles is None or not pair.agrees("page"):
        return None
    place, same_pages = pair.places[0], pair.agrees("last_page")
    if not pair.same_page and not (same_pages and place.length > 2 and not pair.years_apart):
        return None
    if pair.titles == Likeness.SAME:
        is_confirmed = pair.same_first_author or (pair.same_venue and pair.agrees("volume"))
        return _same("the same title and first page", _BY_PLACE) if is_confirmed or not pair.is_generic else None
    if not (pair.same_first_author or (pair.share_an_author is not False and pair.same_venue)):
        return None
    alone = bool(same_pages and place.length > 2) or all(each.is_numbered for each in pair.places)
    if pair.titles >= Likeness.EXTENDED and (alone or not _abstracts_differ(pair)):
        return _same("nearly the same title, and the same first page", _BY_PLACE)
    if not pair.same_first_author or not pair.same_page:
        return None
    in_one_issue = pair.agrees("issue") is not False and (pair.agrees("volume") or _in_unnumbered_volume(pair))
    if alone and in_one_issue:  # as when a database translates the title
        return _same("the same first author, volume and pages", _BY_PLACE)
    if pair.titles == Likeness.REWORDED and not pair.shares("doi") and not pair.same_abstract:
        return Verdict("doubtful", "the same first author and first page, but other words in their titles")
    return None


def _in_unnumbered_volume(pair: Pair) -> bool:
    """In a journal that has volumes, a record without one may be from any of the year's issues."""
    return bool(pair.same_venue and (pair.agrees("issue") or not any(place.stated_volume for place in pair.places)))


def _by_doi(pair: Pair) -> Verdict | None:
    """A supplement, a book or a volume of proceedings gives its DOI to everything in it."""
    if not pair.shares("doi"):
        return None
    if pair.titles is None or (pair.titles == Likeness.SAME and not pair.is_generic):
        return _same("the same DOI" if pair.titles is None else "the same DOI and title", _BY_PUBLIC_ID)
    if pair.titles >= Likeness.VARIANT and not _abstracts_differ(pair):
        return _same("the same DOI, and nearly the same title", _BY_PLACE)
    if pair.same_first_author and pair.has_preprint:
        return _same("the same DOI and first author", _BY_PLACE)
    if pair.same_first_author and not any(each.is_meeting_abstract for each in pair.both):
        if pair.titles == Likeness.EXTENDED and not _abstracts_differ(pair):
            return _same("the same DOI and first author, and nearly the same title", _BY_PLACE)
        if pair.same_abstract and pair.titles > Likeness.OTHER:
            return _same("the same DOI and abstract", _BY_PLACE)
    is_likely = pair.same_first_author or pair.same_abstract or pair.titles > Likeness.OTHER
    return Verdict("doubtful" if is_likely else "different", "the same DOI, but different titles", against=True)


def _by_abstract(pair: Pair) -> Verdict | None:
    if pair.same_abstract:
        if pair.titles is None or pair.titles >= Likeness.VARIANT or _is_renamed(pair):
            return _same("the same abstract", _BY_ABSTRACT)
        return Verdict("doubtful", "the same abstract, but different titles")
    if pair.titles is None and "" != letters(pair.first.paper.text) == letters(pair.second.paper.text):
        return _same("the same text", _BY_ABSTRACT)
    return None


def _by_title(pair: Pair) -> Verdict | None:
    if pair.titles is None or pair.titles < Likeness.EXTENDED:
        return None
    dated_alike = pair.first.paper.year is not None and pair.first.paper.year == pair.second.paper.year
    if pair.is_generic:
        same_issue = pair.agrees("volume") and pair.agrees("issue")
        if pair.titles == Likeness.SAME and dated_alike and pair.same_first_author and same_issue:
            return _same("the same title, author and issue", _BY_TITLE)
        if pair.first.facts == pair.second.facts and not (pair.first.own_ids and pair.second.own_ids):
            return _same("the same details", _BY_TITLE)
        return Verdict("different", "only a title that many works have")
    strength = _BY_TITLE
    if dated_alike and pair.same_venue:
        strength = _BY_TITLE_AND_VOLUME if pair.agrees("volume") else _BY_TITLE_AND_VENUE
    if pair.titles == Likeness.SAME:
        if doubt := _doubt_of_a_namesake(pair):
            return Verdict("doubtful", f"the same title, but {doubt}")
        return _same("the same title and authors" if pair.share_an_author else "the same title", strength)
    if not pair.same_first_author:
        return None
    ours, theirs = pair.first.title, pair.second.title
    if pair.titles == Likeness.VARIANT and ours.signs == theirs.signs:
        is_damaged = is_respelled(ours, theirs) or one_is_cut(ours, theirs)
        if pair.same_venue and pair.agrees("volume") and is_damaged and not _abstracts_differ(pair):
            return _same("the same first author and volume, and nearly the same title", strength)
        if pair.has_preprint and (pair.abstract_overlap or 0) >= 0.8:
            return _same("the same first author, and nearly the same title and abstract", strength)
    if _abstracts_differ(pair) or (pair.years_apart and pair.titles == Likeness.EXTENDED and not pair.has_preprint):
        return None  # authors often name a paper after their last one
    return Verdict("doubtful", "the same first author, and nearly the same title")


def _doubt_of_a_namesake(pair: Pair) -> str:
    """Any two large teams have a family name in common, and any two papers of a field some words."""
    authors, abstracts = pair.author_overlap, pair.abstract_overlap
    if abstracts is None:
        return "mostly other authors" if authors is not None and authors < 0.5 else ""
    is_rewritten = pair.has_preprint and (authors or 0) >= 0.75  # as reviewers often ask
    return "other abstracts" if abstracts < 0.5 and not is_rewritten else ""


def _is_renamed(pair: Pair) -> bool:
    """Whether an abstract under two titles is one paper's, as when a preprint gets a new title in print.

    Otherwise it may be a book's blurb, a publisher's notice, or the same text submitted a second time.
    """
    published = [bool(each.paper.venue or each.paper.doi) and not each.is_preprint for each in pair.both]
    if pair.titles == Likeness.EXTENDED:
        return published[0] != published[1] or any(place.volume or place.page for place in pair.places)
    return pair.has_preprint and any(published) and pair.same_first_author is not False


def _abstracts_differ(pair: Pair) -> bool:
    return pair.abstract_overlap is not None and pair.abstract_overlap < 0.8


def _same(reason: str, strength: int) -> Verdict:
    return Verdict("same", reason, strength=strength)


def _listed(reasons: list[str]) -> str:
    """The reasons as one phrase: "a, b and c"."""
    return " and ".join(filter(None, (", ".join(reasons[:-1]), *reasons[-1:])))
