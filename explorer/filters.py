"""Which papers a call may return."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from numbers import Real
from typing import Annotated, Any, SupportsInt, TypedDict, cast, get_args

from explorer.errors import InvalidArgument
from explorer.paper import Mark
from explorer.text.unicode import without_surrogates

Texts = str | Iterable[str] | None
Year = SupportsInt | str | None
Day = date | SupportsInt | str | None

_PERIOD = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?)(?:[T ]\d\d:.*)?)?)?")


@dataclass(frozen=True)
class Option:
    """How the command line, the HTTP routes and the MCP tools offer a filter."""

    help: str
    metavar: str | None = None
    """None for a flag, which takes no value."""
    repeats: bool = False


class FilterOptions(TypedDict, total=False):
    """The keywords that every ranked call, `papers` and `export` take. A paper must meet all that are given.

    Of several `with_` phrases it must have all, and of several `without` none. Elsewhere, several values mean any.
    `cites` and `cited_by` take ids, papers or hits. `among` takes exact ids, and passes nothing if it is empty.
    """

    year: Annotated[Year | tuple[Year, Year], Option("2024, 2020-2024 or 2020-.", "YEARS")]
    published: Annotated[Day | tuple[Day, Day], Option("2025-03, 2025-03-14.. or 2024..2025-06.", "DATES")]
    venue: Annotated[Texts, Option("Words of its name. Repeat for any.", "NAME", repeats=True)]
    author: Annotated[Texts, Option("Words of a name. Repeat for any.", "NAME", repeats=True)]
    with_: Annotated[Texts, Option("Has this word or phrase. Repeat for all.", "TEXT", repeats=True)]
    without: Annotated[Texts, Option("Lacks this word or phrase.", "TEXT", repeats=True)]
    collection: Annotated[Texts, Option("In this collection. Repeat for any.", "NAME", repeats=True)]
    topic: Annotated[SupportsInt | str | None, Option("One of the index's topics, by number or name.", "TOPIC")]
    cites: Annotated[Any, Option("Cites this paper.", "ID", repeats=True)]
    cited_by: Annotated[Any, Option("Among this paper's references.", "ID", repeats=True)]
    marked: Annotated[str | None, Option("liked, disliked or seen.", "MARK")]
    unseen: Annotated[bool, Option("Has no mark.")]
    noted: Annotated[bool, Option("Has a note.")]
    added_since: Annotated[date | str | None, Option("Added on or after a day: 2026-12-01.", "DATE")]
    among: Any


FILTER_OPTIONS: dict[str, Option] = {
    name: kind.__metadata__[0] for name, kind in FilterOptions.__annotations__.items() if hasattr(kind, "__metadata__")
}
"""The filters that every front offers, by their keywords."""


@dataclass(frozen=True)
class Filters:
    """Filter options, checked and in one form."""

    years: tuple[int, int] | None = None
    published: tuple[date, date] | None = None
    vaguely: bool = False
    """Choose instead the papers whose date is too vague to tell whether it lies in `published`."""
    venues: tuple[str, ...] = ()
    authors: tuple[str, ...] = ()
    with_: tuple[str, ...] = ()
    without: tuple[str, ...] = ()
    collections: tuple[str, ...] = ()
    marked: Mark | None = None
    unseen: bool = False
    noted: bool = False
    added_since: date | None = None
    ids: tuple[str, ...] | None = None
    within: bytes | None = None
    """Only these papers, as the bytes of their keys: a topic's members, or those linked to a paper by citations."""


def parse_filters(options: FilterOptions) -> Filters:
    """All but the options that name papers or topics, which only an index can look up."""
    if unknown := options.keys() - FilterOptions.__optional_keys__:
        raise TypeError(f"Unknown option {min(unknown)!r}. The filters are {', '.join(FilterOptions.__annotations__)}.")
    year, published, since = options.get("year"), options.get("published"), options.get("added_since")
    return Filters(
        years=None if _is_open(year) else parse_years(year),
        published=None if _is_open(published) else parse_published(published),
        venues=_texts(options.get("venue"), "venue"),
        authors=_texts(options.get("author"), "author"),
        with_=tuple(map(parse_phrase, _texts(options.get("with_"), "with_"))),
        without=tuple(map(parse_phrase, _texts(options.get("without"), "without"))),
        collections=_texts(options.get("collection"), "collection"),
        marked=_wanted_mark(options.get("marked")),
        unseen=_flag(options.get("unseen"), "unseen"),
        noted=_flag(options.get("noted"), "noted"),
        added_since=None if since is None else parse_date(since),
    )


