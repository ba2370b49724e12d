"""The filter options, which every command that lists papers takes."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

import typer

from explorer.cli.options import option
from explorer.errors import InvalidArgument
from explorer.filters import parse_date, parse_years

Command = TypeVar("Command", bound=Callable[..., None])


def _checked_by(parse: Callable[[str], object]) -> Callable[[str | None], str | None]:
    """A callback that makes a malformed value a usage error."""

    def check(value: str | None) -> str | None:
        try:
            if value is not None:
                parse(value)
        except InvalidArgument as error:
            raise typer.BadParameter(str(error)) from None
        return value

    return check


def _filter(kind: Any, name: str, **settings: Any) -> inspect.Parameter:
    flag = option(f"--{name.replace('_', '-')}", panel="Filters", **settings)
    default = False if kind is bool else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag])


_FILTERS = (
    _filter(str | None, "year", metavar="YEARS", callback=_checked_by(parse_years), help="2024, 2020-2024 or 2020-."),
    _filter(str | None, "venue", metavar="NAME", help="Words of the venue's name."),
    _filter(str | None, "author", metavar="NAME", help="Words of one author's name."),
    _filter(str | None, "topic", metavar="TOPIC", help="A number or name from the topics command."),
    _filter(Literal["liked", "disliked", "seen"] | None, "marked", metavar="MARK", help="liked, disliked or seen."),
    _filter(bool, "unseen", help="Only papers with no mark."),
    _filter(
        str | None,
        "added_since",
        metavar="DATE",
        callback=_checked_by(parse_date),
        help="Added on or after 2026-12-01.",
    ),
)


def filtered(command: Command) -> Command:
    """Give a command the filter options, which it receives as `**filters`."""
    signature = inspect.signature(command, eval_str=True)
    parameters = [*(each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD), *_FILTERS]
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command
