"""Writing CSV that is safe to open in a spreadsheet, and that `add` reads back as the same papers."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from explorer.formats.records.citation import CITATION_FIELDS
from explorer.formats.records.columns import EXACT, FIELDS, column_key, plan_columns
from explorer.formats.records.fields import to_paper
from explorer.formats.source import Entry
from explorer.paper import Paper

_NAMES = ("authors", "citation_names")


def other_columns(papers: Iterable[Paper]) -> tuple[list[str], list[str]]:
    """The names that any of the papers has in its `citation`, and in its `extra`."""
    cited: set[str] = set()
    extras: dict[str, Any] = {}
    for paper in papers:
        cited.update(paper.citation)
        extras.update(dict.fromkeys(paper.extra))
    return [name for name in CITATION_FIELDS if name in cited], list(extras)


def write(
    entries: Iterable[Entry], out: TextIO, *, details: Sequence[str], others: tuple[list[str], list[str]]
) -> None:
    """A table with the columns `details`, then a paper's fields, then its `other_columns`."""
    cited, extras = others
    own = (*details, *FIELDS, *(f"citation.{name}" for name in cited))
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(map(safe_cell, [*own, *(_extra_column(name, own) for name in extras)]))
    for paper, detail in entries:
        fields = [
            _listed(paper, name) if isinstance(value := getattr(paper, name), tuple) else value for name in FIELDS
        ]
        rest = [*map(paper.citation.get, cited), *map(paper.extra.get, extras)]
        writer.writerow(map(safe_cell, [*map(detail.get, details), *fields, *rest]))


def _extra_column(name: str, own: tuple[str, ...]) -> str:
    """A name under which the column is not mistaken for one of ours."""
    is_field = any(name in names for names in plan_columns((*FIELDS, name)).values())
    clashes = column_key(name) in map(column_key, own) or name.startswith(("extra.", "citation."))
    return f"extra.{name}" if is_field or clashes else name


def _listed(paper: Paper, field: str) -> str:
    """Items between semicolons or, where that would be read back as other items, as JSON."""
    items = getattr(paper, field)
    text = "; ".join(items)
    names = {"authors": paper.authors, "citation_names": paper.citation_names} if field in _NAMES else dict(EXACT)
    is_plain = not items or getattr(to_paper(names | {field: text}), field) == items
    return text if is_plain else json.dumps(items, ensure_ascii=False)


def safe_cell(value: Any) -> Any:
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False)
    if not isinstance(value, str):
        return value
    # A spreadsheet would run it as a formula; the apostrophe says that it is text.
    return ("'" if re.match(r"'*[=+\-@\t\r]", value) else "") + value.replace("\r\n", "\n").replace("\r", "\n")
