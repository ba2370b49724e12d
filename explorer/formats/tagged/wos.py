"""Web of Science: tagged text, and the same tags as a table's header."""

import re
from collections.abc import Iterator, Mapping, Sequence

from explorer.formats.records.author_lists import split_authors
from explorer.formats.records.references import identifiers_in
from explorer.formats.records.values import as_text
from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged.lines import Tags, dates_in, named, read_tagged, take_one

_LINE = re.compile(r"(?!FN |VR \d)([A-Z][A-Z0-9])(?: (.*)|$)")  # those two open the file
_ONE_A_LINE = {"AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"}
_TAG_NAMES = {
    "DT": "publication type",
    "VL": "volume",
    "IS": "issue",
    "BP": "start page",
    "EP": "end page",
    "AR": "article number",
    "SE": "series",
    "PU": "publisher",
    "SN": "issn",
    "BN": "isbn",
    "LA": "language",
    "ID": "keywords plus",
}


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, _unwrapped, first="PT", last="ER")


def _unwrapped(tags: Tags) -> Row:
    return to_row(
        {tag: "\n".join(lines).replace("\n", "; " if tag in _ONE_A_LINE else " ") for tag, lines in tags.items()}
    )


def _authors(tags: Tags) -> list[str]:
    """People, then the groups that signed with them. The group behind a book counts only where there is nobody else."""
    people = as_text(take_one(tags, "AF", "AU"))
    groups = as_text(tags.get("CA") or (None if people else tags.get("GP")))
    return [*split_authors(f"{people};"), *(f"{{{group.strip()}}}" for group in groups.split(";"))]


def is_header(names: Sequence[str]) -> bool:
    tags = {name.strip().upper() for name in names}
    return "TI" in tags and ("PT" in tags or "UT" in tags)


def to_row(record: Mapping[str, str]) -> Row:
    tags = {tag.upper() if len(tag) == 2 else tag: [value] for tag, value in record.items() if value != ""}
    dates = dates_in(tags, "PY", "PD") if "PY" in tags else dates_in(tags, "EA", "PD")
    row = {
        "id": take_one(tags, "UT"),
        "title": take_one(tags, "TI"),
        "abstract": take_one(tags, "AB"),
        "authors": _authors(tags),
        "year": take_one(tags, "PY", "EA", "PD"),
        "venue": take_one(tags, "SO", "CT"),
        "doi": take_one(tags, "DI"),
        "pmid": take_one(tags, "PM"),
        "keywords": take_one(tags, "DE"),
        "references": identifiers_in(as_text(tags.get("CR"))),
        "citation_count": as_text(tags.get("TC")),
    }
    return row | dates | details(tags)


def details(tags: Tags) -> Row:
    """The tags that none of a paper's own fields takes. The editors stand in one text, which `to_paper` divides."""
    editors = as_text(take_one(tags, "BE"))
    return named(tags, _TAG_NAMES) | {"extra.editor": editors and f"{editors};"}
