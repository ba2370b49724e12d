"""How far a workbook's sheets reach, found before they are opened.

python-calamine holds a sheet as a full rectangle, and ends the process if memory runs out. One stray cell far from the
others is enough for that.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator
from typing import NamedTuple

from explorer.errors import UnreadableFile
from explorer.formats.limits import LARGEST_FILE, MOST_CELLS, MOST_EMPTY_CELLS
from explorer.formats.source import too_compressed, unpacked_limit

_XLSX_TAG = re.compile(rb"<(?:\w{1,9}:)?(row|c|v|is)\b([^<>]{0,500})>")
_XLSX_PLACE = re.compile(rb"""\br=["']([A-Za-z]{0,7})(\d{1,10})""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*+)>")
_ODS_REPEATS = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d{1,12})""")
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00(..\0\0..[\0\1]\0.\0.[\0\1])\0\0", re.DOTALL)


class _Extent(NamedTuple):
    rows: int
    columns: int
    filled: int


def check_extent(data: bytes) -> None:
    """Refuse a workbook with a sheet that is too large, or nearly all empty."""
    for rows, columns, filled in _zipped(data) if data.startswith(b"PK") else _xls(data):
        if rows * max(columns, 4) > MOST_EMPTY_CELLS + 20 * filled:  # a row costs as much memory as four cells
            raise UnreadableFile(
                f"a sheet reaches row {rows:,} and column {columns:,}, but nearly all its cells are empty. "
                "Delete the stray cells far from the table, or save it as CSV."
            )
        if rows * columns > MOST_CELLS:
            raise UnreadableFile(f"a sheet spans more than {MOST_CELLS:,} cells. Save it as CSV.")


def _zipped(data: bytes) -> Iterator[_Extent]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > min(unpacked_limit(len(data)), 4 * LARGEST_FILE):
            raise too_compressed()
        for name in archive.namelist():
            if name.endswith(".bin") and "worksheets/" in name and "_rels" not in name:
                raise UnreadableFile("it is a binary workbook (.xlsb). Save it as XLSX or CSV.")
            yield from _ods(archive.read(name)) if name == "content.xml" else [_xlsx(archive.read(name))]


def _xlsx(sheet: bytes) -> _Extent:
    """A row or cell that does not give its place follows the one before."""
    row = column = rows = columns = filled = 0
    for tag in _XLSX_TAG.finditer(sheet):
        if tag[1] in (b"v", b"is"):
            rows, columns, filled = max(rows, row), max(columns, column), filled + 1
        elif place := _XLSX_PLACE.search(tag[2]):
            row, column = int(place[2]), sum(26**n * (code - 64) for n, code in enumerate(place[1].upper()[::-1]))
        else:
            row, column = (row + 1, 0) if tag[1] == b"row" else (row, column + 1)
    return _Extent(rows, columns, filled)


def _ods(content: bytes) -> Iterator[_Extent]:
    """A run of like rows or cells is written once, with its length."""
    row = column = rows = columns = filled = 0
    for tag in _ODS_TAG.finditer(content):
        count = int(repeats[1]) if (repeats := _ODS_REPEATS.search(tag[2])) else 1
        if tag[1] == b"table":
            yield _Extent(rows, columns, filled)
            row = column = rows = columns = filled = 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"office:" in tag[2]:  # the type or value of what it holds
                rows, columns, filled = row, max(columns, column), filled + 1
    yield _Extent(rows, columns, filled)


def _xls(data: bytes) -> Iterator[_Extent]:
    """Each sheet has a DIMENSIONS record. A filled cell takes six bytes or more."""
    for record in _XLS_DIMENSIONS.findall(data):
        _, rows, _, columns = struct.unpack("<IIHH", record)
        yield _Extent(rows, columns, len(data) // 6)
