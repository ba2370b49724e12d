"""Finding the row that names a table's columns, or naming them where there is none."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from statistics import median
from typing import Any

from explorer.errors import UnreadableFile
from explorer.formats.limits import MOST_COLUMNS
from explorer.formats.records.columns import Plan, describe_columns, names_title, plan_columns
from explorer.formats.records.values import as_text
from explorer.formats.source import Source
from explorer.identity.identifiers import parse_identifier
from explorer.notices import notice

Cells = Sequence[Any]

SAMPLE_ROWS = 60
_LONGEST_NAME = 80
_LONGEST_CAPTION = 12


def find_header(rows: Sequence[Cells], columns: Mapping[str, str]) -> tuple[int, int]:
    """How many fields the header names, and its place among the rows. With no header, both are 0.

    It is the first row that names a title or abstract, unless that row is part of a caption such as "Title: My review".
    """
    plans = [_plan(row, columns) for row in rows]
    scores = [len(plan) + _names_text(plan) for plan in plans]
    if not any(scores):
        return 0, 0
    best = scores.index(max(scores))
    for place, row in enumerate(rows[:best]):
        if _names_text(plans[place]):
            is_narrower = all(width(above) < width(rows[best]) for above in rows[:best])
            is_caption = best <= _LONGEST_CAPTION and (is_narrower or is_header(rows[best]))
            if not is_caption or is_header(row) or (len(plans[place]) == width(row) and best - place > 3):
                return scores[place], place
    # Below rows that are as full as it is, a row with a word or two like a column's name is only another row.
    is_among_rows = sum(width(row) >= width(rows[best]) > 1 for row in rows[:best]) > 1
    is_sure = is_header(rows[best]) or len(plans[best]) == width(rows[best]) or bool(columns)
    return (0, 0) if is_among_rows and not is_sure else (scores[best], best)


def is_header(row: Cells) -> bool:
    """Whether a row can only be a header: short labels that name the title and another field, or all name fields."""
    if not all(isinstance(cell, str) and len(cell) <= _LONGEST_NAME and not cell[:4].isdigit() for cell in row):
        return False
    if any(map(names_title, row)):
        return len(plan_columns(tuple(row[:300]))) > 1
    return 1 < len(row) < 15 and len(plan := plan_columns(tuple(row))) == len(row) and "title" in plan


def runs_down(rows: Sequence[Cells]) -> bool:
    """Whether the fields' names stand in the first column, and no row has them."""
    labels = [row[0] for row in rows if row and isinstance(row[0], str) and len(row[0]) <= _LONGEST_NAME]
    plan = plan_columns(tuple(labels))
    named = {name for names in plan.values() for name in names}
    is_mostly_names = len(plan) > 2 or (len(plan) > 1 and 2 * sum(label in named for label in labels) > len(rows))
    return is_mostly_names and any(map(names_title, labels)) and not any(map(is_header, rows))


def is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def width(row: Cells) -> int:
    return sum(map(is_filled, row))


def column_names(header: Cells) -> list[str]:
    """One distinct name for each cell."""
    names: dict[str, None] = {}
    for number, cell in enumerate(header[:MOST_COLUMNS], 1):
        name = " ".join(as_text(cell).split()) or f"column {number}"
        names[f"{name} {number}" if name in names else name] = None
    return list(names)


def _plan(row: Cells, columns: Mapping[str, str]) -> Plan:
    filled = list(filter(is_filled, row[:300]))
    names = tuple(cell for cell in filled if isinstance(cell, str) and len(cell) <= _LONGEST_NAME)
    if 2 * len(names) <= len(filled):
        return {}
    return plan_columns(names, {field: column for field, column in columns.items() if not column.isdigit()})


def _names_text(plan: Plan) -> bool:
    return "title" in plan or "abstract" in plan


def guess_names(rows: Sequence[Cells], source: Source) -> list[str]:
    """Name the columns of a table without a header by what they hold, or else by their numbers."""
    count = min(MOST_COLUMNS, max(map(len, rows)))
    first = next((row for row in rows if 2 * sum(map(is_filled, row)) > count), rows[0])
    names = [str(number) for number in range(1, count + 1)]
    if source.columns and set(source.columns.values()) <= set(names):
        return names
    if all(_words(as_text(cell)) < 5 for cell in first):
        raise UnreadableFile(describe_columns(column_names(first)))
    kinds = [
        _kind([as_text(row[i]).strip() for row in rows if i < len(row) and is_filled(row[i])]) for i in range(count)
    ]
    if kinds.count("title") > 1 or kinds.count("abstract") > 1 or not {"title", "abstract"} & set(kinds):
        raise UnreadableFile(
            "it has no header row. Add one, or number the columns: --column title=1 --column abstract=2, "
            "or columns= in Python."
        )
    counts = Counter(kinds)
    names = [kind if kind and counts[kind] == 1 else name for kind, name in zip(kinds, names, strict=True)]
    text = f"{source.name} has no header row. Its columns were read as: {', '.join(names)}."
    notice("no_header", text, file=source.name, columns=names)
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