def parse_years(year: object) -> tuple[int, int]:
    """A year or a range, either end of which may be open: 2024, "2020-2024", "-2019", (2020, None)."""
    text = _as_text(year, "-")
    if match := re.fullmatch(r"(\d{4})?(-|–|\.\.|:)?(\d{4})?", text.replace(" ", "")):
        first, dash, last = match.groups()
        span = int(first or 0), int((last or 9999) if dash else (first or 0))
        if (first or last) and (dash or not last) and span[0] <= span[1]:
            return span
    raise InvalidArgument(f"{text[:60]!r} is not a year or a range of years. Write 2024, 2020-2024, 2020- or -2024.")


def parse_published(period: object) -> tuple[date, date]:
    """The first and last day of a year, month or day, or of a range of them, either end of which may be open."""
    text = _as_text(period, "..").strip()
    ends = [end.strip() for end in re.split(r"\.{2,3}|…|–|(?<=^\d{4})-(?=\d{4}$|$)", text)]
    with suppress(ValueError):
        if len(ends) <= 2 and any(ends):
            first = _days_of(ends[0])[0] if ends[0] else date.min
            last = _days_of(ends[-1])[1] if ends[-1] else date.max
            if first <= last:
                return first, last
    raise InvalidArgument(
        f"{text[:60]!r} is not a date or a range of dates from earlier to later. "
        "Write 2025, 2025-03, 2025-03-14, 2025-03..2025-06, 2025-03.. or ..2024."
    )


def parse_date(day: object) -> date:
    try:
        return date.fromisoformat(str(day)[:10].replace("/", "-"))
    except ValueError:
        raise InvalidArgument(f"{str(day)[:60]!r} is not a date. Write it year first, like 2026-12-01.") from None


def parse_phrase(text: str) -> str:
    if text.strip() and not any(character.isalnum() for character in text):
        raise InvalidArgument(f"{text[:60]!r} has no letter or digit to look for. Give a word or a phrase.")
    return without_surrogates(text)


def parse_mark(mark: object) -> Mark | None:
    name = str(mark).lower()
    if name not in (*get_args(Mark), "none"):
        raise InvalidArgument(f"{mark!r} is not a mark. Use liked, disliked, seen or none.")
    return None if name == "none" else cast(Mark, name)


def parse_topic(topic: object) -> str:
    """A topic's number or name, as text."""
    if isinstance(topic, bool) or not isinstance(topic, str | Real):
        raise InvalidArgument(f"topic must be a topic's number or name, not {topic!r:.60}.")
    return _as_text(topic, "")


def _wanted_mark(mark: object) -> Mark | None:
    if mark is not None and str(mark).lower() not in get_args(Mark):
        raise InvalidArgument(f"{mark!r:.60} is not liked, disliked or seen. For papers with no mark, use unseen.")
    return parse_mark(mark)


def _days_of(text: str) -> tuple[date, date]:
    if not (match := _PERIOD.fullmatch(text)):
        raise ValueError(text)
    year, month, day = match.groups()
    first = date(int(year), int(month or 1), int(day or 1))
    if day:
        return first, first
    if not month or first.month == 12:
        return first, first.replace(month=12, day=31)
    return first, first.replace(month=first.month + 1) - timedelta(days=1)


def _is_open(value: object) -> bool:
    """Whether a value is missing, or is a range with neither end."""
    return value is None or (isinstance(value, tuple) and len(value) == 2 and all(end is None for end in value))


def _as_text(value: object, separator: str) -> str:
    """A value or a pair of them, as a user would type it. A pandas column with a gap holds years as floats."""
    if isinstance(value, tuple | list):
        return separator.join("" if end is None else _as_text(end, separator) for end in value)
    return str(value).removesuffix(".0") if isinstance(value, Real) else str(value)


def _texts(value: object, name: str) -> tuple[str, ...]:
    """One text or several. An empty one, as a blank field of a form sends, is no filter."""
    if value is None:
        return ()
    is_table = isinstance(value, Mapping) or hasattr(value, "columns")
    several = isinstance(value, Iterable) and not isinstance(value, str | bytes) and getattr(value, "ndim", 1) != 0
    texts: list[Any] = list(cast(Iterable[Any], value)) if several and not is_table else [value]
    for text in texts:
        if not isinstance(text, str):
            raise InvalidArgument(f"{name} must be text or a list of texts, not {text!r:.60}.")
    return tuple(str(text) for text in texts if text.strip())


def _flag(value: object, name: str) -> bool:
    if str(value) not in ("True", "False", "None", "1", "0") or isinstance(value, str):  # NumPy's are not `bool`
        raise InvalidArgument(f"{name} must be True or False, not {value!r:.60}.")
    return bool(value)
