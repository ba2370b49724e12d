"""XML, parsed without ever expanding or fetching an entity."""

import io
import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import Element, ParseError

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from explorer.errors import UnreadableFile
from explorer.formats.limits import DEEPEST
from explorer.formats.source import Item, Source
from explorer.formats.xml.endnote import record_to_row
from explorer.formats.xml.pubmed import article_to_row

# XML does not allow these, but EndNote writes whatever was pasted into it.
_FORBIDDEN = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]|&#(?:x0*1?[0-9A-Fa-f]|0*(?:[12]?\d|3[01]));")
_RECORDS = {"PubmedArticle": article_to_row, "PubmedBookArticle": article_to_row, "record": record_to_row}


def parse_xml(data: bytes) -> Element:
    """The root of a document. Raises `UnreadableFile` if it is malformed, too deep or declares entities."""
    *_, root = _elements(io.BytesIO(data))
    return root


def read(source: Source) -> Iterator[Item]:
    if source.head.lstrip()[:15].lower().startswith(("<!doctype html", "<html")):
        raise UnreadableFile("it is a web page. Export the papers from that site as RIS, BibTeX or CSV.")
    found, tag = False, ""
    # As text, since editors change a file's encoding and leave its declaration as it was.
    for element in _elements(io.StringIO(_FORBIDDEN.sub(" ", source.text()).lstrip())):
        tag = element.tag
        if tag in _RECORDS:
            found = True
            yield _RECORDS[tag](element)
            element.clear()
    if not found:
        raise UnreadableFile(f"this XML (<{tag[-60:]}>) has no PubMed or EndNote records. Export RIS, BibTeX or CSV.")


def _elements(file: IO[bytes] | IO[str]) -> Iterator[Element]:
    """Each element as it ends."""
    depth = 0
    try:
        for event, element in iterparse(file, events=("start", "end")):
            depth += 1 if event == "start" else -1
            if depth > DEEPEST:
                raise UnreadableFile(f"the XML is nested more than {DEEPEST} levels deep.")
            if event == "end":
                yield element
    except DefusedXmlException:
        raise UnreadableFile("the XML declares entities, which are never expanded. Remove its DOCTYPE.") from None
    except (ParseError, LookupError, ValueError) as error:
        raise UnreadableFile(f"the XML is malformed ({error}). Download or export it again.") from None
