"""Reading RIS."""

import re
from collections.abc import Iterator

from explorer.formats.records.author_lists import from_endnote
from explorer.formats.records.citation import type_named, usual_type
from explorer.formats.records.dates import as_year
from explorer.formats.records.references import identifiers_in, times_cited
from explorer.formats.records.remainder import with_remainder
from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged.lines import Tags, dates_in, named, read_tagged, split_lines, take, take_one
from explorer.identity.identifiers import parse_identifier

_LINE = re.compile(  # a word processor turns the hyphen into a dash
    r"[ \t]*+(?=[A-Z][A-Z0-9](?:\s{1,3}[-–](?:\s|$)|\s\s-|-\s)|[A-Za-z]\w  -|ER\s*+-?\s*+$)(\w\w)\s*[-–]?(.*)"
)
TAG_NAMES = {
    "M3": "publication type",
    "VL": "volume",
    "IS": "issue",
    "SP": "pages",
    "C7": "article number",
    "PB": "publisher",
    "CY": "place",
    "SN": "issn",
    "LA": "language",
    "N1": "note",
}
REMAINDER = "paper-explorer "

# RefWorks' tagged text has some of its own.
_REFWORKS_NAMES = {"RT": "type", "VO": "volume", "ED": "edition", "PP": "place", "A2": "editor", "NO": "note"}
_YEARS = ("PY", "Y1", "DA", "YR")
_LABELLED_PMID = re.compile(r"(?:PMID: ?|PUBMED )(\d+)(?:$|,(?!PUBMED))")


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, to_row, first="TY", last="ER")


def to_row(tags: Tags) -> Row:
    ours = [value for value in tags.get("C8", []) if value.startswith(REMAINDER)]
    tags["C8"] = [value for value in tags.get("C8", []) if value not in ours]
    dates, notes = dates_in(tags, *_YEARS, "FD"), tags.get("N1", [])
    if tags.get("TY") == ["EDBOOK"] and not any(map(tags.get, ("ED", "A2", "A3"))):
        tags["ED"] = take(tags, "AU", "A1")
    row: Row = {
        "id": take_one(tags, "ID"),
        "title": " ".join(dict.fromkeys(take(tags, "TI", "T1", "CT", "BT"))),
        "abstract": " ".join(dict.fromkeys(take(tags, "AB", "N2"))),
        "authors": _authors(split_lines(take(tags, "AU", "A1"))),
        "year": take_one(tags, *(tag for tag in _YEARS if as_year(tags.get(tag)))),
        "venue": _venue(tags),
        "url": take_one(tags, "UR", "UL", "LK").partition("\n")[0],
        "doi": take_one(tags, "DO", "DI") or _doi_elsewhere(tags),
        "pmid": _pmid(tags),
        "keywords": split_lines(take(tags, "KW", "K1")),
        "references": identifiers_in(" ".join(note for note in notes if note.startswith("References:"))),
        "citation_count": times_cited(" ".join(notes)),
    }
    return with_remainder(row | dates | details(tags, row["venue"]), "".join(ours).removeprefix(REMAINDER))


def details(tags: Tags, venue: str) -> Row:
    """The tags that none of a paper's own fields takes. What some of them mean depends on the type of work."""
    work = type_named(" ".join(tags.get("TY", ())))
    citation: Row = {}
    if work:
        del tags["TY"]
        # M3 would otherwise decide, and Embase has "Conference Paper" there for an article in a journal.
        if work != usual_type(venue) or type_named("".join(tags.get("M3", ())).partition(";")[0]) not in ("", work):
            citation["type"] = work
    names = TAG_NAMES | (_REFWORKS_NAMES if "RT" in tags else {"ED": "editor"})
    if tags.get("SP") and (last := take(tags, "EP", *["OP"] * ("RT" in tags))):
        tags["SP"] = [f"{tags['SP'][0]}-{last[0]}"]
    if not as_year(tags.get("ET")):  # EndNote puts the day that an article went online there
        names["ET"] = "edition"
    if work and not work.startswith("article"):  # Ovid fills an article's A2 with the authors that it cites
        editors = next((tag for tag in ("ED", *["A3"] * (work == "book"), "A2") if tags.get(tag)), "")
        names |= {"A4": "translator", "T3": "series"}
        if work != "thesis":  # where they are its advisers
            names[editors] = "editor"
    if work == "book" and not tags.get("T3"):
        citation["collection-title"] = venue  # which is what T2 holds for a book
    if work in ("report", "patent", "standard"):
        names["M1"] = "number"
    if work in ("webpage", "post-weblog"):
        citation["accessed"] = take_one(tags, "Y2")
    return {"citation": citation} | named(tags, names)


def _authors(names: list[str]) -> list[str] | str:
    if len(names) == 1 and re.search(";|, .*, .*,", names[0]):  # all of them on one line
        return names[0]
    return list(map(from_endnote, names))


def _venue(tags: Tags) -> str:
    """C3 names the proceedings, but Cochrane uses it for other databases' numbers."""
    if venue := take_one(tags, "JF", "T2", "JO", "BT"):
        return venue
    if "C3" in tags and (tags.get("TY") == ["JOUR"] or re.match(r"[A-Z.]+ [A-Z]*\d{6}", "".join(tags["C3"]))):
        return next((tags[tag][0] for tag in ("JA", "J2", "J1", "JN") if tags.get(tag)), "")
    return take_one(tags, "C3", "JA", "J2", "J1", "JN")


def _doi_elsewhere(tags: Tags) -> str:
    found = (parse_identifier(value) for tag in ("L3", "M3", "L2") for value in tags.get(tag, []))
    return next((str(identifier) for identifier in found if identifier), "")


def _pmid(tags: Tags) -> str:
    """Each provider has its own place for it, which others use for other numbers."""
    labelled = (_LABELLED_PMID.match(value) for tag in ("M2", "N1", "C3") for value in tags.get(tag, []))
    if pmid := next(filter(None, labelled), None):
        return pmid[1]
    provider = " ".join(tags.get("DB", []) + tags.get("DP", [])).lower()
    if "embase" in provider:
        return take_one(tags, "PM", "C5")
    if "scopus" in provider:
        return take_one(tags, "PM", "C2")
    return take_one(tags, "PM", "AN") if re.search("pubmed|medline|nlm", provider) else take_one(tags, "PM")
