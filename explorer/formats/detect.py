"""Which format a file is in, by its content."""

import re
from collections.abc import Iterator
from importlib import import_module

from explorer.errors import UnreadableFile
from explorer.formats.decoding import BINARY
from explorer.formats.documents.structured import is_structured
from explorer.formats.source import Item, Source
from explorer.formats.tables.delimited import find_layout
from explorer.formats.tagged import labelled

_READERS = {
    "bibtex": "bibtex.bibtex_reader",
    "delimited": "tables.delimited",
    "endnote_tagged": "tagged.endnote",
    "json": "json.json_reader",
    "labelled": "tagged.labelled",
    "medline": "tagged.medline",
    "parquet": "tables.parquet",
    "pdf": "documents.pdf",
    "plain_list": "documents.plain_list",
    "refworks": "tagged.refworks",
    "ris": "tagged.ris",
    "spreadsheet": "tables.spreadsheet",
    "wos": "tagged.wos",
    "xml": "xml.xml_reader",
    "yaml": "json.yaml",
    "zotero": "zotero.zotero_reader",
}
_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "spreadsheet", b"\xd0\xcf\x11\xe0": "spreadsheet"}
_OPENINGS = {
    "xml": re.compile(r"<(?:\?xml|!|(?!(?:p|b|i|em|h\d|jats:\w+)\b)[A-Za-z][\w:-]*[\s>])"),
    "json": re.compile(
        r"(?:(?://|#).*\n\s*+)*+"  # comments
        r"""(?:\{\s*["}']|\[\s*(?:[{"]|\[(?![A-Za-z])|(?:null|-?[\d.]+)\s*,|(?:null\s*)?\]\s*\Z))|.*\n\{ ?\""""
    ),
    "yaml": re.compile(
        r"(?:(?:#|---|[a-z-]+: *+\S).*+\n\s*+)*+(?:references: *\n\s*+-\s+[\w-]+:|- +(?:id|type):.*\n +[\w-]+:"
        r"|[\w:.-]+: *\n +(?:type|title|author):)"
    ),
}
_SIGNATURES = {
    "bibtex": re.compile(r"^[ \t]*@[a-z]+[ \t]*[{(]", re.MULTILINE | re.IGNORECASE),
    "ris": re.compile(
        r"^[ \t]*(?:TY|TI|T1|ER)[ \xa0\t]{1,3}[-–](?:\s|$)|^TY[ \t]*-[ \t]*[A-Z]+$", re.MULTILINE | re.IGNORECASE
    ),
    "refworks": re.compile(r"^RT [A-Z].*\n+[A-Z][A-Z0-9] ", re.MULTILINE),
    "medline": re.compile(r"^[ \t]*PMID ?- ?\d", re.MULTILINE),
    "wos": re.compile(r"^FN (?:Clarivate|Thomson|ISI)|^PT [A-Z] *\n[A-Z][A-Z0-9] ", re.MULTILINE),
    "endnote_tagged": re.compile(r"^%0 \w.*\n+%\w ", re.MULTILINE),
}
# PubMed's "Abstract (text)", and the "Plain text" of Scopus and Cochrane, would pass for plain lists.
_PRINTOUT = re.compile(
    r"Record #1 of \d+\s+ID: |Scopus\s+EXPORT DATE.*+\s*+(?!@)|1\. (?=.{0,300}\d{4})(?s:.)*?\nPMID: \d"
)
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x19\x7f-\x9f\ue000-\uf8ff\ufffd]")


def read_any(source: Source) -> Iterator[Item]:
    """Read with the module for the file's format, which is imported only now."""
    items: Iterator[Item] = import_module(f"explorer.formats.{_READERS[_format_of(source)]}").read(source)
    return items


def _format_of(source: Source) -> str:
    start = source.start(1024)
    if start[:4] in _MAGIC:
        return _MAGIC[start[:4]]
    if start.startswith(b"SQLite format 3\0"):
        return "zotero"
    if re.search(rb"(?:\A|[\r\n])\W*%PDF-\d", start):
        return "pdf"
    if start.startswith((b"BZh9", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf")) or start[257:262] == b"ustar":
        raise UnreadableFile("it is an archive. Unpack it, and add what is inside.")
    head = source.head.lstrip() if start else ""
    if not head:
        raise UnreadableFile("it is empty.")
    if len(_UNPRINTABLE.findall(head[:4000])) > 2 + len(head[:4000]) / 50:
        raise UnreadableFile(BINARY)
    if _PRINTOUT.match(head):
        raise UnreadableFile('it is a database\'s text for printing. Export the papers as RIS, CSV or "PubMed".')
    if head.startswith(("{\\rtf", "\\documentclass")) or source.suffix == "pdf":
        raise UnreadableFile("it is not a list of papers, nor a sound PDF. Export them as RIS, BibTeX, CSV or text.")
    if source.suffix in ("yaml", "yml") and not head.startswith(("[", "{", "@")):
        return "yaml"
    for name, opening in _OPENINGS.items():
        if opening.match(head):
            return name
    # A table's cells may hold BibTeX, and an abstract anything, so what comes first decides.
    found = [(match.start(), name) for name, signature in _SIGNATURES.items() if (match := signature.search(head))]
    position, name = min(found, default=(len(head), "plain_list"))
    layout = find_layout(head[:position], source)
    if layout and layout.recognised:
        return "delimited"
    if found:
        return name
    if labelled.recognises(head):
        return "labelled"
    if not (layout and (source.columns or layout.separator == "\t" or source.suffix == "csv")) and is_structured(head):
        raise UnreadableFile("it is structured text in an unknown format. Export the papers as RIS, BibTeX or CSV.")
    return "delimited" if layout else "plain_list"
