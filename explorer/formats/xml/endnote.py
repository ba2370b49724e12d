"""EndNote's XML, which Zotero and Mendeley write too."""

import re
from xml.etree.ElementTree import Element

from explorer.formats.source import Row
from explorer.formats.xml.elements import text_at, texts_at

_EXTRAS = {"volume": "volume", "issue": "number", "pages": "pages", "publisher": "publisher", "note": "notes"}
_KEPT = ("label", "isbn", "language", "accession-num", "research-notes", *(f"custom{n}" for n in range(1, 8)))


def record_to_row(record: Element) -> Row:
    provider = text_at(record, "remote-database-provider") + text_at(record, "remote-database-name")
    return {
        "title": text_at(record, "titles/title", "title"),
        "abstract": texts_at(record, "abstract"),
        "authors": texts_at(record, "contributors/authors/author"),
        "year": text_at(record, "dates/year", "dates/pub-dates/date"),
        "venue": text_at(record, "periodical/full-title", "titles/secondary-title"),
        "url": text_at(record, "urls/related-urls/url", "urls/web-urls/url"),
        "doi": text_at(record, "electronic-resource-num"),
        "pmid": text_at(record, "accession-num") if re.search("(?i)nlm|pubmed|medline", provider) else "",
        "keywords": texts_at(record, "keywords/keyword"),
        **{name: text_at(record, tag) for name, tag in _EXTRAS.items()},
        **{tag: text_at(record, tag) for tag in _KEPT},
    }
