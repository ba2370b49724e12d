"""EndNote's XML, which Zotero and Mendeley write too."""

import re
from xml.etree.ElementTree import Element

from explorer.formats.records.author_lists import from_endnote
from explorer.formats.records.columns import EXACT
from explorer.formats.records.dates import as_year, fullest_date
from explorer.formats.source import Row
from explorer.formats.xml.elements import text_at, texts_at

_EXTRAS = {"volume": "volume", "issue": "number", "pages": "pages", "publisher": "publisher", "note": "notes"}
_ROLES = ("authors", "secondary-authors", "tertiary-authors")
_KEPT = ("label", "isbn", "language", "accession-num", "research-notes", *(f"custom{n}" for n in range(1, 8)))


def record_to_row(record: Element) -> Row:
    provider = text_at(record, "remote-database-provider") + text_at(record, "remote-database-name")
    year, day = text_at(record, "dates/year"), text_at(record, "dates/pub-dates/date")
    kind = record.find("ref-type")
    people = {role: list(map(from_endnote, texts_at(record, f"contributors/{role}/author"))) for role in _ROLES}
    name = "" if kind is None else kind.get("name", "")
    if name == "Edited Book":
        people["authors"], people["secondary-authors"] = [], people["authors"] or people["secondary-authors"]
    elif name in ("Book", "Thesis"):  # here they edit its series, or advise
        people["secondary-authors"] = people["tertiary-authors"] if name == "Book" else []
    return {
        **EXACT,
        "title": text_at(record, "titles/title", "title"),
        "abstract": texts_at(record, "abstract"),
        "authors": people["authors"],
        "year": year or day,
        "date": fullest_date(year, day),
        "venue": text_at(record, "periodical/full-title", "titles/secondary-title"),
        "url": text_at(record, "urls/related-urls/url", "urls/web-urls/url"),
        "doi": text_at(record, "electronic-resource-num"),
        "pmid": text_at(record, "accession-num") if re.search("(?i)nlm|pubmed|medline", provider) else "",
        "keywords": texts_at(record, "keywords/keyword"),
        "type": name,
        "editor": people["secondary-authors"],
        "series": text_at(record, "titles/tertiary-title", *["titles/secondary-title"] * name.endswith("Book")),
        "place": text_at(record, "pub-location"),
        "publication type": text_at(record, "work-type"),
        "edition": "" if as_year(edition := text_at(record, "edition")) else edition,  # or the date it went online
        **{f"extra.{name}": text_at(record, tag) for name, tag in _EXTRAS.items()},
        **{tag: text_at(record, tag) for tag in _KEPT},
    }
