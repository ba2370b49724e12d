"""Records whose lines each open with a field's name, as NoteExpress, CNKI and Org mode write them."""

import re
from collections import Counter
from collections.abc import Iterator

from explorer.formats.records.columns import plan_columns
from explorer.formats.source import Item, Row, Source

_LINE = re.compile(
    r"\s*(?:\{([^{}]{1,40})\}[:：]|([A-Za-z]{2,20}-[\u3400-\u9fff]{1,10})[:：]|:([A-Za-z_-]{2,30}):(?=\s|$))\s*(.*)"
)
_ORG_HEADING = re.compile(r"\*+\s+(?:(?:TODO|DONE)\s)?(.*?)(?:\s+:[\w:@]+:)?\s*$")
_NAMES = {"CUSTOM_ID": "id", "Summary-摘要": "abstract", "Source-文献来源": "venue", "PubTime-发表时间": "date"}


def recognises(head: str) -> bool:
    lines = [line for line in head.split("\n")[:200] if line.strip()]
    labels = Counter(label for label, _ in map(_split, lines) if label)
    has_title = "title" in plan_columns(tuple(labels)) or ("PROPERTIES" in labels and "AUTHOR" in labels)
    return has_title and len(labels) > 1 and 3 * labels.total() > len(lines)


def read(source: Source) -> Iterator[Item]:
    lines = source.text().split("\n")
    return _org_entries(lines) if ":PROPERTIES:" in source.head else _records(lines)


def _split(line: str) -> tuple[str, str]:
    """A line's label, which may be empty, and its text."""
    match = _LINE.match(line)
    return (match[1] or match[2] or match[3], match[4].strip()) if match else ("", line.strip())


def _records(lines: list[str]) -> Iterator[Row]:
    """A record opens where the file's first label, or its title's, comes again."""
    record: Row = {}
    name = ""
    for label, text in map(_split, lines):
        label = _NAMES.get(label, label)
        if label in record and (label == next(iter(record)) or "title" in plan_columns((label,))):
            yield record
            record = {}
        name = label or name
        if name and (text or label):
            record[name] = f"{record[name]}{'; ' if label else ' '}{text}" if record.get(name) else text
    yield record


def _org_entries(lines: list[str]) -> Iterator[Row]:
    """Each heading that has properties. The heading is the title, unless a property gives that."""
    heading = ""
    properties: Row = {}
    for line in lines:
        label, text = _split(line)
        if match := _ORG_HEADING.match(line[:2000]):
            heading = match[1]
        elif label == "END" and properties:
            yield {"title": heading} | properties
            heading, properties = "", {}
        elif label and text:
            properties["extra.note" if label.lower() == "note" else _NAMES.get(label, label.lower())] = text
    if properties:
        yield {"title": heading} | properties
