"""The filter options, which every command that lists papers takes."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, Literal, TypeVar

import typer

from explorer.cli.options import option
from explorer.errors import InvalidArgument
from explorer.filters import parse_date, parse_phrase, parse_published, parse_years

Command = TypeVar("Command", bound=Callable[..., None])
_One = str | None
_Many = list[str] | None


def _checked_by(parse: Callable[[str], object]) -> Callable[[Any], Any]:
    """A callback that makes a malformed value a usage error."""

    def check(value: Any) -> Any:
        try:
            for each in [value] if isinstance(value, str) else value or ():
                parse(each)
        except InvalidArgument as error:
            raise typer.BadParameter(str(error)) from None
        return value

    return check


def _filter(name: str, kind: Any, metavar: str | None, help: str, **more: Any) -> inspect.Parameter:
    flag = option(f"--{name.strip('_').replace('_', '-')}", panel="Filters", metavar=metavar, help=help, **more)
    default = False if kind is bool else None
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, flag])


_FILTERS = (
    _filter("year", _One, "YEARS", "2024, 2020-2024 or 2020-.", callback=_checked_by(parse_years)),
    _filter("venue", _Many, "NAME", "Words of its name. Repeat for any."),
    _filter("author", _Many, "NAME", "Words of a name. Repeat for any."),
    _filter("with_", _Many, "TEXT", "Has this word or phrase. Repeat for all.", callback=_checked_by(parse_phrase)),
    _filter("without", _Many, "TEXT", "Lacks this word or phrase.", callback=_checked_by(parse_phrase)),
    _filter(
        "published", _One, "DATES", "2025-03, 2025-03-14.. or 2024..2025-06.", callback=_checked_by(parse_published)
    ),
    _filter("collection", _Many, "NAME", "In this collection. Repeat for any."),
    _filter("topic", _One, "TOPIC", "A number or name from the topics command."),
    _filter("cites", _Many, "ID", "Cites this paper."),
    _filter("cited_by", _Many, "ID", "Among this paper's references."),
    _filter("unseen", bool, None, "Has no mark."),
    _filter("marked", Literal["liked", "disliked", "seen"] | None, "MARK", "liked, disliked or seen."),
    _filter("added_since", _One, "DATE", "Added on or after 2026-12-01.", callback=_checked_by(parse_date)),
)


def filtered(command: Command) -> Command:
    """Give a command the filter options, which it receives as `**filters`."""
    signature = inspect.signature(command, eval_str=True)
    parameters = [*(each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD), *_FILTERS]
    command.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    return command
