"""How long work reports on itself."""

from collections.abc import Callable

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how many items are done, and the total if it is known."""


def silent(task: str, done: int, total: int | None) -> None:
    """Report nothing."""
