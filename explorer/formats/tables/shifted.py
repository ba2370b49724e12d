"""Telling a row whose cells have slipped into the wrong columns, because one is missing or was split in two."""

import re
from collections.abc import Iterator

from explorer.formats.records.columns import Plan
from explorer.formats.records.dates import as_year
from explorer.formats.records.values import as_text
from explorer.formats.source import Row

_YEAR = re.compile(r"(?:19|20)\d\d(?:-\d\d){0,2}")
_LINK = re.compile(r"https?://\S+|10\.\d{4,9}/\S+")
_NO_YEAR_YET = re.compile(r"(?i)\W*(?:in press|forthcoming|n\W?d|n/?a|nan|none|null|unknown|accepted|submitted|)\W*")


def misplaced(record: Row, plan: Plan, *, is_uneven: bool) -> str:
    """Which cell shows that the row is shifted; empty if none does.

    One odd cell is proof enough in a row with too few or too many cells. In any other, the year must have left its
    column for one that holds words.
    """
    if not is_uneven and ("year" not in plan or not (year := record[plan["year"][0]]) or as_year(year)):
        return ""
    cells = {field: (names[0], as_text(record[names[0]])) for field, names in plan.items()}
    for field in _odd_fields({field: text for field, (_, text) in cells.items()}, is_uneven=is_uneven):
        name, text = cells[field]
        return f"{text[:40]!r} stands under {name!r}"
    return ""


def _odd_fields(cells: dict[str, str], *, is_uneven: bool) -> Iterator[str]:
    yield from (field for field in ("authors", "venue", "abstract", "title") if _YEAR.fullmatch(cells.get(field, "")))
    if not is_uneven:
        return
    for field, text in cells.items():
        is_prose = (
            text.count(" ") > 6 and text.endswith(".") and sum(map(str.islower, text.split())) > text.count(" ") / 2
        )
        if (
            (field == "year" and not _NO_YEAR_YET.fullmatch(text) and (is_prose or not as_year(text)))
            or (field in ("authors", "venue", "keywords") and is_prose)
            or (field in ("authors", "venue", "abstract", "title") and _LINK.fullmatch(text))
            or (field in ("doi", "url", "pmid") and (_YEAR.fullmatch(text) or re.fullmatch(r"[^/]+ [^/]+", text[:200])))
        ):
            yield field
