"""Web of Science: tagged text, and the same tags as a table's header."""

import re
from collections.abc import Iterator, Mapping, Sequence

from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged import leftovers, tagged_records, take_one

_LINE = re.compile(r"([A-Z][A-Z0-9])(?: (.*)|$)")
_ONE_A_LINE = {"AU", "AF", "BA", "BF", "BE", "CA", "GP", "C1", "CR"}
_EXTRAS = {"VL": "volume", "IS": "issue", "SN": "issn", "PU": "publisher", "LA": "language", "ID": "keywords plus"}


def read(source: Source) -> Iterator[Item]:
    for tags in tagged_records(source.lines(), _LINE, first="PT", last="ER"):
        yield to_row(
            {tag: "\n".join(lines).replace("\n", "; " if tag in _ONE_A_LINE else " ") for tag, lines in tags.items()}
        )


def is_header(names: Sequence[str]) -> bool:
    return "TI" in names and ("PT" in names or "UT" in names)


def to_row(record: Mapping[str, str]) -> Row:
    tags = {tag: [value] for tag, value in record.items() if value != ""}
    row = {
        "id": take_one(tags, "UT"),
        "title": take_one(tags, "TI"),
        "abstract": take_one(tags, "AB"),
        "authors": take_one(tags, "AF", "AU", "CA", "GP"),
        "year": take_one(tags, "PY", "EA", "PD"),
        "venue": take_one(tags, "SO", "CT"),
        "doi": take_one(tags, "DI"),
        "pmid": take_one(tags, "PM"),
        "keywords": take_one(tags, "DE"),
    }
    return row | leftovers(tags, _EXTRAS)
