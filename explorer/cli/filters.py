"""The filter options, which every command that lists papers takes."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, cast

import typer

from explorer.cli.options import option
from explorer.errors import InvalidArgument
from explorer.filters import FILTER_OPTIONS, FilterOptions, Option, parse_filters

Command = Callable[..., None]


def filtered(command: Command) -> Command:
    """Give a command the filter options, which it receives as `**filters`."""
    single = [name for name, each in FILTER_OPTIONS.items() if each.metavar and not each.repeats]

    @wraps(command)
    def run(**arguments: Any) -> None:
        command(**arguments | {name: arguments[name][0] for name in single if arguments[name]})

    signature = inspect.signature(command, eval_str=True)
    own = (each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD)
    parameters = [*own, *(_parameter(name, each) for name, each in FILTER_OPTIONS.items())]
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def _parameter(name: str, offered: Option) -> inspect.Parameter:
    """Even a filter that takes one value is read as a list, or a second value would silently replace the first."""

    def checked(values: list[str] | None) -> list[str] | None:
        """Makes a malformed value a usage error."""
        try:
            for value in values or ():
                parse_filters(cast(FilterOptions, {name: value}))
        except InvalidArgument as error:
            raise typer.BadParameter(str(error)) from None
        if not offered.repeats and len(set(values or ())) > 1:
            raise typer.BadParameter("Give it only once.")
        return values

    flag = f"--{name.strip('_').replace('_', '-')}"
    kind, default, callback = (list[str] | None, None, checked) if offered.metavar else (bool, False, None)
    settings = option(flag, panel="Filters", metavar=offered.metavar, help=offered.help, callback=callback)
    return inspect.Parameter(
        name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=Annotated[kind, settings]
    )
