"""Where a record says that it was published: the venue, volume and pages, read from whichever columns hold them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from explorer.paper import Paper
from explorer.text.markup import fold
from explorer.text.patterns import lazy_pattern

_COLUMNS = {
    "volume": "volume vol volumenumber",
    "issue": "issue number issuenumber",
    "pages": "pages page pagination startpage firstpage pagestart beginningpage bp",
    "last": "endpage lastpage pageend endingpage ep",
    "article": "articlenumber articleno artno ar",
    "edition": "edition et",
    "isbn": "isbn isbns isbnissn issnisbn issn bn",
    "chapter": "chapter",
    "kind": "type typeofwork publicationtype publicationtypes documenttype itemtype entrytype referencetype genre "
    "ty m3 pt dt",
}
_DETAIL_IN = {column: detail for detail, columns in _COLUMNS.items() for column in columns.split()}

_NUMBER = lazy_pattern(r"0*([1-9]\d{0,11})")
_PAGES = lazy_pattern(r"(?:pp?\.? ?)?([a-z]{0,8})[ .]?(\d{1,12})(?:[a-z]{0,2} ?[-–—]+ ?[a-z]{0,3}(\d{1,12}))?")
_MONTH = lazy_pattern(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec")  # a spreadsheet took "3-12" for a date
_END_OF_AN_ISSUE = lazy_pattern(r"\d+\)")  # all that some imports from Ovid leave of "56 (SUPPL. 1)"
_IN_SUPPLEMENT = lazy_pattern(r"[sa]\d|\d+[sa]\b")
_PAGE_COUNT = lazy_pattern(r"\d+ ?(?:pp?\b|pages)")
_WHOLE_VOLUME = lazy_pattern(r"\b(?:thes|(?:phd|masters)?thesis|dissertation|book)(?:;|$)")
_ISBN = lazy_pattern(r"(?<!\d)(?:97[89])?(\d{9})[\dx](?![\dx])")
_EDITIONS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5", "sixth": "6"}
_MEETING = lazy_pattern(r"\b(?:conf|conference|congress|meeting|symposium|workshop|sessions)\b")
_MINOR_WORDS = frozenset(fold("the of and on in for de der des la und fur proceedings proc annual").split())


@dataclass(frozen=True)
class Place:
    """Numbers that are not known are 0. `page` is the first page or the article's number, without its letters."""

    volume: int = 0
    issue: int = 0
    page: int = 0
    last_page: int = 0
    edition: int = 0
    chapter: int = 0
    isbns: frozenset[str] = frozenset()
    kind: str = ""
    """What the database calls the work, such as "conference abstract"."""
    is_numbered: bool = False
    """Whether `page` is an article's number, as in journals that have no running pages."""
    in_supplement: bool = False
    is_book: bool = False
    """Whether it is a volume of its own, as a thesis is."""

    @property
    def length(self) -> int:
        """The number of pages, or 0 if the last is not known."""
        return max(0, self.last_page - self.page + 1) if self.last_page else 0


_NOWHERE = Place()


def place_of(paper: Paper) -> Place:
    if not (found := _details(paper.extra)):
        return _NOWHERE
    volume, issue, edition = found.get("volume", ""), found.get("issue", ""), found.get("edition", "")
    pages = found.get("pages", "")
    prefix, page, last = _pages(f"{pages}-{found['last']}" if pages and "last" in found else pages)
    article = 0 if page > 1 else _pages(found.get("article", ""))[1]
    return Place(
        volume=0 if _END_OF_AN_ISSUE.fullmatch(volume) else _number(volume),
        issue=_number(issue.partition("sup")[0]),
        page=article or page,
        last_page=0 if article else last,
        edition=_number(_EDITIONS.get(edition.partition(" ")[0], edition)),
        chapter=_number(found.get("chapter", "")),
        isbns=frozenset(_ISBN.findall(found["isbn"].replace("-", ""))) if "isbn" in found else frozenset(),
        kind=found.get("kind", ""),
        is_numbered=bool(article) or (last in (0, page) and (page >= 10_000 or prefix == "e")),
        in_supplement="sup" in volume + issue or bool(_IN_SUPPLEMENT.match(pages)),
        is_book=bool(_WHOLE_VOLUME.search(found.get("kind", "")) or (_PAGE_COUNT.match(pages) and _number(pages) > 50)),
    )


def same_venue(first: str, second: str) -> bool:
    """Whether one name may be the other, cut short ("Am J Kidney Dis"), as initials ("ICML") or with additions."""
    shorter, longer = sorted((_venue_words(first), _venue_words(second)), key=lambda words: (len(words), words))
    remaining = iter(longer)
    if all(any(_abbreviates(word, other) or _abbreviates(other, word) for other in remaining) for word in shorter):
        return True
    shared = {*shorter} & {*longer}
    return len(shared) >= max(3, 0.75 * len(shorter)) or _has_initials(first, second) or _has_initials(second, first)


def is_meeting(venue: str) -> bool:
    return bool(_MEETING.search(fold(venue)))


def _details(extra: Mapping[str, Any]) -> dict[str, str]:
    found: dict[str, str] = {}
    for name, value in extra.items():
        if detail := _detail_in(name):
            text = str(value)[:200].strip().lower()
            found[detail] = f"{found[detail]}; {text}" if detail in found else text
    return found


@lru_cache(maxsize=1000)
def _detail_in(column: str) -> str | None:
    return _DETAIL_IN.get(fold(column).replace(" ", ""))


def _number(text: str) -> int:
    return int(match[1]) if text and (match := _NUMBER.search(text)) else 0


def _pages(text: str) -> tuple[str, int, int]:
    """The letters before the first page, the first page and the last. MEDLINE writes 1022-1032 as 1022-32."""
    if not (match := _PAGES.match(text)) or _MONTH.search(text) or _PAGE_COUNT.match(text):
        return "", 0, 0
    prefix, first, last = match.groups("")
    return prefix, int(first), int(first[: max(0, len(first) - len(last))] + last) if last else 0


@lru_cache(maxsize=1000)
def _venue_words(venue: str) -> list[str]:
    return [word for word in fold(venue[:300]).split() if word not in _MINOR_WORDS and not word[0].isdigit()]


def _has_initials(short: str, long: str) -> bool:
    """Whether a name such as "ICML 2025" or "NeurIPS" stands for the other."""
    initials = "".join(word[0] for word in _venue_words(long))
    capitals = ("".join(filter(str.isupper, word)).lower() for word in short.split())
    return any(len(word) > 2 and word in initials for word in capitals)


def _abbreviates(short: str, word: str) -> bool:
    """The same first letter, and the other letters in order, as in "Natl" for "National"."""
    remaining = iter(word)
    return short[0] == word[0] and all(letter in remaining for letter in short)
