"""Writing CSV that is safe to open in a spreadsheet, and that `add` reads back as the same papers."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from explorer.formats.records.citation import Entry
from explorer.formats.records.columns import EXACT, FIELDS, column_key, plan_columns
from explorer.formats.records.fields import to_paper
from explorer.paper import Paper

_NAMES = ("authors", "citation_names")


def write(entries: Iterable[Entry], out: TextIO, *, details: Sequence[str], extras: Sequence[str]) -> None:
    """A table with the columns `details`, then a paper's fields, then `extras`."""
    own = (*details, *FIELDS)
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(_cell, [*own, *(_extra_column(name, own) for name in extras)]))
    for paper, detail in entries:
        fields = [
            _listed(paper, name) if isinstance(value := getattr(paper, name), tuple) else value for name in FIELDS
        ]
        writer.writerow(map(_cell, [*map(detail.get, details), *fields, *map(paper.extra.get, extras)]))


def _extra_column(name: str, own: tuple[str, ...]) -> str:
    """A name under which the column is not mistaken for one of ours."""
    is_field = any(name in names for names in plan_columns((*FIELDS, name)).values())
    clashes = column_key(name) in map(column_key, own) or name.startswith("extra.")
    return f"extra.{name}" if is_field or clashes else name


def _listed(paper: Paper, field: str) -> str:
    """Items between semicolons or, where that would be read back as other items, as JSON."""
    items = getattr(paper, field)
    text = "; ".join(items)
    names = {"authors": paper.authors, "citation_names": paper.citation_names} if field in _NAMES else dict(EXACT)
    is_plain = not items or getattr(to_paper(names | {field: text}), field) == items
    return text if is_plain else json.dumps(items, ensure_ascii=False)


def _cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    # A spreadsheet would run it as a formula; the apostrophe says that it is text.
    return ("'" if re.match(r"'*[=+\-@\t\r]", value) else "") + value.replace("\r\n", "\n").replace("\r", "\n")
