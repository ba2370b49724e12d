"""Failures that a user can act on. Each message is a line or two, and carries its remedy."""

from collections.abc import Sequence


class ExplorerError(Exception):
    """The base of every expected failure."""


class InvalidArgument(ExplorerError, ValueError):
    """An argument that no index could honour, such as an empty query."""


class UnreadableFile(ExplorerError):
    """A file that is missing, empty, too large or in no known format."""


class ModelUnavailable(ExplorerError):
    """A model, device or cluster that cannot be used."""


class ModelMismatch(ExplorerError):
    """A model other than the one that the index was built with."""


class FetchFailed(ExplorerError):
    """An outside service that did not deliver."""


class UnknownIndex(ExplorerError):
    """A name or path with no index behind it."""


class StorageFailed(ExplorerError):
    """An index that cannot be read or written: damaged, too new, read-only or out of space."""


class UnknownPaper(ExplorerError, LookupError):
    """An id or title that names no single paper."""

    def __init__(self, paper_id: str, close: Sequence[str] = (), *, remedy: str = "") -> None:
        remedy = remedy or "Find its id with: paper-explorer search TITLE"
        hint = f"Did you mean {' or '.join(close)}?" if close else remedy
        super().__init__(f"No paper {paper_id[:200]!r} in this index.\n{hint}")


class MissingExtra(ExplorerError, ImportError):
    """A feature whose optional libraries are not installed."""

    def __init__(self, feature: str, extra: str) -> None:
        super().__init__(f'{feature} needs the {extra} extra. In the project\'s folder, run: pip install ".[{extra}]"')
