"""The evidence that two records are two works. Each reason completes the sentence "They have ..."."""

from collections.abc import Iterator, Sequence

from explorer.identity.description import Description
from explorer.identity.pairs import Pair
from explorer.identity.places import ARTICLE_NUMBERS, Place, is_meeting
from explorer.identity.titles import Likeness, one_is_cut

OTHER_NUMBERS = "different numbers in their titles"

_ID_NAMES = {"doi": "DOIs", "arxiv": "arXiv ids", "pmid": "PMIDs"}


def title_difference(pair: Pair) -> str:
    """A small difference between titles that is there to tell works apart."""
    ours, theirs = pair.first.title, pair.second.title
    if pair.titles is None:
        return ""
    if ours.role != theirs.role:
        roles = sorted(f"a {role}" for role in (ours.role, theirs.role) if role)
        return f"the titles of {' and '.join([*roles, 'an article'][:2])}"
    if not _one_within_the_other(ours.signs, theirs.signs) or (ours.signs.count("++") != theirs.signs.count("++")):
        return "different signs in their titles"
    if pair.titles == Likeness.SAME or one_is_cut(ours, theirs):
        return ""
    if not _one_within_the_other(ours.numbers, theirs.numbers):
        return OTHER_NUMBERS
    if ours.is_a_part != theirs.is_a_part and not pair.same_page:
        return "a part number in one title only"
    return ""


def content_difference(pair: Pair) -> str:
    if pair.share_an_author is False:
        return "no author in common"
    # Databases write their own summaries, or give them in another language, so an exact match of place outweighs this.
    settled = pair.titles == Likeness.SAME and pair.same_first_author and (pair.same_page or pair.shares("doi"))
    if not settled and pair.abstract_overlap is not None and pair.abstract_overlap < 0.2:
        return "unrelated abstracts"
    return ""


def id_differences(pair: Pair) -> Iterator[str]:
    for kind, name in _ID_NAMES.items():
        # PubMed lists some preprints, under a PMID of their own.
        if pair.shares(kind) is False and not (kind == "pmid" and pair.has_preprint):
            yield f"different {name}"


def place_differences(pair: Pair) -> Iterator[str]:
    """Signs that they were published in two places, or twice."""
    ours, theirs = pair.places
    same_spot = pair.same_page or bool(pair.shares("doi"))
    # Some databases give the year where a journal has no volumes.
    if pair.agrees("volume") is False and (ours.volume > 1900) == (theirs.volume > 1900):
        yield "different volumes"
    elif pair.agrees("issue") is False and (pair.is_generic or not same_spot or _is_reissue(pair)):
        yield "different issues"
    if pair.agrees("page") is False and (pair.is_generic or not _may_be_repaged(pair)):
        yield "different first pages"
    for detail in ("edition", "chapter"):
        if pair.agrees(detail) is False:
            yield f"different {detail}s"
    # The printed and the electronic form of one book have an ISBN each.
    if ours.isbns and theirs.isbns and ours.isbns.isdisjoint(theirs.isbns) and (pair.years_apart or not same_spot):
        yield "different ISBNs"
    if not same_spot:
        yield from _circumstances(pair)


def _circumstances(pair: Pair) -> Iterator[str]:
    """What tells against two records where no page or DOI shows them to be one."""
    first, second = pair.both
    if pair.years_apart > _most_years_apart(pair):
        yield "different years"
    if _is_notice(first.place) != _is_notice(second.place) and not (first.title.role and second.title.role):
        yield "the types of a correction and an article"
    if _is_abstract_beside(first, second, pair) or _is_abstract_beside(second, first, pair):
        yield "the marks of a conference abstract and a full paper"
    elif first.place.is_book != second.place.is_book and _is_piece(second if first.place.is_book else first):
        yield "the marks of a book or thesis and a paper"
    elif _in_two_venues(pair):
        yield "different venues"
    if pair.is_generic and first.paper.url and second.paper.url and first.paper.url != second.paper.url:
        yield "different links"


def _most_years_apart(pair: Pair) -> int:
    """A paper can be online two years before it is printed, and a preprint can wait longer."""
    revised = (pair.abstract_overlap or 0) >= 0.5
    if pair.is_generic or "annual" in pair.first.paper.title.lower() + pair.second.paper.title.lower():
        return 0
    if pair.has_preprint or revised:
        return 5
    is_short = min(len(each.title.words) for each in pair.both) < 3
    return 0 if is_short and pair.titles is not None and not pair.share_an_author else 2


