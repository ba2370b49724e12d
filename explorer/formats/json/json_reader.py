"""JSON and JSON Lines: finding the papers in whatever wraps them."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from explorer.formats.json import arxiv, csl, openalex, openreview, semantic_scholar
from explorer.formats.limits import DEEPEST, LARGEST_RECORD
from explorer.formats.records.columns import plan_columns
from explorer.formats.source import TOO_LARGE, Broken, Item, Row, Source

_DECODER = json.JSONDecoder(strict=False)  # hand-made files have line ends inside strings
_GAP = re.compile(r"(?:[\s,]++|(?://|#).*+)*+")  # hand-made files have comments too
_OBJECT_LINE = re.compile(r"^\{.*\}[ \t,]*\n\s*\{", re.MULTILINE)
_TOO_DEEP = f"nested more than {DEEPEST} levels deep"


def read(source: Source) -> Iterator[Item]:
    head = source.head[_after_gap(source.head, 0) :]
    is_long_first_line = "\n" not in head and b"\n" in source.start(LARGEST_RECORD).rstrip()
    is_lines = source.suffix in ("jsonl", "ndjson") and not re.match(r"[\[{]\s*\n", head)
    if not head.startswith("[") and (is_lines or is_long_first_line or _OBJECT_LINE.search(head)):
        values = _lines(source)
    else:
        values = _document(source.text())
    for value in values:
        yield from _papers(value, source.columns, 0)


def _lines(source: Source) -> Iterator[Any]:
    for number, line in enumerate(source.lines(), 1):
        yield from _values(line, 0, number - 1) if len(line) <= LARGEST_RECORD else [TOO_LARGE]


def _document(text: str) -> Iterator[Any]:
    """An array is read item by item, so that damage spares the items before it."""
    start = _after_gap(text, 0)
    return _values(text, start + text.startswith("[", start), 0)


def _after_gap(text: str, place: int) -> int:
    return gap.end() if (gap := _GAP.match(text, place)) else place


def _values(text: str, place: int, lines_before: int) -> Iterator[Any]:
    while (place := _after_gap(text, place)) < len(text):
        if text[place] == "]":
            place += 1
            continue
        try:
            value, place = _DECODER.raw_decode(text, place)
        except RecursionError:
            yield Broken(_TOO_DEEP)
            return
        except ValueError as error:
            line = lines_before + text.rstrip().count("\n", 0, getattr(error, "pos", place)) + 1
            rest = "; nothing after it was read" if text.rstrip().count("\n") + lines_before >= line else ""
            yield Broken(f"line {line} is not valid JSON ({getattr(error, 'msg', 'a number is too long')}){rest}")
            return
        yield value


def _papers(value: Any, columns: Mapping[str, str], depth: int) -> Iterator[Item]:
    if isinstance(value, Broken):
        yield value
    elif depth > DEEPEST:
        yield Broken(_TOO_DEEP)
    elif isinstance(value, list):
        for item in value:
            yield from _papers(item, columns, depth + 1)
    elif isinstance(value, str) and " " in value:
        yield {"abstract": value}
    elif not isinstance(value, dict):
        yield Broken(f"{json.dumps(value)[:40]} is not a JSON object")
    elif openreview.is_note(value):
        yield openreview.note_to_row(value)
    elif rows := _transposed(value, columns):
        yield from rows
    elif inner := _wrapped(value, columns):
        yield from _papers(inner, columns, depth + 1)
    elif _has_text(value, columns) or [] not in value.values() or "id" in value:
        yield to_row(value)


def to_row(value: Row) -> Row:
    """Bring an object from a known service into a flat row."""
    if openalex.is_work(value):
        return openalex.work_to_row(value)
    if "authors_parsed" in value:
        return arxiv.snapshot_to_row(value)
    if isinstance(value.get("citation"), dict):  # one of our exports
        return value
    if csl.is_item(value):
        return csl.item_to_row(value)
    return semantic_scholar.paper_to_row(value) if semantic_scholar.is_paper(value) else value


def _has_text(value: Row, columns: Mapping[str, str]) -> bool:
    plan = plan_columns(tuple(value), columns)
    return "title" in plan or "abstract" in plan


def _paperness(value: Any, columns: Mapping[str, str], depth: int) -> int:
    """How many fields the first paper in this value has, or 0 if it holds none."""
    if depth > 6 or not isinstance(value, list | dict):
        return 0
    if isinstance(value, list):
        return max((_paperness(item, columns, depth + 1) for item in value[:3]), default=0)
    own = len(plan_columns(tuple(value), columns)) if _has_text(value, columns) else 0
    return max(
        [own, *(_paperness(item, columns, depth + 1) for item, _ in zip(value.values(), range(50), strict=False))]
    )


def _wrapped(value: Row, columns: Mapping[str, str]) -> list[Any]:
    """The papers inside an API's reply, a library with a name, or an object whose keys are their ids."""
    plan = plan_columns(tuple(value), columns)
    has_text = "title" in plan or "abstract" in plan
    if openalex.is_work(value) or (has_text and plan.keys() & {"authors", "year", "doi", "venue"}):
        return []
    own = {name for names in plan.values() for name in names}
    scores = {key: _paperness(item, columns, 0) for key, item in value.items() if key not in own}
    if has_text:  # a library may have a title, and a paper may list its references
        scores = {key: score for key, score in scores.items() if key.lower() in ("papers", "items", "results", "data")}
    best = max(scores.values(), default=0)
    inner = {key: value[key] for key, score in scores.items() if score >= min(best, 2) > 0}
    are_papers = all(isinstance(item, dict) and _has_text(item, columns) for item in value.values())
    if are_papers and len(inner) == len(value) and (len(inner) > 1 or not "".join(inner).isalpha()):
        return [{"key": key} | item for key, item in inner.items()]
    return list(inner.values())


def _transposed(value: Row, columns: Mapping[str, str]) -> list[Row]:
    """A table that pandas saved by column, or as its header and rows."""
    if isinstance(names := value.get("columns"), list) and isinstance(rows := value.get("data"), list):
        return [dict(zip(map(str, names), row, strict=False)) for row in rows if isinstance(row, list)]
    if not all(isinstance(item, list | dict) for item in value.values()) or not _has_text(value, columns):
        return []
    table = {name: item if isinstance(item, dict) else dict(enumerate(item)) for name, item in value.items()}
    keys = next(iter(table.values())).keys()
    if any(cells.keys() != keys for cells in table.values()):
        return []
    return [{name: cells[key] for name, cells in table.items()} for key in keys]
