"""A `zotero.sqlite`, as rows."""

import json
import re
import sqlite3
from collections.abc import Iterator
from html.parser import HTMLParser
from pathlib import Path
from typing import IO

from explorer.errors import UnreadableFile
from explorer.formats.source import Row, SlottedRow, Source
from explorer.formats.zotero.copying import open_copy
from explorer.formats.zotero.library import Item, Library, read_tables
from explorer.notices import notice

_KEY_IN_EXTRA = re.compile(r"^[ \t]*Citation Key:[ \t]*(\S+)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_DATE = re.compile(r"(?!0000)\d{4}(?:-(?!00)\d\d(?:-(?!00)\d\d)?)?(?=[- ]|$)")
_HOUSEKEEPING = {"accessDate", "libraryCatalog"}
_ROLES = {"author": "author", "editor": "editor", "translator": "translator", "bookAuthor": "container-author"}
_BLOCKS = {"p", "div", "br", "li", "tr", "blockquote", "pre", "h1", "h2", "h3", "h4", "h5", "h6"}

_CitationKeys = dict[tuple[int, str], str]
"""By library and item."""


def read(source: Source) -> Iterator[Row]:
    library = read_library(source.path or source.stream())
    return (SlottedRow(item_to_row(item), item.slot) for item in library.items)


def read_library(database: Path | IO[bytes]) -> Library:
    """Safe while Zotero runs. Raises `UnreadableFile` with a clause that can follow "Cannot read FILE:"."""
    try:
        with open_copy(database) as connection:
            library = read_tables(connection)
    except sqlite3.DatabaseError as error:
        raise UnreadableFile(f"it is damaged, or not a library of Zotero 5 or later ({error}).") from None
    keys = _better_bibtex_keys(database.resolve().parent) if isinstance(database, Path) else {}
    for item in library.items:
        # Zotero has had a field for the key since 2026. Before that, Better BibTeX kept it apart or in `extra`.
        in_extra = _KEY_IN_EXTRA.search(item.fields.get("extra", ""))
        item.fields["citationKey"] = (
            item.fields.get("citationKey") or keys.get((item.library, item.key)) or (in_extra[1] if in_extra else "")
        )
    return library


def item_to_row(item: Item) -> Row:
    """The paper's id is its citation key. Zotero's own key for the item is an alias, or the id if there is no other."""
    fields = {name: value for name, value in item.fields.items() if name not in _HOUSEKEEPING}
    citation_key = fields.pop("citationKey", "")
    day = _DATE.match(fields.pop("date", ""))  # "2013-03-00 03/2013": zeros for what is unknown, then what was typed
    others = {role: "; ".join(map(_listed, people)) for role, people in item.creators.items() if role not in _ROLES}
    return {
        "id": citation_key or item.key,
        "aliases": [item.key] if citation_key else [],
        "title": fields.pop("title", ""),
        "abstract": fields.pop("abstractNote", ""),
        "authors": item.creators.get("author", []),
        "citation_names": (),
        "year": day[0][:4] if day else None,
        "date": day[0] if day else "",
        "venue": fields.pop("publicationTitle", "") or fields.get("conferenceName") or fields.get("publisher"),
        "url": fields.pop("url", ""),
        "doi": fields.pop("DOI", ""),
        "pmid": fields.pop("PMID", ""),
        "keywords": item.tags,
        "collections": [collection.name for collection in item.collections],
        "note": "\n\n".join(filter(None, map(_note_text, item.notes))),
        "citation": {field: item.creators.get(role, []) for role, field in _ROLES.items() if role != "author"},
        "extra": {"itemType": item.kind, **fields, **others, "is_retracted": item.retracted or None},
    }


def _listed(person: dict[str, str]) -> str:
    return ", ".join(filter(None, person.values()))


def _better_bibtex_keys(folder: Path) -> _CitationKeys:
    """It has a database from before 2026, and a file for read-only groups, whose items it cannot change."""
    readers = {"better-bibtex.sqlite": _keys_in_table, "better-bibtex/read-only.json": _keys_in_json}
    keys: _CitationKeys = {}
    for name, read_keys in readers.items():
        if (path := folder / name).is_file():
            try:
                keys |= read_keys(path)
            except (sqlite3.DatabaseError, UnreadableFile, OSError, ValueError, TypeError, KeyError):
                text = f"Cannot read Better BibTeX's citation keys from {path}. Updating it should mend that."
                notice("citation_keys_unread", text, path=str(path))
    return keys


def _keys_in_table(path: Path) -> _CitationKeys:
    with open_copy(path) as connection:
        rows = connection.execute("SELECT libraryID, itemKey, citationKey FROM citationkey")
        return {(library, item): key for library, item, key in rows}


def _keys_in_json(path: Path) -> _CitationKeys:
    return {(row["libraryID"], row["itemKey"]): row["citationKey"] for row in json.loads(path.read_bytes())}


class _NoteParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.lines = [""]

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self.lines[-1] += {"li": "- ", "sup": "^", "td": " ", "th": " "}.get(tag, "")

    def handle_endtag(self, tag: str) -> None:
        if tag in _BLOCKS and self.lines[-1].strip() != "-":  # a list item may wrap its text in a paragraph
            self.lines.append("")

    def handle_data(self, data: str) -> None:
        self.lines[-1] += data


def _note_text(html: str) -> str:
    """A note as plain text, with a line for each paragraph."""
    parser = _NoteParser()
    parser.feed(html)
    parser.close()
    return "\n".join(" ".join(line.split()) for line in parser.lines if line.strip())
