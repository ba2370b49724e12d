"""Bibliographies in YAML: CSL's, which pandoc and Quarto use, and Hayagriva's, which Typst uses."""

from collections.abc import Iterator
from typing import Any

import yaml

from explorer.errors import UnreadableFile
from explorer.formats.json import csl
from explorer.formats.limits import DEEPEST
from explorer.formats.records.values import dig
from explorer.formats.source import Broken, Item, Row, Source

# The base loader leaves every value as text, so that 0704.0010 and "No" stay what they are.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(source: Source) -> Iterator[Item]:
    text = source.text()
    try:
        _check_shape(text)
        documents = list(yaml.load_all(text, _LOADER))
    except yaml.YAMLError as error:
        line = f" on line {mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
        remedy = "Indent with plain spaces, and put quotes around a text that has a colon."
        raise UnreadableFile(f"the YAML is malformed{line}. {remedy}") from None
    for document in filter(None, documents):
        yield from _items(document)


def _check_shape(text: str) -> None:
    """Deep nesting would crash the parser, and aliases can make a small file stand for a huge one."""
    depth = 0
    for event in yaml.parse(text, _LOADER):
        depth += isinstance(event, yaml.CollectionStartEvent) - isinstance(event, yaml.CollectionEndEvent)
        if depth > DEEPEST:
            raise UnreadableFile(f"the YAML is nested more than {DEEPEST} levels deep.")
        if isinstance(event, yaml.AliasEvent):
            raise UnreadableFile("the YAML has aliases (*name), which are never expanded. Export CSL-JSON or BibTeX.")


def _items(document: Any) -> Iterator[Item]:
    items = document.get("references", document) if isinstance(document, dict) else document
    if isinstance(items, list) and any(dig(item, "title") for item in items):
        for item in items:
            yield csl.item_to_row(item) if isinstance(item, dict) else Broken("a reference without fields")
    elif isinstance(items, dict) and items and all(dig(item, "type") and dig(item, "title") for item in items.values()):
        yield from (_hayagriva_to_row(key, item) for key, item in items.items())
    else:
        raise UnreadableFile("this YAML has no list of references. Export CSL YAML, CSL-JSON, RIS or BibTeX.")


def _hayagriva_to_row(key: str, item: Row) -> Row:
    """A work's journal or proceedings is its `parent`."""
    parent = dig(item, "parent", 0) or item.get("parent")
    own = {name: value for name, value in item.items() if name not in ("parent", "serial-number", "page-range")}
    inherited = {name: dig(parent, name) for name in ("volume", "issue", "publisher", "date")}
    numbers = {name: dig(item, "serial-number", name) for name in ("doi", "arxiv", "pmid", "isbn")}
    row = inherited | numbers | own | {"id": key, "venue": dig(parent, "title"), "pages": item.get("page-range")}
    row["extra.note"] = row.pop("note", None)  # for the reference list, not the user's own
    return row
