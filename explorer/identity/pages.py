"""Page ranges as files give them, whole or damaged."""

from datetime import date, timedelta

from explorer.text.patterns import lazy_pattern

Range = tuple[int, int]
"""The first page and the last. Either is 0 if it is not known."""

# The dash may have been garbled into any other signs.
_PAGES = lazy_pattern(
    r"(?:pp?\.? ?)?([a-z]{0,8})[ .]?(\d{1,12})(?:[a-z]{0,2} ?(?:[^a-z\d\s,;.+(\[]+| ) ?[a-z]{0,3}(\d{1,12}))?"
)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = lazy_pattern("|".join(_MONTHS))
_NAMED_DATE = lazy_pattern(rf"(?:\d\d?[-/. ]+)?(?:{'|'.join(_MONTHS)})[a-z]*\.?(?:[-/. ]+\d{{1,4}})?")
_NUMERIC_DATE = lazy_pattern(r"(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:\d\d){1,2})(?![\d-])")
_DIGITS = lazy_pattern(r"\d{1,12}")
_DAY_NUMBERS = range(10_000, 60_000)  # a spreadsheet's count of days, for the years 1927 to 2064
_DAY_ZERO = date(1899, 12, 30)


def read_pages(text: str) -> tuple[str, Range]:
    """The letters before the first page, and the range. A date has no pages."""
    if is_date(text) or not (match := _PAGES.match(text)):
        return "", (0, 0)
    prefix, first, last = match.groups("")
    return prefix, _range(first, last)


def is_date(text: str) -> bool:
    """A spreadsheet takes a range such as 3-12 for a date, and saves it as 12-Mar, 03/12/2021 or 2021-03-12."""
    return bool(_NAMED_DATE.fullmatch(text) or _NUMERIC_DATE.match(text))


def possible_ranges(text: str) -> frozenset[Range]:
    """What the text may have been, if it is a range that was made a date or has lost its dash."""
    numbers: list[tuple[str, str]] = []
    if is_date(text):
        numbers = _ranges_in_date(text)
    elif (digits := _DIGITS.findall(text)) and len(digits) <= 2:
        joined = "".join(digits)  # S508S509 has two runs of digits, and 508509 one
        cuts = range(1, len(joined)) if len(digits) == 1 else [len(digits[0])]
        numbers = [(joined[:cut], joined[cut:]) for cut in cuts if cut >= len(joined) / 2 - 1]
        if text.isascii() and text.isdigit() and len(text) == 5 and int(text) in _DAY_NUMBERS:
            numbers += _ranges_in_date(str(_DAY_ZERO + timedelta(int(text))))
    ranges = (_range(first, last) for first, last in numbers)
    return frozenset((first, last) for first, last in ranges if 0 < first <= last)


def _ranges_in_date(text: str) -> list[tuple[str, str]]:
    """The day and month in either order. On the first of a month, also the month and year: 12-45 is December 1945."""
    parts = [str(int(part)) for part in _DIGITS.findall(text)[:3]]
    if month := _MONTH.search(text):
        parts = [str(_MONTHS.index(month[0]) + 1), *parts[:2]]
    elif len(parts[0]) == 4:
        parts = [*parts[1:], parts[0]]
    if len(parts) < 2:
        return []
    one, other, *year = parts
    ranges = [(one, other[-2:]), (other, one)]
    return ranges + [(month, each[-2:]) for each in year for month, day in ranges if day == "1"]


def _range(first: str, last: str) -> Range:
    """MEDLINE writes 1022-1032 as 1022-32."""
    return int(first), int(first[: max(0, len(first) - len(last))] + last) if last else 0
