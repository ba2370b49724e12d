"""Where a record says that it was published: the venue, volume and pages, read from whichever columns hold them."""

from dataclasses import dataclass, replace
from functools import lru_cache

from explorer.identity.pages import Range, is_date, possible_ranges, read_pages
from explorer.paper import Paper
from explorer.text.markup import fold
from explorer.text.patterns import lazy_pattern

ARTICLE_NUMBERS = 10_000
"""From here on a lone number is an article's, and neither a page nor an issue."""

_COLUMNS = {
    "volume": "volume vol volumenumber",
    "issue": "issue number issuenumber",
    "pages": "pages page pagination startpage firstpage pagestart beginningpage bp",
    "last": "endpage lastpage pageend endingpage ep",
    "article": "article articlenumber articleno artno ar",
    "edition": "edition et",
    "isbn": "isbn isbns isbnissn issnisbn issn bn",
    "chapter": "chapter chapternumber",
    "kind": "type typeofwork publicationtype publicationtypes documenttype itemtype entrytype referencetype genre "
    "ty m3 pt dt",
}
_DETAIL_IN = {column: detail for detail, columns in _COLUMNS.items() for column in columns.split()}

_NUMBER = lazy_pattern(r"0*([1-9]\d{0,11})")
# Such as "1)", which is all that some imports from Ovid leave of "56 (SUPPL. 1)".
_NOT_A_VOLUME = lazy_pattern(r"[^()]*\)|\(|sup|p(?:ar)?t\b|conf")
_IN_SUPPLEMENT = lazy_pattern(r"[sa]\d|\d+[sa]\b")
_PAGE_COUNT = lazy_pattern(r"\d+ ?(?:pp?\b|pages)")
_WHOLE_VOLUME = lazy_pattern(r"\b(?:thes|(?:phd|masters)?thesis|dissertation|book)(?:;|$)")
_ISBN = lazy_pattern(r"(?<!\d)(?:97[89])?(\d{9})[\dx](?![\dx])")
_EDITIONS = {"first": "1", "second": "2", "third": "3", "fourth": "4", "fifth": "5", "sixth": "6"}
_MEETING = lazy_pattern(r"\b(?:conf|conference|congress|meeting|symposium|workshop|sessions)\b")
_AFTER_A_JOURNAL = lazy_pattern(r"\. ?Conference:| : |\(")  # what Embase and MEDLINE append to its name
_MINOR_WORDS = frozenset(fold("the of and on in for de der des la und fur proceedings proc annual").split())


@dataclass(frozen=True)
class Place:
    """Numbers that are not known, or are damaged, are 0. `page` is the first page or the article's number."""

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
    stated_volume: int = 0
    """The number in the volume's field, even if that is damaged."""
    raw_pages: str = ""
    """The pages as the file gave them, unless they are a plain range."""

    @property
    def length(self) -> int:
        """The number of pages, or 0 if the last is not known."""
        return max(0, self.last_page - self.page + 1) if self.last_page else 0


_NOWHERE = Place()


def place_of(paper: Paper) -> Place:
    if not (found := _details(paper)):
        return _NOWHERE
    volume, issue, edition = found.get("volume", ""), found.get("issue", ""), found.get("edition", "")
    pages = found.get("pages", "")
    whole = f"{pages}-{found['last']}" if pages and "last" in found else pages
    prefix, (page, last) = read_pages("" if _PAGE_COUNT.match(pages) else whole)
    number = found.get("article", "")
    if "no pagination" in volume or _number(issue) >= ARTICLE_NUMBERS:  # Ovid puts the article's number there
        number, issue = number or issue, ""
    article = 0 if page > 1 else read_pages(number)[1][0]
    return Place(
        volume=0 if _NOT_A_VOLUME.match(volume) else _number(volume),
        issue=_number(issue.partition("sup")[0]),
        page=article or page,
        last_page=0 if article else last,
        edition=_number(_EDITIONS.get(edition.partition(" ")[0], edition)),
        chapter=_number(found.get("chapter", "")),
        isbns=frozenset(_ISBN.findall(found["isbn"].replace("-", ""))) if "isbn" in found else frozenset(),
        kind=found.get("kind", ""),
        is_numbered=bool(article) or (last in (0, page) and (page >= ARTICLE_NUMBERS or prefix == "e")),
        in_supplement="sup" in volume + issue or bool(_IN_SUPPLEMENT.match(pages)),
        is_book=bool(_WHOLE_VOLUME.search(found.get("kind", "")) or (_PAGE_COUNT.match(pages) and _number(pages) > 50)),
        stated_volume=_number(volume),
        raw_pages="" if last or article else pages,
    )


