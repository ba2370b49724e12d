"""Cells as spreadsheets, DataFrames and databases deliver them, turned into text, lists and JSON."""

import ast
import math
import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from explorer.errors import InvalidArgument
from explorer.formats.limits import DEEPEST
from explorer.text.unicode import without_surrogates

_NOTHING = re.compile(r"#?n/a|n\.a\.|na|nan|null|none|<na>|\[\]|[-–—?.]*", re.IGNORECASE)
_GROUPED = re.compile(r"(\d{1,3}(?:[,. '’]\d{3})+|\d+)(?:[.,]00?)?")
_EXPONENT = re.compile(r"(\d)[.,](\d+)[Ee]\+?(\d\d?)")
_TEXT_KEYS = ("value", "name", "display_name", "fullName", "literal", "text", "term", "en")


def plain(value: Any, depth: int = 0) -> Any:
    """The value as JSON holds it. Whatever stands for a missing value becomes None."""
    if isinstance(value, str):
        return str(value) if value.isascii() else without_surrogates(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float):
        return float(value) if math.isfinite(value) else None
    if depth > DEEPEST:
        raise InvalidArgument(f"a value is nested more than {DEEPEST} levels deep")
    if isinstance(value, list | tuple | set | frozenset):
        return [plain(item, depth + 1) for item in value]
    if isinstance(value, Mapping):
        return {plain(str(key)): plain(item, depth + 1) for key, item in value.items()}
    if type(value).__name__ in ("NAType", "NaTType"):
        return None
    if hasattr(value, "tolist") and type(value).__name__ != "datetime64":
        return plain(value.tolist(), depth + 1)
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def is_nothing(value: Any) -> bool:
    """Whether it is empty, or a placeholder such as "N/A"."""
    return not value or (isinstance(value, str) and len(value) < 20 and bool(_NOTHING.fullmatch(value.strip())))


def as_text(value: Any) -> str:
    """A plain value as text. The parts of a list are joined, and a whole number has no decimals."""
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        return " ".join(filter(None, map(as_text, value)))
    if isinstance(value, dict):
        return next((as_text(value[key]) for key in _TEXT_KEYS if key in value), "")
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def as_list(value: Any) -> list[Any] | None:
    """The items of a list, or of one that was saved into a cell as `['a', 'b']`; None for anything else."""
    if isinstance(value, str) and value[:2] in ("['", '["', "[{", "[]") and value[-1] == "]" and len(value) < 500_000:
        # NumPy prints no commas, and Python would join its items into one.
        text = value if "', " in value or '", ' in value else re.sub(r"""(?<=['"])\s+(?=['"])""", ", ", value)
        try:
            value = plain(ast.literal_eval(text))
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            return None
    return value if isinstance(value, list) else None


def as_digits(text: str) -> str:
    """A whole number as a spreadsheet may show it, such as "31,234,567" or "2021.0", in digits. Other text stays."""
    if text.isascii() and text.isdigit():
        return text
    text = unicodedata.normalize("NFKC", text[:500]).strip()
    if match := _GROUPED.fullmatch(text):
        return re.sub(r"\D", "", match[1])
    if (match := _EXPONENT.fullmatch(text)) and len(match[2]) == int(match[3]):  # with fewer, digits are lost
        return match[1] + match[2]
    return text


def dig(value: Any, *path: str | int) -> Any:
    """The value at the end of a path of keys and positions, or None where the data has another shape."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
