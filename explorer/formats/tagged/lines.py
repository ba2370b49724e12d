"""What RIS, MEDLINE, Web of Science and EndNote files share: a tag opens a line, and other lines continue it.

The libraries for these formats silently drop a first or last record, or a repeated tag, so this reads them all.
"""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence

from explorer.formats.limits import LARGEST_RECORD
from explorer.formats.records.author_lists import from_endnote
from explorer.formats.records.columns import EXACT
from explorer.formats.records.dates import fullest_date
from explorer.formats.source import TOO_LARGE, Item, Row, Source

Tags = dict[str, list[str]]
"""Each tag's values. The lines of one value are joined by line ends."""

_COUNTER = re.compile(r"<\d+>|\d+\.")  # Ovid numbers its records


def read_tagged(
    source: Source, pattern: re.Pattern[str], to_row: Callable[[Tags], Row], *, first: str, last: str = ""
) -> Iterator[Item]:
    """Records that open with the tag `first` or close with `last`; either is enough. `pattern` gives tag and value.

    In a file with neither, a record opens where its predecessor's opening tag comes again after an empty line.
    """
    record: dict[str, list[list[str]]] = {}
    value: list[str] = []
    size, after_gap = 0, False

    def finish(*, is_closed: bool) -> Iterator[Item]:
        if size > LARGEST_RECORD:
            yield TOO_LARGE
        elif first in record or _is_record(record) or (record and is_closed):
            yield to_row({tag: ["\n".join(lines) for lines in values if lines] for tag, values in record.items()})

    for line in source.lines():
        match = pattern.match(line.replace("\xa0", " ", 4))
        tag = (match[1].upper() if first.isalpha() else match[1]) if match else ""
        reopens = after_gap and first not in record and _is_record(record) and tag == next(iter(record))
        if tag and (tag in (first, last) or reopens):
            yield from finish(is_closed=tag == last)
            record, size = {}, 0
        text = (match[2] or "" if match else line).strip()
        if not match and _COUNTER.fullmatch(text) and after_gap:
            continue
        after_gap = not line.strip()
        size += len(line) if match or record else 0
        if size > LARGEST_RECORD:
            continue
        if match and tag != last:
            value = []
            record.setdefault(tag, []).append(value)
        if text and record:
            value.append(text)
    yield from finish(is_closed=False)


def _is_record(tags: Collection[str]) -> bool:
    """What stands between records, such as a provider's note, has few tags and no title or abstract."""
    return len(tags) > 2 or any(tag in tags for tag in ("TI", "T1", "AB"))


def take(tags: Tags, *names: str) -> list[str]:
    """Remove and return the values of the first of these tags that has any."""
    return next((tags.pop(name) for name in names if tags.get(name)), [])


def take_one(tags: Tags, *names: str) -> str:
    """Like `take`, for a field that holds one value. If further values differ, they all stay in `tags`."""
    for name in names:
        if values := tags.get(name):
            return (tags.pop(name) if len(set(values)) == 1 else values)[0]
    return ""


def split_lines(values: Sequence[str]) -> list[str]:
    """One item for each line, whether the lines share a tag or have one each."""
    return [line for value in values for line in value.split("\n")]


def named(tags: Tags, names: Mapping[str, str]) -> Row:
    """The tags that no field took, under a plain name where `names` has one. A citation's details are found by it."""
    row: Row = {}
    for tag, values in tags.items():
        name = names.get(tag, tag)
        name = tag if f"extra.{name}" in row else name
        if name in ("editor", "translator"):
            row[f"extra.{name}"] = list(map(from_endnote, split_lines(values)))
        elif name == "publication type":
            row[f"extra.{name}"] = "; ".join(values)
        elif values:
            row[f"extra.{name}"] = values[0] if len(values) == 1 else values
    return row


def dates_in(tags: Tags, *names: str) -> Row:
    """The row's `date`, from the first of these tags that has a year and any other that adds the month or day."""
    texts = [tags[name][0] for name in names if tags.get(name)]
    return {**EXACT, "date": fullest_date(*texts) if texts else ""}
