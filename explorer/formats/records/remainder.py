"""What BibTeX and RIS have no field for, carried in one extra field so that a private export loses nothing."""

import json

from explorer.formats.records.columns import FIELDS
from explorer.formats.records.fields import to_paper
from explorer.formats.source import Row
from explorer.paper import Paper

_OWN = (*FIELDS, "citation")


def remainder(paper: Paper, read_back: Row) -> str:
    """As JSON, whatever of the paper is missing or different in `read_back`; empty if that is nothing."""
    rest = _differences(paper, to_paper(read_back))
    if "citation" in rest:  # which the columns would otherwise complete
        columns = (name for name, value in read_back.items() if value and name.startswith("extra."))
        rest |= {name: paper.extra.get(name.removeprefix("extra.")) for name in columns}
    if rest.keys() & _OWN:  # a column that a field held in full may not be held by its true value
        rest |= _differences(paper, to_paper(_completed(read_back, rest)))
    return json.dumps(rest, separators=(",", ":")) if rest else ""


def with_remainder(row: Row, text: str) -> Row:
    """Complete a row. A remainder that another program has mangled is kept as an unknown column."""
    try:
        rest = dict(json.loads(text or "{}"))
    except (ValueError, TypeError, RecursionError):
        return row | {"extra.paper-explorer": text}
    return _completed(row, rest)


def _completed(row: Row, rest: Row) -> Row:
    return {name: value for name, value in row.items() if name in _OWN or f"extra.{name}" not in rest} | rest


def _differences(paper: Paper, copy: Paper) -> Row:
    rest = {name: getattr(paper, name) for name in _OWN if getattr(paper, name) != getattr(copy, name)}
    if rest.keys() & {"authors", "citation_names"}:  # the one is read in the light of the other
        rest |= {"authors": paper.authors, "citation_names": paper.citation_names}
    for name in {**paper.extra, **copy.extra}:
        if paper.extra.get(name) != copy.extra.get(name):
            rest[f"extra.{name}"] = paper.extra.get(name)
    return rest
