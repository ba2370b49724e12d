"""XLSX, XLS and ODS workbooks. Every sheet that has papers is read."""

import io
import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from explorer.errors import UnreadableFile
from explorer.formats.source import Item, Source
from explorer.formats.tables.extent import check_extent
from explorer.formats.tables.header import SAMPLE_ROWS, find_header
from explorer.formats.tables.table import read_table
from explorer.notices import notice

_NO_WORKBOOK = "it is not a workbook, or is damaged or locked. Unpack an archive; save a document as plain text."


def read(source: Source) -> Iterator[Item]:
    data = source.whole()
    try:
        check_extent(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: _filled_rows(workbook.get_sheet_by_name(name)) for name in workbook.sheet_names}
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, RuntimeError, ValueError):
        raise UnreadableFile(_NO_WORKBOOK) from None
    sheets = {name: rows for name, rows in sheets.items() if rows}
    scores = {name: find_header(rows[:SAMPLE_ROWS], source.columns)[0] for name, rows in sheets.items()}
    # Beside a sheet of papers, a cover sheet may well have one cell that says "Title".
    enough = max(1, min(3, max(scores.values(), default=0)))
    wanted = [name for name, score in scores.items() if score >= enough or (score > 1 and len(sheets[name]) > 12)]
    wanted = wanted or sorted(sheets, key=lambda name: len(sheets[name]))[-1:]
    for name, rows in sheets.items():
        if name in wanted:
            yield from read_table(rows, source)
        else:
            text = f"{source.name}: the sheet {name!r} was left out, as it has no title or abstract column."
            notice("sheet_left_out", text, file=source.name, sheet=name)


def _filled_rows(sheet: Any) -> list[list[Any]]:
    return [list(map(_cell, row)) for row in sheet.to_python() if row.count("") < len(row)]


def _cell(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value
