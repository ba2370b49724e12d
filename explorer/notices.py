"""Things that a user should know about a call that did not fail.

Any layer calls `notice`. The notice goes to the `explorer` logger at once, and onto the result of the call in progress.
"""

import logging
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import wraps
from types import MappingProxyType
from typing import Any, ParamSpec, Protocol, TypeVar

_log = logging.getLogger("explorer")


@dataclass(frozen=True)
class Notice:
    """`kind` is for programs, and stays the same between releases. `text` is for people, and suits any front.

    `facts` holds the numbers and ids behind the text, as JSON values, from which a front words its own remedy.
    """

    kind: str
    text: str
    facts: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def __str__(self) -> str:
        return self.text

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "text": self.text, "facts": dict(self.facts)}


_collectors: ContextVar[tuple[list[Notice], ...]] = ContextVar("collectors", default=())
_context: ContextVar[Mapping[str, Any]] = ContextVar("context", default=MappingProxyType({}))


def notice(kind: str, text: str, *, remedy: str = "", **facts: Any) -> None:
    """Tell the user something. `remedy` is worded for a Python caller, and only the log message has it."""
    made = Notice(kind, text, {**_context.get(), **facts})
    for collector in _collectors.get():
        collector.append(made)
    _log.warning("%s", f"{text} {remedy}".strip(), extra={"notice": made})


@contextmanager
def collecting() -> Iterator[list[Notice]]:
    """A list that receives the notices given inside the block, in this thread."""
    collector: list[Notice] = []
    token = _collectors.set((*_collectors.get(), collector))
    try:
        yield collector
    finally:
        _collectors.reset(token)


@contextmanager
def about(**facts: Any) -> Iterator[None]:
    """Add facts to every notice given inside the block, such as which of many queries it concerns."""
    token = _context.set(facts)
    try:
        yield
    finally:
        _context.reset(token)


class _HasNotices(Protocol):
    notices: list[Notice]


_Parameters = ParamSpec("_Parameters")
_Result = TypeVar("_Result", bound=_HasNotices)


def with_notices(call: Callable[_Parameters, _Result]) -> Callable[_Parameters, _Result]:
    """Put the notices that a call gives on its result."""

    @wraps(call)
    def noticing(*arguments: _Parameters.args, **options: _Parameters.kwargs) -> _Result:
        with collecting() as given:
            result = call(*arguments, **options)
        result.notices = given
        return result

    return noticing
