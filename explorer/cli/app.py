"""The `paper-explorer` command."""

import io
import logging
import os
import sys
from importlib import import_module
from typing import Annotated

import typer

from explorer import __version__
from explorer.cli.notices import NoticePrinter
from explorer.cli.terminal import notify
from explorer.errors import ExplorerError

_COMMANDS = {
    "Start here": {"search": "find", "similar": "find", "add": "add", "fetch": "fetch", "serve": "explore"},
    "Find more": {"related": "find", "recommend": "recommend", "survey": "survey", "people": "survey"},
    "Keep and cite": {"mark": "edit", "collect": "edit", "cite": "cite", "export": "export"},
    "Look": {"show": "look", "list": "look", "info": "look", "topics": "topics", "map": "explore"},
    "Correct": {"edit": "edit", "remove": "edit", "history": "history", "undo": "history", "redo": "history"},
    "Duplicates": {"duplicates": "duplicates", "merge": "duplicates", "split": "duplicates"},
    "Advanced": {"mcp": "mcp", "check": "check", "reindex": "add", "evaluate": "evaluate"},
}
"""By panel of the help: each command, and the module in commands/ that has a function of its name."""

_READ_FILES = ("add", "serve", "related", "evaluate")
"""On Windows, Typer expands ~, variables and wildcards in all of a command's arguments, which would garble a query."""


def build_app(wanted: str | None = None) -> typer.Typer:
    """With the name of a command, only that one is imported and built, which saves a tenth of a search's time."""
    commands = {name: (panel, module) for panel, modules in _COMMANDS.items() for name, module in modules.items()}
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_root)
    for name, (panel, module) in commands.items():
        if name == wanted or wanted not in commands:
            functions = vars(import_module(f"explorer.cli.commands.{module}"))
            command = functions.get(name) or functions[f"{name}_"]  # list_ and map_ keep clear of Python's own names
            app.command(name, rich_help_panel=panel)(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"paper-explorer {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Find related research papers on your own machine.

    Try it on the sample papers: paper-explorer search "reward hacking"
    """


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    library = logging.getLogger("explorer")
    library.handlers, library.propagate = [NoticePrinter()], False
    try:
        try:
            command = sys.argv[1] if sys.argv[1:] else None
            build_app(command)(prog_name="paper-explorer", windows_expand_args=command in _READ_FILES)
        finally:
            _flush_output()
    except BrokenPipeError:  # a reader such as `head` has had enough
        sys.exit(1)
    except (ExplorerError, OSError) as error:
        notify(str(error), colour="red")
        sys.exit(1)


def _flush_output() -> None:
    """Python flushes again as it exits, and would report the same failure as an internal error."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise
