"""The ways in which imports and spreadsheets damage a record, for `python -m benchmarks.duplicates --damage`."""

import random
import re
import zlib
from collections.abc import Callable, Sequence
from datetime import date

Row = dict[str, str]


def _as_date(spelling: Callable[[date], object]) -> Callable[[Row], Row]:
    """A spreadsheet takes 3-12 for 3 December, and 12-45 for December 1945."""

    def convert(text: str) -> str:
        if not (numbers := re.fullmatch(r"([1-9]\d?)-+([1-9]\d?)", text)):
            return text
        first, last = map(int, numbers.groups())
        for parts in ((2021, last, first), (2021, first, last), (1900 + last, first, 1)):
            try:
                return str(spelling(date(*parts)))
            except ValueError:
                continue
        return text

    return lambda row: {name: convert(row[name]) for name in ("pages", "number", "volume") if name in row}


def _changed(name: str, pattern: str, replacement: str) -> Callable[[Row], Row]:
    return lambda row: {name: re.sub(pattern, replacement, row[name])} if name in row else {}


def _texts(change: Callable[[str], str]) -> Callable[[Row], Row]:
    return lambda row: {name: change(row[name]) for name in ("title", "author", "journal", "pages") if name in row}


def _page_count(row: Row) -> Row:
    """Web of Science gives the number of pages of an article that has a number and a DOI, but no page range."""
    return {"pages": "9"} if "doi" in row and re.fullmatch(r"e?\d+", row.get("pages", "")) else {}


DAMAGES: dict[str, Callable[[Row], Row]] = {
    "volume 1)": lambda row: {"volume": "1)", "number": ""},
    "volume (1)": lambda row: {"volume": "(1)", "number": ""},
    "the issue as the volume": lambda row: {"volume": row.get("number") or "1", "number": ""},
    "volume 1) or 1": lambda row: {"volume": "1)" if zlib.crc32(row["id"].encode()) % 2 else "1", "number": ""},
    "the year as the volume": lambda row: {"volume": row.get("year", "")},
    "dates as 03-Dec": _as_date(lambda day: f"{day:%d-%b}" if day.year == 2021 else f"{day:%b-%y}"),
    "dates as 03/12/2021": _as_date(lambda day: f"{day:%d/%m/%Y}"),
    "dates as 2021-12-03": _as_date(lambda day: f"{day} 00:00:00"),
    "dates as 44533": _as_date(lambda day: (day - date(1899, 12, 30)).days),
    "pages without their dash": _changed("pages", "[-–]", ""),
    "pages with ? for their dash": _changed("pages", "[-–]+", "?"),
    "the number of pages": _page_count,
    "a DOI cut short": _changed("doi", r"(?<=.{16}).+", ""),
    "a DOI with escapes": lambda row: {"doi": re.sub("[()]", lambda sign: f"%25{ord(sign[0]):x}", row.get("doi", ""))},
    "a DOI with other dashes": _changed("doi", "-", "‐"),
    "a title cut at 80 characters": lambda row: {"title": row.get("title", "")[:80]},
    "a title cut with dots": _changed("title", r"(?<=.{60}).{4,}", "..."),
    "authors run together": lambda row: {"author": row.get("author", "").replace(" and ", "").replace(",", "")},
    "the first author alone": _changed("author", " and .*", " et al."),
    "accents lost": _texts(lambda text: text.encode("ascii", "ignore").decode()),
    "accents as ?": _texts(lambda text: text.encode("ascii", "replace").decode()),
    "upper case": _texts(str.upper),
}


def damaged(rows: Sequence[Row], names: Sequence[str]) -> list[Row]:
    """A third of the rows, always the same, each with one of the named kinds of damage."""
    chance = random.Random(0)
    return [row | DAMAGES[chance.choice(names)](row) if chance.random() < 1 / 3 else row for row in rows]
