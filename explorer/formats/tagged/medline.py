"""MEDLINE, which PubMed saves as .nbib or .txt."""

import re
from collections.abc import Iterator
from typing import Any

from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged.lines import Tags, named, read_tagged, take, take_one

_LINE = re.compile(r" {0,3}(?=[A-Z ]{4}-|PMID -)([A-Z]{2,4}) *-(?: ?(.*))")
_TAG_NAMES = {
    "PT": "publication type",
    "VI": "volume",
    "IP": "issue",
    "PG": "pages",
    "LA": "language",
    "MH": "mesh",
    "PMC": "pmcid",
    "EN": "edition",
    "ISBN": "isbn",
    "PB": "publisher",
    "FED": "editor",
    "CTI": "series",
}


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, _to_row, first="PMID")


def _to_row(wrapped: Tags) -> Row:
    tags = {tag: [value.replace("\n", " ") for value in values] for tag, values in wrapped.items()}
    pmid = take_one(tags, "PMID")
    row: Row = {
        "citation": {"type": "chapter" if "TI" in tags else "book"} if "BTI" in tags else {},
        "pmid": pmid,
        "url": pmid and f"https://pubmed.ncbi.nlm.nih.gov/{pmid}/",
        "title": take_one(tags, "TI", "BTI", "TT"),
        "abstract": take(tags, "AB") or take_one(tags, "OAB"),
        "authors": _authors(tags),
        "year": take_one(tags, "DP"),
        "venue": take_one(tags, "JT", "TA", "BTI"),
        "doi": next((value for value in tags.get("AID", []) + tags.get("LID", []) if value.endswith("[doi]")), ""),
        "keywords": take(tags, "OT"),
    }
    return row | details(tags)


def details(tags: Tags) -> Row:
    """The tags that none of a paper's own fields takes. PL is a book's place, but a journal's country."""
    return named(tags, _TAG_NAMES | ({"PL": "place"} if "PB" in tags else {}))


def _authors(tags: Tags) -> list[Any]:
    """People and groups. Groups come first if the record opens with one."""
    groups = [{"literal": name.removesuffix(".")} for name in tags.get("CN", [])]
    first = next((tag for tag in tags if tag in ("FAU", "AU", "CN")), "")
    people = take(tags, "FAU", "AU")
    return [*groups, *people] if first == "CN" else [*people, *groups]
