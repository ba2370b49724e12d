"""What callers may pass where papers are named."""

from collections.abc import Iterable

from explorer.paper import Paper

Ids = str | Iterable[str]


def names_of(ids: Ids) -> list[str]:
    return [ids] if isinstance(ids, str) else [each.id if isinstance(each, Paper) else str(each) for each in ids]
