"""Finding a citation's details among a record's columns, under the names that databases and programs give them.

A user's own sheet may have an "Issue" or a "Place" that means something else, so a value must also suit its field.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from explorer.formats.records.author_lists import split_authors
from explorer.formats.records.citation import CITATION_FIELDS, NAME_FIELDS, TYPES, type_named, usual_type
from explorer.formats.records.columns import column_key
from explorer.formats.records.dates import as_date
from explorer.formats.records.names import is_cut, read_names
from explorer.formats.records.values import as_list, as_text, is_nothing
from explorer.text.markup import clean

# Best first. The keys in capitals are no fields, but what fields are worked out from.
_NAMES = {
    "TYPE CODE": "item type, reference type, type",
    "TYPE IN WORDS": "publication type, document type, doctype",
    "genre": "genre, thesis type, report type, type, type of work, publication type",
    "DEGREE": "degree, volume",
    "editor": "editor, editors, book editors, secondary author, authors secondary",
    "translator": "translator, translators",
    "container-author": "container author, book author",
    "collection-title": "collection title, series title, book series title, series",
    "collection-number": "collection number, series number",
    "event-title": "event title, conference name",
    "volume": "volume, volume number, vol, volume 卷",
    "issue": "issue, issue number, period 期",
    "page": "pages, page, page range, pagination, page count 页码",
    "FIRST PAGE": "start page, page start, first page, beginning page",
    "LAST PAGE": "end page, page end, last page, ending page, other pages",
    "number": "article number, article no, art no, report number",
    "NUMBER": "number",
    "number-of-pages": "number of pages, num pages, page count",
    "chapter-number": "chapter number",
    "edition": "edition",
    "publisher": "publisher, book publisher",
    "publisher-place": "publisher place, place of publication, place published, publisher city, place",
    "STANDARD NUMBERS": "isbn, isbns, issn, issns, issn isbn, isbn issn",
    "PMCID": "pmcid",
    "SOURCE": "citation",
}
_KEYS = {field: [column_key(name) for name in names.split(",")] for field, names in _NAMES.items()}
_NUMBERED = {"volume", "issue", "page", "number", "number-of-pages", "chapter-number", "collection-number", "PMCID"}
_NOT_OF_ARTICLES = {"editor", "translator", "container-author", "publisher-place", "edition"}
_NUMBERING = re.compile(r"(?i)(?=.*\d)(?!.*[^\W\d]{4,} [^\W\d]{4,} ).{1,50}|[ivxlc]+(?:\W+[ivxlc]+)?|suppl\w*\.?|[a-z]")
_THESIS = re.compile(r"(?i)\b(?:thesis|dissertation)\b")
_ISBN = re.compile(r"(?<![\d-])(?:97[89]-?)?(?:\d-?){9}[\dX](?![\d-])")
_ISSN = re.compile(r"(?<![\d-])\d{4}-?\d{3}[\dXx](?![\d-])")
# As PubMed cites an article: "Coast Med. 2021 Mar;7(2):11-19."
_VANCOUVER = re.compile(
    r"\. \d{4}[\w /-]{0,20}(?:;(?P<volume>[^():.;]{0,30})(?:\((?P<issue>[^:;]{1,40})\))?)?"
    r"(?::(?P<page>[^;]{1,40}?))?\.(?: |$)"
)


def take_citation(given: Mapping[str, Any], extra: dict[str, Any], venue: str) -> dict[str, str]:
    """A paper's `citation`: what a reader has `given` under CSL's names, completed by columns taken out of `extra`."""
    citation: dict[str, str] = {}
    for field, raw in given.items():
        if field not in CITATION_FIELDS or (field == "type" and as_text(raw) not in TYPES):
            if raw and field not in extra:
                extra[field] = raw
        elif value := _one_line(raw) if isinstance(raw, str) and field in NAME_FIELDS else _value(field, raw):
            citation[field] = value
    if plan := _plan(tuple(extra)):
        _Columns(plan, extra, citation).take_all(venue)
    return {field: citation[field] for field in CITATION_FIELDS if field in citation}


@lru_cache(maxsize=512)
def _plan(names: tuple[str, ...]) -> dict[str, list[str]]:
    plan = {field: [name for key in keys for name in names if column_key(name) == key] for field, keys in _KEYS.items()}
    return {field: found for field, found in plan.items() if found}


class _Columns:
    """Moves values from `extra` to `citation`. A value that contradicts one already there stays where it is."""

    def __init__(self, plan: dict[str, list[str]], extra: dict[str, Any], citation: dict[str, str]) -> None:
        self._plan, self._extra, self._citation = plan, extra, citation

    def take_all(self, venue: str) -> None:
        self._take_type()
        work = self._citation.get("type") or usual_type(venue)
        if work == "thesis":
            self._take_degree()
        for field in CITATION_FIELDS:
            is_foreign = (
                (field in _NOT_OF_ARTICLES and work.startswith("article"))
                or (field == "genre" and work not in ("thesis", "report"))
                or (field == "publisher-place" and "publisher" not in self._citation)
            )
            for name in () if is_foreign else self._columns(field):
                self._take(field, _value(field, self._extra[name]), name)
        self._take_page_range()
        self._take_bare_number(work)
        self._take_standard_numbers()
        for name in self._columns("SOURCE"):
            if source := _VANCOUVER.search(as_text(self._extra[name])[:500]):
                for field, value in source.groupdict("").items():
                    self._take(field, _value(field, value))

    def _columns(self, field: str) -> list[str]:
        return [name for name in self._plan.get(field, ()) if name in self._extra]

    def _take(self, field: str, value: str, *columns: str) -> None:
        suits = value and (field not in _NUMBERED or _NUMBERING.fullmatch(value))
        if suits and self._citation.setdefault(field, value) == value:
            for name in columns:
                del self._extra[name]

    def _take_type(self) -> None:
        """A database's own words say more than a type, as "Journal Article; Retracted Publication" does, and stay."""
        for name in self._columns("TYPE CODE"):
            self._take("type", type_named(as_text(self._extra[name])), name)
        for name in (*self._columns("TYPE CODE"), *self._columns("TYPE IN WORDS")):
            text = _one_line(self._extra[name])[:200]
            types = list(map(type_named, text.split(";")))
            self._take("type", "chapter" if "chapter" in types else types[0])
            self._take("type", "thesis" if len(text.split()) < 4 and _THESIS.search(text) else "")

    def _take_degree(self) -> None:
        """EndNote keeps a thesis's degree in the place of a volume, and apart from a word such as "Dissertation"."""
        for degree in self._columns("DEGREE")[:1]:
            names = [degree, *self._columns("genre")[:1]]
            words = [_value("genre", self._extra[name]) for name in names]
            if not re.search(r"\d|^[IVX]*$", words[0]):
                self._take("genre", words[-1] if words[0] in words[-1] else " ".join(words), *names)

    def _take_page_range(self) -> None:
        for first in self._columns("FIRST PAGE")[:1]:
            names = [first, *self._columns("LAST PAGE")[:1]]
            pages = dict.fromkeys(filter(None, (_value("page", self._extra[name]) for name in names)))
            self._take("page", "-".join(pages) if _value("page", self._extra[first]) else "", *names)

    def _take_bare_number(self, work: str) -> None:
        """Beside nothing that could be numbered, a "Number" is likelier that of the row."""
        for name in self._columns("NUMBER"):
            if work in ("report", "patent", "standard"):
                self._take("number", _value("number", self._extra[name]), name)
            elif "volume" in self._citation:
                self._take("issue", _value("issue", self._extra[name]), name)

    def _take_standard_numbers(self) -> None:
        """RIS and EndNote have one field for ISBNs and ISSNs, so only its content tells which they are."""
        for name in self._columns("STANDARD NUMBERS"):
            text = _value("ISBN", self._extra[name])
            isbns, issns = _ISBN.findall(text), _ISSN.findall(text)
            if isbns and issns:
                found = {"ISBN": "; ".join(isbns), "ISSN": "; ".join(issns)}
            else:
                found = {"ISBN" if isbns or (not issns and column_key(name).startswith("isbn")) else "ISSN": text}
            if re.search(r"\d{3}", text) and all(self._citation.get(key, each) == each for key, each in found.items()):
                self._citation.update(found)
                del self._extra[name]


def _value(field: str, raw: Any) -> str:
    if field in NAME_FIELDS:
        people = [raw] if isinstance(raw, dict) else as_list(raw) or split_authors(as_text(raw))
        names = [name.cited.replace(";", ",") for name in read_names(people)]
        return "; ".join(names + ["others"] * is_cut(people)) if names else ""
    if field == "accessed":
        return as_date(raw)
    text = clean(_one_line(raw))
    if field in _NUMBERED:
        text = re.sub(r"^(\d+)\.0$", r"\1", text)  # as pandas saves a column of numbers that has gaps
    return "" if is_nothing(text) else text


def _one_line(raw: Any) -> str:
    return " ".join(("; ".join(map(as_text, raw)) if isinstance(raw, list) else as_text(raw)).split())
