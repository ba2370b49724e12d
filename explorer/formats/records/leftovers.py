"""Which columns a paper's fields hold in full. Only the others go into `extra`, so that nothing is stored twice."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from explorer.formats.records.columns import SIDE_COLUMNS, column_key
from explorer.formats.records.dates import as_date
from explorer.formats.records.references import is_list_of
from explorer.formats.records.values import as_digits, as_list, as_text

# What the readers of BibTeX and tagged text take these fields from, beside the columns that any table may have.
_OTHER_NAMES = {
    "date": ("da", "pd", "fd", "y1", "8"),
    "collections": ("groups", "mendeleygroups"),
    "citation_count": ("tc",),
}
_FIELD_OF = {key: field for table in (SIDE_COLUMNS, _OTHER_NAMES) for field, keys in table.items() for key in keys}


def leftovers(columns: Mapping[str, Any], fields: Mapping[str, Any]) -> dict[str, Any]:
    """The columns that say more than the paper's `fields` do."""
    held = {name for name, field in _plan(tuple(columns)) if _is_held(field, columns[name], fields)}
    return {name: raw for name, raw in columns.items() if name not in held}


@lru_cache(maxsize=512)
def _plan(names: tuple[str, ...]) -> list[tuple[str, str]]:
    return [(name, field) for name in names if (field := _FIELD_OF.get(column_key(name)))]


def _is_held(field: str, raw: Any, fields: Mapping[str, Any]) -> bool:
    value, text, date = fields.get(field), as_text(raw).strip(), fields.get("date") or ""
    match field:
        case "note":
            return bool(value) and text.split() == str(value).split()
        case "date" | "month":
            return _date_holds(date, text) or _date_holds(date, f"{date[:4]} {text}")
        case "day":
            return len(date) == 10 and text.zfill(2) == date[8:]
        case "citation_count":
            return value is not None and as_digits(text) == str(value)
        case "references":
            return bool(value) and is_list_of(raw, value or ())
    if not value:
        return False
    lists = [as_list(raw) or text.split(separator) for separator in ";,"]
    return any({" ".join(as_text(item).split()) for item in items} <= {"", *value} for items in lists)


def _date_holds(date: str, text: str) -> bool:
    """Each word of the text must be a part of the date. "Jan-Feb 2025" and "03/04/2025" say more than it does."""
    found = as_date(text)
    return bool(found) and date.startswith(found) and len(re.findall(r"\d+|[^\W\d]+", text)) <= found.count("-") + 1
