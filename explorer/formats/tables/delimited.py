"""CSV and its relatives, whatever their separator."""

import csv
import io
import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from explorer.formats.limits import LARGEST_RECORD
from explorer.formats.source import TOO_LARGE, Broken, Item, Source
from explorer.formats.tables.header import SAMPLE_ROWS, find_header
from explorer.formats.tables.table import is_sideways, read_table
from explorer.formats.tagged import wos

_SEPARATORS = ",\t;|"
_SAMPLE = 50_000


@dataclass(frozen=True)
class Layout:
    """How a file's lines divide into cells. `recognised` says that its header names fields of a paper."""

    separator: str
    width: int
    recognised: bool
    quoted: bool = True


def find_layout(head: str, source: Source) -> Layout | None:
    """The layout of the table that begins with this text, or None if it is not a table."""
    csv.field_size_limit(max(csv.field_size_limit(), LARGEST_RECORD))
    named_table = source.suffix in ("csv", "tsv", "tab")
    candidates = []
    sample = head[: max(_SAMPLE, head.find("\n", _SAMPLE))]
    for separator in _SEPARATORS:
        reader = csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True)
        rows = list(islice(filter(any, reader), SAMPLE_ROWS))
        if not rows:
            continue
        if is_sideways(rows):
            return Layout(separator, 0, recognised=True)
        score, place = find_header(rows, source.columns)
        widths = [len(row) for row in rows[place:]]
        width = widths[0] if score else max(widths, key=widths.count)
        regular = widths.count(width) >= max(2, 0.8 * len(widths))
        has_quotes = bool(re.search(rf'(?:^|[{separator}])"[^"]+"(?:$|[{separator}])', head[:20_000], re.MULTILINE))
        if score:
            fits = named_table or (width > 1 and (regular or (score > 2 and (place == 0 or score > 4))))
            fits = fits or (regular and has_quotes)
        else:
            # Prose has commas too, but with a space after each, which a table lacks.
            tight = width > 1 and f"{separator} " not in head[:20_000] and not re.match(r"\W*\d*\W*\t", head)
            fits = (regular or len(rows) == 1) and (tight or (has_quotes and (named_table or width > 1)))
            fits = fits or (named_table and regular and width > 1) or (bool(source.columns) and width > 1)
        if fits:
            # Web of Science writes quotes as they come, unless a spreadsheet has saved the file since.
            is_raw = separator == "\t" and wos.is_header(rows[place]) and not has_quotes and '""' not in head
            layout = Layout(separator, width, bool(score), quoted=not is_raw)
            candidates.append(((score, regular, width), layout))
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else None


def read(source: Source) -> Iterator[Item]:
    layout = find_layout(source.head.lstrip("\n"), source) or Layout(",", 0, recognised=False)
    if not layout.quoted:
        rows = (line.rstrip("\n").split("\t") if len(line) <= LARGEST_RECORD else TOO_LARGE for line in source.lines())
        return read_table(rows, source)
    return read_table(_rows(source.lines(), layout), source)


def _rows(lines: Iterator[str], layout: Layout) -> Iterator[list[str] | Broken]:
    """Rows of cells. A stray quote costs at most its own row, since the lines that it swallowed are read again."""
    taken: list[tuple[int, str]] = []
    again: deque[tuple[int, str]] = deque()
    numbered = enumerate(lines, 1)

    def feed() -> Iterator[str]:
        size = 0
        while line := again.popleft() if again else next(numbered, None):
            size = len(line[1]) + (size if taken else 0)
            taken.append(line)
            if size > LARGEST_RECORD:
                raise csv.Error
            yield line[1]

    reread_to = 0
    while True:
        try:
            for row in csv.reader(feed(), delimiter=layout.separator, skipinitialspace=True, strict=True):
                is_fragment = taken[0][0] <= reread_to and len(row) < layout.width and any(row)
                yield Broken(f"line {taken[0][0]} is part of a row with a stray quote") if is_fragment else row
                taken.clear()
            return
        except csv.Error:
            number, line = taken[0]
            stray = Broken(f"line {number} has a quote that is not closed or not doubled")
            yield TOO_LARGE if len(line) > LARGEST_RECORD else _mended(line, layout) or stray
            if number > reread_to:
                again.extendleft(reversed(taken[1:]))
                reread_to = taken[-1][0]
            else:  # reading lines a third time could take quadratic time
                yield from (Broken(f"line {number} is part of a row with a stray quote") for number, _ in taken[1:])
            taken.clear()


def _mended(line: str, layout: Layout) -> list[str] | None:
    """The cells of a line whose writer did not double its quotes, if they come to the right number."""
    line, separator = line.strip(" \n"), layout.separator
    ends = rf"(?=\s*[{separator}](?! [^\"])|\s*$)"
    quoted = (
        re.findall(rf'(?:^|[{separator}]) *(?:"(.*?)"{ends} *|([^{separator}]*))', line) if len(line) < 30_000 else []
    )
    ways = ([inner.replace('""', '"').replace('\\"', '"') or bare for inner, bare in quoted], line.split(separator))
    return next((cells for cells in ways if len(cells) == layout.width and _is_balanced(cells)), None)


def _is_balanced(cells: list[str]) -> bool:
    return not any(cell.startswith('"') and cell.count('"') % 2 for cell in cells)
