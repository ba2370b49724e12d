"""The filter options, which every command that lists papers takes."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, get_args

import typer

from explorer.cli.options import option
from explorer.errors import InvalidArgument
from explorer.filters import parse_date, parse_phrase, parse_published, parse_years
from explorer.paper import Mark

Command = Callable[..., None]
_SINGLE = ("year", "published", "topic", "marked", "added_since")
"""These take one value. They are read as lists all the same, or a second value would silently replace the first."""


def _known_mark(mark: str) -> None:
    if mark.lower() not in get_args(Mark):
        raise InvalidArgument(f"{mark!r} is not one of liked, disliked and seen.")


def _filter(
    name: str, metavar: str | None, help: str, *, kind: Any = list[str] | None, check: Callable[[str], object] = str
) -> inspect.Parameter:
    def checked(values: list[str] | None) -> list[str] | None:
        """Makes a malformed value a usage error."""
        try:
            for value in values or ():
                check(value)
        except InvalidArgument as error:
            raise typer.BadParameter(str(error)) from None
        if name in _SINGLE and len(set(values or ())) > 1:
            raise typer.BadParameter("Give it only once.")
        return values

    flag = f"--{name.strip('_').replace('_', '-')}"
    settings = option(flag, panel="Filters", metavar=metavar, help=help, callback=None if kind is bool else checked)
    default = False if kind is bool else None
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, settings]
    )


_FILTERS = (
    _filter("year", "YEARS", "2024, 2020-2024 or 2020-.", check=parse_years),
    _filter("venue", "NAME", "Words of its name. Repeat for any."),
    _filter("author", "NAME", "Words of a name. Repeat for any."),
    _filter("with_", "TEXT", "Has this word or phrase. Repeat for all.", check=parse_phrase),
    _filter("without", "TEXT", "Lacks this word or phrase.", check=parse_phrase),
    _filter("published", "DATES", "2025-03, 2025-03-14.. or 2024..2025-06.", check=parse_published),
    _filter("collection", "NAME", "In this collection. Repeat for any."),
    _filter("topic", "TOPIC", "A number or name from the topics command."),
    _filter("cites", "ID", "Cites this paper."),
    _filter("cited_by", "ID", "Among this paper's references."),
    _filter("unseen", None, "Has no mark.", kind=bool),
    _filter("marked", "MARK", "liked, disliked or seen.", check=_known_mark),
    _filter("added_since", "DATE", "Added on or after 2026-12-01.", check=parse_date),
)


def filtered(command: Command) -> Command:
    """Give a command the filter options, which it receives as `**filters`."""

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(**arguments | {name: arguments[name][0] for name in _SINGLE if arguments[name]})

    signature = inspect.signature(command, eval_str=True)
    parameters = [*(each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD), *_FILTERS]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run
