"""EndNote's tagged text (.enw), which Google Scholar and many publishers offer."""

import re
from collections.abc import Iterator

from explorer.formats.records.author_lists import from_endnote
from explorer.formats.source import Item, Row, Source
from explorer.formats.tagged.lines import Tags, dates_in, named, read_tagged, split_lines, take, take_one

_LINE = re.compile(r"(%\S)(?: (.*)|$)")
_TAG_NAMES = {
    "%0": "type",
    "%9": "publication type",
    "%V": "volume",
    "%N": "issue",
    "%P": "pages",
    "%7": "edition",
    "%E": "editor",
    "%?": "translator",
    "%S": "series",
    "%I": "publisher",
    "%C": "place",
    "%@": "issn",
}


def read(source: Source) -> Iterator[Item]:
    return read_tagged(source, _LINE, _to_row, first="%0")


def _to_row(tags: Tags) -> Row:
    dates = dates_in(tags, "%D", "%8")
    if tags.get("%0") == ["Edited Book"] and "%A" in tags and "%E" not in tags:
        tags["%E"] = tags.pop("%A")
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
    return row | dates | details(tags)


def details(tags: Tags) -> Row:
    """The tags that none of a paper's own fields takes."""
    return named(tags, _TAG_NAMES)