def reconciled(ours: Place, theirs: Place, *, in_one_journal: bool) -> tuple[Place, Place]:
    """Two places without the differences that damage explains. So damage can be evidence for, but never against.

    `in_one_journal` says that the records are surely of one journal and year.
    """
    if (ours.page != theirs.page or not ours.page) and (shared := _ranges(ours) & _ranges(theirs)):
        page, last = min(shared)
        ours, theirs = (replace(each, page=page, last_page=last, is_numbered=False) for each in (ours, theirs))
    if in_one_journal or ours.page == theirs.page > 0:
        return _with_volume_checked(ours, theirs), _with_volume_checked(theirs, ours)
    return ours, theirs


def _ranges(place: Place) -> frozenset[Range]:
    return possible_ranges(place.raw_pages) | ({(place.page, place.last_page)} if place.last_page else set())


def _with_volume_checked(place: Place, other: Place) -> Place:
    """A volume is a misplaced issue if it is the other record's issue, or far too small for the same journal."""
    if place.stated_volume == other.stated_volume:
        return place if place.volume == place.stated_volume else replace(place, volume=place.stated_volume)
    is_misplaced = not place.issue and (place.volume == other.issue or 2 * place.volume + 2 < other.volume < 1900)
    return replace(place, volume=0) if is_misplaced else place


def same_venue(first: str, second: str) -> bool:
    """Whether one name may be the other, cut short ("Am J Kidney Dis"), as initials ("ICML") or with additions."""
    shorter, longer = sorted((_venue_words(first), _venue_words(second)), key=lambda words: (len(words), words))
    remaining = iter(longer)
    if all(any(_abbreviates(word, other) or _abbreviates(other, word) for other in remaining) for word in shorter):
        return True
    shared = {*shorter} & {*longer}
    return len(shared) >= max(3, 0.75 * len(shorter)) or _has_initials(first, second) or _has_initials(second, first)


def same_journal(first: str, second: str) -> bool:
    """Stricter than `same_venue`: each word of one name is the other's, or short for it."""
    ours, theirs = (_venue_words(_AFTER_A_JOURNAL.split(venue)[0]) for venue in (first, second))
    pairs = zip(ours, theirs, strict=False)
    return 0 < len(ours) == len(theirs) and all(_abbreviates(*sorted(words, key=len)) for words in pairs)


def is_meeting(venue: str) -> bool:
    return bool(_MEETING.search(fold(venue)))


def _details(paper: Paper) -> dict[str, str]:
    """The citation's details. Values too damaged for it, and a database's own words for the kind, are in `extra`."""
    found: dict[str, str] = {}
    for name, value in paper.citation.items():
        if name == "number":  # of an article; a report's or a patent's tells it from its series, as an issue does
            name = "article" if paper.citation.get("type", "article").startswith(("article", "paper")) else "issue"
        if detail := _detail_in(name):
            _add(found, detail, value)
    for name, value in paper.extra.items():
        if (detail := _detail_in(name)) and (detail in ("kind", "isbn") or detail not in found):
            _add(found, detail, value)
    return found


def _add(found: dict[str, str], detail: str, value: object) -> None:
    text = str(value)[:200].strip().lower()
    found[detail] = f"{found[detail]}; {text}" if detail in found else text


@lru_cache(maxsize=1000)
def _detail_in(column: str) -> str | None:
    return _DETAIL_IN.get(fold(column).replace(" ", ""))


def _number(text: str) -> int:
    return int(match[1]) if text and not is_date(text) and (match := _NUMBER.search(text)) else 0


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
