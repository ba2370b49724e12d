"""Rows of cells, from a delimited file or a sheet, as records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from explorer.errors import UnreadableFile
from explorer.formats.limits import MOST_COLUMNS
from explorer.formats.records.columns import column_key, plan_columns
from explorer.formats.records.values import as_text
from explorer.formats.records.vancouver import split_vancouver
from explorer.formats.source import Broken, Item, Row, Source
from explorer.formats.tables.header import (
    SAMPLE_ROWS,
    Cells,
    column_names,
    find_header,
    guess_names,
    is_filled,
    is_header,
    runs_down,
    width,
)
from explorer.formats.tables.shifted import misplaced
from explorer.formats.tagged import wos
from explorer.notices import notice

_TOTAL = re.compile(r"(?i) *(?:(?:grand |sub)?total|summe?|gesamt|合计|总计)\b[\W\d]*")
_GUARDED = re.compile(r"""'('*[=+\-@\t\r].*)|="([^"]*)\"""", re.DOTALL)


def is_sideways(rows: Sequence[Cells]) -> bool:
    """Whether each row holds one field of a record, as in Embase's "fields by row"."""
    labels = [row[0] for row in rows if row]
    return "TITLE" in labels and not {"AUTHOR NAMES", "ABSTRACT", "SOURCE"}.isdisjoint(labels)


def read_table(rows: Iterable[Cells | Broken], source: Source) -> Iterator[Item]:
    """One item for each row that is not empty, a header or a caption."""
    filled = (row for row in rows if isinstance(row, Broken) or any(map(is_filled, row)))
    sample = list(islice(filled, SAMPLE_ROWS))
    cells = [() if isinstance(row, Broken) else row for row in sample]
    if not sample:
        return
    if is_sideways(cells):
        yield from _sideways(chain(sample, filled))
        return
    if len(cells[0]) > MOST_COLUMNS:
        raise UnreadableFile(f"it has more than {MOST_COLUMNS:,} columns. Save it with fewer.")
    if runs_down(cells):
        raise UnreadableFile("the names of its fields run down its first column. Save it with one row for each paper.")
    score, place = find_header(cells, source.columns)
    header, body = (cells[place], sample[place + 1 :]) if score else ((), sample)
    table = _Table(header if score else guess_names(cells, source), body, source)
    table.check_chosen_columns()
    yield from _above_header(cells[:place], header, source)
    for row in chain(body, filled):
        if isinstance(row, Broken):
            yield row
        elif score and (row == header or is_header(row)):  # tables that were joined have a header each
            header, table = row, _Table(row, (), source)
        else:
            yield table.record(row)


def _above_header(rows: Sequence[Cells], header: Cells, source: Source) -> Iterator[Broken]:
    """A row nearly as full as the header may be a paper, so it is counted. The others are a caption."""
    caption = []
    for row in rows:
        text = " ".join(as_text(cell) for cell in row if is_filled(cell))[:60]
        if width(row) >= max(3, 0.6 * width(header)) or (width(row) >= width(header) and len(rows) > 3):
            yield Broken(f"{text!r} stands above the header. If it is a paper, move the header to the top")
        elif text:
            caption.append(text)
    if caption:
        more = f" and {len(caption) - 1} more rows" if caption[1:] else ""
        notice("caption", f"{source.name}: took {caption[0]!r}{more} for a caption above the header.", file=source.name)


class _Table:
    """The rows under one header."""

    def __init__(self, header: Cells, sample: Sequence[Cells | Broken], source: Source) -> None:
        self._source = source
        self._names = column_names([_cell(cell) for cell in header])
        self._named = max((number for number, cell in enumerate(header, 1) if is_filled(cell)), default=0)
        self._plan = plan_columns(tuple(self._names), source.columns)
        self._is_wos = wos.is_header(self._names)
        self._has_short_rows = False
        self._family_first = self._family_first_column(sample)

    def check_chosen_columns(self) -> None:
        for field, column in self._source.columns.items():
            if [column_key(name) for name in self._plan.get(field.lower(), [])] != [column_key(column)]:
                raise UnreadableFile(f"it has no column {column!r}. Found: {', '.join(self._names)[:400]}")

    def record(self, row: Cells) -> Row | Broken:
        names = self._names
        if len(names) == 1 and len(row) > 1:
            row = [", ".join(as_text(cell) for cell in row if is_filled(cell))]
        if any(map(is_filled, row[len(names) :])):
            return Broken(
                f"{len(row)} cells under {len(names)} columns; put quotes around text that holds the separator"
            )
        if _is_total(row):
            return Broken("a row of totals")
        record: Row = dict.fromkeys(names, "")
        record.update(zip(names, map(_cell, row), strict=False))
        if self._is_wos:
            return wos.to_row(record)
        if sign := misplaced(record, self._plan, is_uneven=not self._named <= len(row) <= len(names)):
            return Broken(f"its cells are in the wrong columns ({sign}); add the missing cell, or quote a split one")
        if len(row) < self._named:
            self._notice_short_row(row)
        if self._family_first and as_text(record[self._family_first]).count(",") == 1:
            record[self._family_first] += ";"
        return record

    def _family_first_column(self, sample: Sequence[Cells | Broken]) -> str:
        """The authors' column, if its lists read "Li, Wei; Okafor, Ada". Then "Díaz Paz, Ana Sofía" is one name."""
        if "authors" not in self._plan:
            return ""
        place = self._names.index(name := self._plan["authors"][0])
        cells = [as_text(row[place]) for row in sample if not isinstance(row, Broken) and place < len(row)]
        lists = [cell for cell in cells if ";" in cell or cell.count(",") > 1]
        return (
            name
            if lists and all(re.match(r"[^,;]+,[^;]+;", cell) and not split_vancouver(cell) for cell in lists)
            else ""
        )

    def _notice_short_row(self, row: Cells) -> None:
        if not self._has_short_rows:
            self._has_short_rows = True
            name, first = self._source.name, as_text(next(filter(is_filled, row)))[:40]
            text = f"{name}: the row {first!r} has too few cells. In such rows the last columns count as empty."
            notice("short_row", text, file=name)


def _is_total(row: Cells) -> bool:
    label, *rest = islice(filter(is_filled, row), 50)
    return bool(_TOTAL.fullmatch(as_text(label))) and not any(re.search(r"[^\W\d]{3}", as_text(cell)) for cell in rest)


def _cell(value: Any) -> Any:
    """Undo the two ways of telling a spreadsheet that a cell is text."""
    if not isinstance(value, str):
        return value
    if value[:1] in "'=" and (guarded := _GUARDED.fullmatch(value)):
        return guarded[1] or guarded[2]
    return value.strip()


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
            record[as_text(row[0])] = "; ".join(as_text(cell) for cell in row[1:] if is_filled(cell))
    yield record
