"""Which papers a call may return."""

import re
from dataclasses import dataclass
from datetime import date
from typing import TypedDict, cast, get_args

from explorer.errors import InvalidArgument
from explorer.paper import Mark


class FilterOptions(TypedDict, total=False):
    """The keywords that every ranked call, `papers` and `export` take. A paper must meet all that are given."""

    year: int | str | tuple[int | None, int | None] | None
    venue: str | None
    author: str | None
    topic: int | str | None
    marked: str | None
    unseen: bool
    added_since: date | str | None


@dataclass(frozen=True)
class Filters:
    """Filter options, checked and in one form."""

    years: tuple[int, int] | None = None
    venue: str | None = None
    author: str | None = None
    marked: Mark | None = None
    unseen: bool = False
    added_since: date | None = None
    within: bytes | None = None
    """Only these papers, as the bytes of their keys: a topic's members."""


def parse_filters(options: FilterOptions, *, within: bytes | None = None) -> Filters:
    if unknown := options.keys() - FilterOptions.__optional_keys__:
        raise TypeError(f"Unknown option {min(unknown)!r}. The filters are {', '.join(FilterOptions.__annotations__)}.")
    year, since = options.get("year"), options.get("added_since")
    return Filters(
        years=None if year is None or year == (None, None) else parse_years(year),
        venue=options.get("venue") or None,
        author=options.get("author") or None,
        marked=parse_mark(options.get("marked")),
        unseen=options.get("unseen", False),
        added_since=None if since is None else parse_date(since),
        within=within,
    )


def parse_years(year: int | str | tuple[int | None, int | None]) -> tuple[int, int]:
    """A year or a range, either end of which may be open: 2024, "2020-2024", "-2019", (2020, None)."""
    text = "-".join(str(end or "") for end in year) if isinstance(year, tuple | list) else str(year)
    if match := re.fullmatch(r"(\d{4})?(-|–|\.\.|:)?(\d{4})?", text.replace(" ", "")):
        first, dash, last = match.groups()
        span = int(first or 0), int((last or 9999) if dash else (first or 0))
        if (first or last) and (dash or not last) and span[0] <= span[1]:
            return span
    raise InvalidArgument(f"{text!r} is not a year or a range of years. Write 2024, 2020-2024, 2020- or -2024.")


def parse_date(day: date | str) -> date:
    try:
        return date.fromisoformat(str(day)[:10].replace("/", "-"))
    except ValueError:
        raise InvalidArgument(f"{day!r} is not a date. Write it year first, like 2026-12-01.") from None


def parse_mark(mark: str | None) -> Mark | None:
    if mark is None or mark.lower() == "none":
        return None
    if mark.lower() not in get_args(Mark):
        raise InvalidArgument(f"{mark!r} is not a mark. Use liked, disliked, seen or none.")
    return cast(Mark, mark.lower())
