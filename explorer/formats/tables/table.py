"""Rows of cells, from a delimited file or a sheet, as records: finding the header, or doing without one."""

import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from statistics import median
from typing import Any

from explorer.errors import UnreadableFile
from explorer.formats.limits import MOST_COLUMNS
from explorer.formats.records.columns import column_key, describe_columns, plan_columns
from explorer.formats.records.values import as_text
from explorer.formats.source import Broken, Item, Row, Source
from explorer.formats.tagged import wos
from explorer.identity.identifiers import parse_identifier

log = logging.getLogger(__name__)

Cells = Sequence[Any]

SAMPLE_ROWS = 60
_LONGEST_NAME = 80
_TOTAL = re.compile(r"(?i) *(?:(?:grand |sub)?total|summe?|gesamt|合计|总计)\b[\W\d]*")
_GUARDED = re.compile(r"""'('*[=+\-@\t\r].*)|="([^"]*)\"""", re.DOTALL)


def find_header(rows: Sequence[Cells], columns: Mapping[str, str]) -> tuple[int, int]:
    """How many fields the likeliest header names, and its place among the rows."""
    scores = [_fields_named(row, columns) for row in rows]
    return max(scores, default=0), scores.index(max(scores)) if scores else 0


def is_sideways(rows: Sequence[Cells]) -> bool:
    """Whether each row holds one field of a record, as in Embase's "fields by row"."""
    labels = [row[0] for row in rows if row]
    return "TITLE" in labels and not {"AUTHOR NAMES", "ABSTRACT", "SOURCE"}.isdisjoint(labels)


def read_table(rows: Iterable[Cells | Broken], source: Source) -> Iterator[Item]:
    """One item for each row below the header that is not empty."""
    filled = (row for row in rows if isinstance(row, Broken) or any(map(_is_filled, row)))
    sample = list(islice(filled, SAMPLE_ROWS))
    cells = [() if isinstance(row, Broken) else row for row in sample]
    if is_sideways(cells):
        yield from _sideways(chain(sample, filled))
        return
    if any(len(row) > MOST_COLUMNS for row in cells[:1]):
        raise UnreadableFile(f"it has more than {MOST_COLUMNS:,} columns. Save it with fewer.")
    score, place = find_header(cells, source.columns)
    if score:
        header, body = cells[place], sample[place + 1 :]
        names = _names(header[:MOST_COLUMNS])
    elif sample:
        header, body, names = (), sample, _guess_names(cells, source)
    else:
        return
    plan = plan_columns(tuple(names), source.columns)
    for field, column in source.columns.items():
        if [column_key(name) for name in plan.get(field.lower(), [])] != [column_key(column)]:
            raise UnreadableFile(f"it has no column {column!r}. Found: {', '.join(names)[:400]}")
    is_wos = wos.is_header(names)
    for row in chain(body, filled):
        if isinstance(row, Broken):
            yield row
        elif row != header:  # exports that were joined repeat it
            record = _record(names, row)
            yield wos.to_row(record) if is_wos and isinstance(record, dict) else record


def _record(names: list[str], row: Cells) -> Row | Broken:
    if len(names) == 1 and len(row) > 1:
        row = [", ".join(as_text(cell) for cell in row if _is_filled(cell))]
    if any(map(_is_filled, row[len(names) :])):
        return Broken(f"{len(row)} cells under {len(names)} columns; put quotes around text that holds the separator")
    if _is_total(row):
        return Broken("a row of totals")
    record = dict.fromkeys(names, "")
    record.update(zip(names, map(_cell, row), strict=False))
    return record


def _is_total(row: Cells) -> bool:
    label, *rest = islice(filter(_is_filled, row), 50)
    return bool(_TOTAL.fullmatch(as_text(label))) and not any(re.search(r"[^\W\d]{3}", as_text(cell)) for cell in rest)


def _cell(value: Any) -> Any:
    """Undo the two ways of telling a spreadsheet that a cell is text."""
    if not isinstance(value, str):
        return value
    if value[:1] in "'=" and (guarded := _GUARDED.fullmatch(value)):
        return guarded[1] or guarded[2]
    return value.strip()


def _is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _fields_named(row: Cells, columns: Mapping[str, str]) -> int:
    filled = list(filter(_is_filled, row[:300]))
    names = tuple(cell for cell in filled if isinstance(cell, str) and len(cell) <= _LONGEST_NAME)
    if 2 * len(names) <= len(filled):
        return 0
    plan = plan_columns(names, {field: column for field, column in columns.items() if not column.isdigit()})
    return len(plan) + bool(plan.keys() & {"title", "abstract"})


def _names(header: Cells) -> list[str]:
    names: dict[str, None] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(as_text(_cell(cell)).split()) or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _guess_names(rows: Sequence[Cells], source: Source) -> list[str]:
    """Name the columns of a table without a header by what they hold, or else by their numbers."""
    width = min(MOST_COLUMNS, max(map(len, rows)))
    first = next((row for row in rows if 2 * sum(map(_is_filled, row)) > width), rows[0])
    names = [str(number) for number in range(1, width + 1)]
    if source.columns and set(source.columns.values()) <= set(names):
        return names
    if all(_words(as_text(cell)) < 5 for cell in first):
        raise UnreadableFile(describe_columns(_names(first)))
    kinds = [
        _kind([as_text(row[i]).strip() for row in rows if i < len(row) and _is_filled(row[i])]) for i in range(width)
    ]
    if kinds.count("title") > 1 or kinds.count("abstract") > 1 or not {"title", "abstract"} & set(kinds):
        raise UnreadableFile(
            "it has no header row. Add one, or number the columns: --column title=1 --column abstract=2."
        )
    counts = Counter(kinds)
    names = [kind if kind and counts[kind] == 1 else name for kind, name in zip(kinds, names, strict=True)]
    log.warning("%s has no header row. Its columns were read as: %s.", source.name, ", ".join(names))
    return names


def _kind(cells: list[str]) -> str:
    def mostly(pattern: str) -> bool:
        return 2 * sum(bool(re.fullmatch(pattern, cell[:300])) for cell in cells) > len(cells)

    if not cells:
        return ""
    if mostly(r"(19|20)\d\d"):
        return "year"
    if mostly(r"https?://\S+"):
        return "url"
    if parse_identifier(cells[0]):
        return "doi"
    if mostly(r"[^\s;,]+(?: [^\s;,]+){0,2}(?:(?:[;,]| and) [^\s;,a-z][^\s;,]*(?: [^\s;,]+){0,2})+;?"):
        return "authors"
    words = median(map(_words, cells))
    return "abstract" if words > 25 else "title" if words >= 3 and 2 * len(set(cells)) > len(cells) else ""


def _words(text: str) -> int:
    return len(text.split()) + len(re.findall("[\u3040-\u9fff]", text)) // 2


def _sideways(rows: Iterable[Cells | Broken]) -> Iterator[Item]:
    record: Row = {}
    for row in rows:
        if isinstance(row, Broken):
            yield row
            continue
        if row[0] == "TITLE" and record:
            yield record
            record = {}
        if record or row[0] == "TITLE":
            record[as_text(row[0])] = "; ".join(as_text(cell) for cell in row[1:] if _is_filled(cell))
    yield record
