"""EndNote's tagged text (.enw), which Google Scholar and many publishers offer."""

import re
from collections.abc import Iterator

from explorer.formats.records.author_lists import from_endnote
from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged.lines import Tags, copies, dates_in, leftovers, read_tagged, split_lines, take, take_one

_LINE = re.compile(r"(%\S)(?: (.*)|$)")
_EXTRAS = {"%V": "volume", "%N": "issue", "%P": "pages", "%I": "publisher", "%0": "type"}
_COPIES = {"%7": "edition", "%9": "publication type"}


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, _to_row, first="%0")


def _to_row(tags: Tags) -> Row:
    dates = dates_in(tags, "%D", "%8")
    row = {
        "id": take_one(tags, "%F"),
        "title": take_one(tags, "%T"),
        "abstract": take(tags, "%X"),
        "authors": list(map(from_endnote, split_lines(take(tags, "%A")))),
        "year": take_one(tags, "%D", "%8"),
        "venue": take_one(tags, "%J", "%B"),
        "url": take_one(tags, "%U"),
        "doi": take_one(tags, "%R"),
        "keywords": split_lines(take(tags, "%K")),
    }
    return row | dates | leftovers(tags, _EXTRAS) | copies(tags, _COPIES)