def _in_two_venues(pair: Pair) -> bool:
    """Files name one venue in many ways, so unlike names count only with a second sign."""
    if pair.has_preprint or pair.same_venue is not False or pair.agrees("volume"):
        return False
    if all(each.paper.openreview_id for each in pair.both):  # OpenReview lists a paper wherever it was submitted
        return False
    if pair.is_generic or pair.years_apart or all(each.is_meeting_abstract for each in pair.both):
        return True
    if all(place.stated_volume for place in pair.places) and not all(place.volume for place in pair.places):
        return True  # both are in print, and a damaged volume cannot show that it is in one journal
    meetings = [is_meeting(each.paper.venue) for each in pair.both]
    journals = [bool(each.place.volume and each.place.issue) for each in pair.both]
    return meetings[0] != meetings[1] and any(journals)


def _may_be_repaged(pair: Pair) -> bool:
    """Whether two first pages may both be one paper's."""
    ours, theirs = pair.places
    ends_alike = (ours.last_page or ours.page) == (theirs.last_page or theirs.page) and pair.agrees("volume")
    if (
        ends_alike
        and pair.same_first_author
        and max(ours.length, theirs.length) > 1
        and (pair.titles or 0) >= Likeness.VARIANT
    ):
        return True  # a first page is misprinted, or a database has made "488.e1-7" into 487-488
    if ours.is_numbered != theirs.is_numbered and pair.shares("doi"):
        return True  # an article's number, beside the pages of its PDF
    if _is_one_article(pair):
        return True
    return _counts_from_one(ours, theirs) or _counts_from_one(theirs, ours)


def _is_one_article(pair: Pair) -> bool:
    """Whether two records with one title, author and volume are one article, whatever their first pages are.

    The title alone does not show it: a talk's abstract, or the next part of a column, can be in the same volume.
    """
    ours, theirs = pair.places
    in_one_issue = pair.agrees("volume") and pair.agrees("issue") is not False
    if pair.titles != Likeness.SAME or not pair.same_first_author or not in_one_issue:
        return False
    if ours.in_supplement or theirs.in_supplement:
        return False
    overlap = min(ours.length, theirs.length) > 2 and max(ours.page, theirs.page) <= min(
        ours.last_page, theirs.last_page
    )
    # An article's number cannot be compared with a page. A short one, such as e505, may be a meeting abstract's.
    by_number = any(
        one.is_numbered and one.page >= ARTICLE_NUMBERS > other.page for one, other in (pair.places, pair.places[::-1])
    )
    return bool(overlap or by_number or pair.shares("doi") or pair.same_abstract)


def _counts_from_one(early: Place, final: Place) -> bool:
    """A paper's pages count from 1 until it is printed, and for good in a journal that numbers its articles."""
    return early.page == 1 and (not early.volume or early.length == final.length > 2 or not final.last_page)


def _is_reissue(pair: Pair) -> bool:
    """An updated Cochrane review keeps its title and its article number."""
    return pair.years_apart > 0 and not pair.shares("doi")


def _is_abstract_beside(talk: Description, other: Description, pair: Pair) -> bool:
    """Whether `talk` is a conference abstract and `other` is not, in more than the want of a label."""
    if not talk.is_meeting_abstract or other.is_meeting_abstract:
        return False
    place = other.place
    is_full = other.is_preprint or place.length > 2 or "article" in place.kind
    # Supplements hold full papers too, and a record without its pages looks like an abstract.
    in_that_supplement = pair.agrees("volume") and (place.in_supplement or not place.issue)
    return bool((is_full and not in_that_supplement) or pair.same_venue is False or pair.years_apart)


def _is_piece(record: Description) -> bool:
    """Whether it is surely not a book of its own."""
    return record.is_preprint or record.place.page > 1 or is_meeting(record.paper.venue)


def _is_notice(place: Place) -> bool:
    return any(word in place.kind for word in ("erratum", "correction", "retraction"))


def _one_within_the_other(first: Sequence[str], second: Sequence[str]) -> bool:
    """Databases drop signs and subtitles, so one title may have fewer. It may not have others."""
    shorter, longer = sorted((first, second), key=len)
    remaining = iter(longer)
    return all(item in remaining for item in shorter)
