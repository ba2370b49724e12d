"""RIS, read and written."""

import re
from collections.abc import Iterable, Iterator
from typing import TextIO

from explorer.formats.records.citation import Entry, citation_details, found_by, usual_kind
from explorer.formats.records.names import family_first
from explorer.formats.records.remainder import remainder, with_remainder
from explorer.formats.records.values import as_year
from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged.lines import Tags, leftovers, read_tagged, split_lines, take, take_one
from explorer.identity.identifiers import parse_identifier
from explorer.paper import Paper

_LINE = re.compile(  # a word processor turns the hyphen into a dash
    r"[ \t]*+(?=[A-Z][A-Z0-9](?:\s{1,3}[-–](?:\s|$)|\s\s-|-\s)|[A-Za-z]\w  -|ER\s*+-?\s*+$)(\w\w)\s*[-–]?(.*)"
)
_EXTRAS = {
    "VL": "volume",
    "IS": "issue",
    "SP": "pages",
    "PB": "publisher",
    "SN": "issn",
    "LA": "language",
    "N1": "note",
}
_TAGS = {name: tag for tag, name in _EXTRAS.items()}
_TYPES = {"article": "JOUR", "inproceedings": "CPAPER", "misc": "GEN", "book": "BOOK", "incollection": "CHAP"}
_OURS = "paper-explorer "


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, to_row, first="TY", last="ER")


def to_row(tags: Tags) -> Row:
    ours = [value for value in tags.get("C8", []) if value.startswith(_OURS)]
    tags["C8"] = [value for value in tags.get("C8", []) if value not in ours]
    authors = split_lines(take(tags, "AU", "A1"))
    row: Row = {
        "id": take_one(tags, "ID"),
        "title": " ".join(dict.fromkeys(take(tags, "TI", "T1", "CT", "BT"))),
        "abstract": " ".join(dict.fromkeys(take(tags, "AB", "N2"))),
        "authors": authors[0] if len(authors) == 1 and re.search(";|, .*, .*,", authors[0]) else authors,
        "year": take_one(tags, *(tag for tag in ("PY", "Y1", "DA", "YR") if as_year(tags.get(tag)))),
        "venue": take_one(tags, "JF", "T2", "JO", "BT", "C3", "JA", "J2", "J1", "JN"),
        "url": take_one(tags, "UR", "UL", "LK").partition("\n")[0],
        "doi": take_one(tags, "DO", "DI") or _doi_elsewhere(tags),
        "pmid": _pmid(tags),
        "keywords": split_lines(take(tags, "KW", "K1")),
    }
    if tags.get("SP") and tags.get("EP"):
        tags["SP"] = [f"{take(tags, 'SP')[0]}-{take(tags, 'EP')[0]}"]
    if tags.get("TY") == [_TYPES[usual_kind(row["venue"])]]:
        del tags["TY"]
    return with_remainder(row | leftovers(tags, _EXTRAS), "".join(ours).removeprefix(_OURS))


def _doi_elsewhere(tags: Tags) -> str:
    found = (parse_identifier(value) for tag in ("L3", "M3", "L2") for value in tags.get(tag, []))
    return next((str(identifier) for identifier in found if identifier), "")


def _pmid(tags: Tags) -> str:
    """Each provider has its own place for it, which others use for other numbers."""
    provider = " ".join(tags.get("DB", []) + tags.get("DP", [])).lower()
    if "embase" in provider:
        return take_one(tags, "PM", "C5")
    if "scopus" in provider:
        return take_one(tags, "PM", "C2")
    return take_one(tags, "PM", "AN") if re.search("pubmed|medline|nlm", provider) else take_one(tags, "PM")


def write(entries: Iterable[Entry], out: TextIO, *, complete: bool) -> None:
    """With `complete`, what RIS has no tag for is written too."""
    for paper, details in entries:
        tags = {
            tag: kept for tag, values in _to_tags(paper).items() if (kept := [" ".join(v.split()) for v in values if v])
        }
        if complete and (rest := remainder(paper, to_row(dict(tags)))):
            tags["C8"] = [*tags.get("C8", []), _OURS + rest]
        tags["N1"] = [*tags.get("N1", []), *found_by(details)]
        out.writelines(f"{tag}  - {value}\n" for tag, values in tags.items() for value in values)
        out.write("ER  - \n\n")


def _to_tags(paper: Paper) -> Tags:
    kind = _TYPES.get(str(paper.extra.get("entrytype")), _TYPES[usual_kind(paper.venue)])
    tags = {
        "TY": [kind],
        "ID": [paper.id],
        "TI": [paper.title],
        "AU": [family_first(name) for name in paper.authors],
        "PY": [str(paper.year or "")],
        "T2": [paper.venue],
        "AB": [paper.abstract],
        "DO": [paper.doi],
        "UR": [paper.url],
        "KW": list(paper.keywords),
    }
    for name, value in {**paper.extra, **citation_details(paper)}.items():
        tag, values = _TAGS.get(name, name), value if isinstance(value, list) else [value]
        is_free = tag not in tags or (tag == "TY" and len(values) == 1 and bool(values[0]))
        if is_free and re.fullmatch(r"(?!ER)[A-Z][A-Z0-9]", tag) and all(isinstance(item, str) for item in values):
            tags[tag] = [item for item in values if item.isprintable() and item.strip()] or tags.get(tag, [])
    if pages := re.fullmatch(r"(\w+)-(\w+)", "".join(tags.get("SP", []))):
        tags["SP"], tags["EP"] = [pages[1]], [pages[2]]
    return tags
