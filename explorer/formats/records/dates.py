"""Years and dates, however they are spelled."""

import datetime
import re
from contextlib import suppress
from typing import Any

from explorer.formats.records.values import as_digits, as_text
from explorer.text.markup import fold

_CLEAN = re.compile(r"(?:19|20)[0-9]{2}(?:-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|1[0-9]|2[0-8]))?)?")
_YEAR = re.compile(r"(?<!\d)(1[4-9]\d\d|20\d\d)(?:[01]\d[0-3]\d)?(?!\d)")
_SHORT_YEAR = re.compile(
    r"(?:\d\d?[-/. ]){2}(\d\d)(?: .*)?|(?:\d\d?[-/. ]+)?[^\W\d]{3,9}[-/., ]+(?:\d\d?, )?(\d\d)|'(\d\d)"
)
_YEAR_FIRST = re.compile(r"\d{4}(?:(\d\d)(\d\d)| ?[-/.年년 ] ?(\d\d?)(?: ?[-/.月월 ] ?(\d\d?))?)(?!\d)")
_YEAR_LAST = re.compile(r"(?:(\d\d?)([-/.]) ?)?(\d\d?)[-/.] ?\d\d(?:\d\d)?(?: |$)")
_MONTH_AND_DAY = re.compile(r"(?:\d\d? )?[^\W\d]{3,9}\.?(?: \d\d?(?:-\d\d?)?|[-/][^\W\d]{3,9})?")
_CLOCK = re.compile(r"[ T]\d\d?:\d\d.*")
# English, German, French, Spanish and Italian; a name may be cut short after three letters.
_MONTH_NAMES = (
    "january januar janvier enero gennaio|february februar fevrier febrero febbraio|march marz mars marzo|"
    "april avril abril aprile|may mai mayo maggio|june juni juin junio giugno|july juli juillet julio luglio|"
    "august aout agosto|september septembre septiembre settembre|october oktober octobre octubre ottobre|"
    "november novembre noviembre|december dezember decembre diciembre dicembre"
)
_MONTHS = {
    name[:length]: number
    for number, names in enumerate(_MONTH_NAMES.split("|"), 1)
    for name in names.split()
    for length in range(3, len(name) + 1)
    if name[:length] != "jui"
}
_EXCEL_EPOCH = datetime.date(1899, 12, 30)


def as_year(value: Any) -> int | None:
    """The year in a number or in a date."""
    return int(as_date(value)[:4] or 0) or None


def as_date(value: Any) -> str:
    """2025, 2025-03 or 2025-03-14: as much as is certain. Of 03/04/2025, that is only the year."""
    if isinstance(value, int) and 1000 <= value <= 2200:
        return str(value)
    if isinstance(value, str) and _CLEAN.fullmatch(value):
        return value
    text = _spelled(value)
    if not (year := _year(text)):
        return ""
    month, day = _month_and_day(_CLOCK.sub("", text), year) if len(text) > 4 else (0, 0)
    with suppress(ValueError):
        return datetime.date(year, month, day).isoformat()
    return f"{year}-{month:02}" if 1 <= month <= 12 else str(year)


def fullest_date(year: Any, *dates: Any) -> str:
    """The most exact of these dates that lies in the year, or in the first date's year if none is given.

    Beside a year, a date may lack its own, as in "Mar 14".
    """
    found = [known] if (known := as_date(year) if year else "") else []
    for value in filter(None, dates):
        lacks_year = known and isinstance(value, str) and _MONTH_AND_DAY.fullmatch(value)
        found += filter(None, [as_date(f"{known[:4]} {value}" if lacks_year else value)])
    return max((date for date in found if date[:4] == found[0][:4]), key=len, default="")


def _spelled(value: Any) -> str:
    """The date as text, from CSL's parts, a spreadsheet's count of days or Unix time too."""
    if isinstance(value, list) and value and isinstance(value[0], list | dict):  # a range begins with its start
        return _spelled(value[0])
    if isinstance(value, dict):
        parts = [value.get(key) for key in ("year", "month", "day")] if value.get("year") else None
        return _spelled(parts or next(filter(None, map(value.get, ("date-parts", "raw", "literal", "value"))), None))
    text = as_digits(as_text(value)[:200])
    if len(text) > 4 and re.fullmatch(r"[2-5]\d{4}(?:\.\d+)?", text):
        return str(_EXCEL_EPOCH + datetime.timedelta(days=float(text)))
    if len(text) > 9 and re.fullmatch(r"1[0-8]\d{8}|(?:1\d|[3-9])\d{11}", text):  # seconds or milliseconds
        return str(datetime.datetime.fromtimestamp(int(text) / (1 if len(text) == 10 else 1000), datetime.UTC).date())
    return text


def _year(text: str) -> int | None:
    if match := _YEAR.search(text):
        return int(match[1])
    if match := _SHORT_YEAR.fullmatch(text):
        year = 2000 + int(match[1] or match[2] or match[3])
        return year if year <= datetime.date.today().year + 1 else year - 100
    return None


def _month_and_day(text: str, year: int) -> tuple[int, int]:
    """Each is 0 where it is not known."""
    words = re.findall(r"\d+|[a-z]+", fold(text))
    place = next((place for place, word in enumerate(words) if word in _MONTHS), None)
    numbered = _YEAR_FIRST.match(text)
    if numbered and (place is None or numbered[4] or "/" in text):
        return int(numbered[1] or numbered[3]), int(numbered[2] or numbered[4] or 0)
    if place is not None:
        words = words if str(year) in words else words[:-1]  # the last number is a year of two digits
        near = [*words[place + 1 : place + 2], *words[max(0, place - 2) : place]]
        return _MONTHS[words[place]], next((int(word) for word in near if word.isdigit() and len(word) <= 2), 0)
    if not (match := _YEAR_LAST.match(text)):
        return 0, 0
    first, second = int(match[1] or 0), int(match[3])
    if match[2] in (None, ".") or first > 12 or first == second:
        return second, first
    return (first, second) if second > 12 else (0, 0)
