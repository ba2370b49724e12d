"""What RIS, MEDLINE, Web of Science and EndNote files share: a tag opens a line, and other lines continue it.

The libraries for these formats silently drop a first or last record, or a repeated tag, so this reads them all.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from explorer.errors import UnreadableFile
from explorer.formats.limits import LARGEST_RECORD, MB
from explorer.formats.source import Row

Tags = dict[str, list[str]]
"""Each tag's values. The lines of one value are joined by line ends."""


def tagged_records(lines: Iterable[str], pattern: re.Pattern[str], *, first: str, last: str = "") -> Iterator[Tags]:
    """Records that open with the tag `first` or close with `last`; either is enough. `pattern` gives tag and value."""
    record: dict[str, list[list[str]]] = {}
    value: list[str] = []
    size = 0
    for line in lines:
        match = pattern.match(line)
        tag = match[1].upper() if match and first.isalpha() else match[1] if match else ""
        if tag and tag in (first, last):
            # What stands between records, such as a provider's note, has too few tags to be one.
            if first in record or len(record) > 2 or (record and tag == last):
                yield _joined(record)
            record, value, size = {}, [], 0
        if match and tag != last:
            value = []
            record.setdefault(tag, []).append(value)
        if (text := (match[2] or "" if match else line).strip()) and record:
            value.append(text)
            size += len(text)
        if size > LARGEST_RECORD:
            raise UnreadableFile(f"it has a record of more than {LARGEST_RECORD // MB} MB. Remove that record.")
    if first in record or len(record) > 2:
        yield _joined(record)


def take(tags: Tags, *names: str) -> list[str]:
    """Remove and return the values of the first of these tags that has any."""
    return next((tags.pop(name) for name in names if tags.get(name)), [])


def take_one(tags: Tags, *names: str) -> str:
    """The same, for a field that holds one value. If further values differ, they all stay in `tags`."""
    for name in names:
        if values := tags.get(name):
            return (tags.pop(name) if len(set(values)) == 1 else values)[0]
    return ""


def split_lines(values: Sequence[str]) -> list[str]:
    """Items that stand one a line, under one tag or several."""
    return [line for value in values for line in value.split("\n")]


def leftovers(tags: Tags, names: Mapping[str, str]) -> Row:
    """The tags that no field took, under a plain name where `names` has one."""
    return {
        f"extra.{names.get(tag, tag)}": values[0] if len(values) == 1 else values
        for tag, values in tags.items()
        if values
    }


def _joined(record: dict[str, list[list[str]]]) -> Tags:
    return {tag: ["\n".join(lines) for lines in values if lines] for tag, values in record.items()}
