"""What BibTeX and RIS have no field for, carried in one extra field so that an export loses nothing."""

import json
from typing import Any

from explorer.formats.records.columns import FIELDS
from explorer.formats.records.fields import to_paper
from explorer.formats.source import Row
from explorer.paper import Paper


def remainder(paper: Paper, read_back: Row) -> str:
    """As JSON, whatever of the paper is missing or different in `read_back`; empty if that is nothing."""
    copy = to_paper(read_back)
    rest: dict[str, Any] = {
        name: getattr(paper, name) for name in FIELDS if getattr(paper, name) != getattr(copy, name)
    }
    if rest.keys() & {"authors", "citation_names"}:  # the one is read in the light of the other
        rest |= {"authors": paper.authors, "citation_names": paper.citation_names}
    for name in {**paper.extra, **copy.extra}:
        if paper.extra.get(name) != copy.extra.get(name):
            rest[f"extra.{name}"] = paper.extra.get(name)
    return json.dumps(rest, separators=(",", ":")) if rest else ""


def with_remainder(row: Row, text: str) -> Row:
    """Complete a row. A remainder that another program has mangled is kept as an unknown column."""
    try:
        rest = dict(json.loads(text or "{}"))
    except (ValueError, TypeError, RecursionError):
        return row | {"extra.paper-explorer": text}
    return {name: value for name, value in row.items() if name in FIELDS or f"extra.{name}" not in rest} | rest
