"""Bibliographies in YAML: CSL's, which pandoc and Quarto use, and Hayagriva's, which Typst uses."""

from collections.abc import Iterator
from typing import Any

import yaml

from explorer.errors import UnreadableFile
from explorer.formats.json import csl, hayagriva
from explorer.formats.limits import DEEPEST
from explorer.formats.records.values import dig
from explorer.formats.source import Broken, Item, Source

# The base loader leaves every value as text, so that 0704.0010 and "No" stay what they are.
_LOADER = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def read(source: Source) -> Iterator[Item]:
    text = source.text()
    try:
        _check_shape(text)
        documents = list(yaml.load_all(text, _LOADER))
    except (yaml.YAMLError, ValueError, OverflowError) as error:  # the last two for an escape such as \U99999999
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
    elif hayagriva.is_bibliography(items):
        for key, entry in items.items():
            yield hayagriva.entry_to_row(key, entry) if isinstance(entry, dict) else Broken(f"{key!r} has no fields")
    else:
        raise UnreadableFile("this YAML has no list of references. Export CSL YAML, CSL-JSON, RIS or BibTeX.")
