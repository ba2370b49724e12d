"""XLSX, XLS and ODS workbooks. Every sheet that has papers is read."""

import io
import logging
import re
import zipfile
from collections.abc import Iterator
from typing import Any

from python_calamine import CalamineError, CalamineWorkbook

from explorer.errors import UnreadableFile
from explorer.formats.limits import LARGEST_FILE, MOST_CELLS
from explorer.formats.source import Item, Source, too_compressed, unpacked_limit
from explorer.formats.tables.table import SAMPLE_ROWS, find_header, read_table

log = logging.getLogger(__name__)

_FILLED_CELL = re.compile(rb"""<(?:\w{1,9}:)?c\s[^<>]{0,200}?\br=["']([A-Za-z]{1,7})(\d{1,10})["'][^<>/]{0,200}>""")
_NO_WORKBOOK = "it is not a workbook, or is damaged or locked. Unpack an archive; save a document as plain text."


def read(source: Source) -> Iterator[Item]:
    data = source.whole()
    try:
        if data.startswith(b"PK"):
            _check_size(data)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = {name: workbook.get_sheet_by_name(name).to_python() for name in workbook.sheet_names}
    except (CalamineError, zipfile.BadZipFile, NotImplementedError, RuntimeError, ValueError):
        raise UnreadableFile(_NO_WORKBOOK) from None
    sheets = {name: rows for name, rows in sheets.items() if rows}
    scores = {name: find_header(rows[:SAMPLE_ROWS], source.columns)[0] for name, rows in sheets.items()}
    # Beside a sheet of papers, a cover sheet may well have one cell that says "Title".
    wanted = [name for name, score in scores.items() if score >= min(3, max(scores.values())) > 0]
    wanted = wanted or sorted(sheets, key=lambda name: len(sheets[name]))[-1:]
    for name, rows in sheets.items():
        if name in wanted:
            yield from read_table(([_cell(value) for value in row] for row in rows), source)
        else:
            log.warning("%s: the sheet %r was left out, as it has no title or abstract column.", source.name, name)


def _cell(value: Any) -> Any:
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _check_size(data: bytes) -> None:
    """The library holds a sheet as a full rectangle, and ends the process if memory runs out."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > min(unpacked_limit(len(data)), 4 * LARGEST_FILE):
            raise too_compressed()
        for name in archive.namelist():
            cells = _FILLED_CELL.findall(archive.read(name))
            widest = max({letters.upper() for letters, _ in cells}, key=lambda word: (len(word), word), default=b"")
            width = sum(26**place * (code - 64) for place, code in enumerate(widest[::-1]))
            if width * max((int(row) for _, row in cells), default=0) > MOST_CELLS:
                raise UnreadableFile(f"a sheet spans more than {MOST_CELLS:,} cells. Save it as CSV.")
