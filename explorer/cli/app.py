"""The `paper-explorer` command."""

import io
import logging
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from explorer import __version__
from explorer.cli import duplicates, edit, evaluate, explore, fetch, find, look, recommend, topics
from explorer.cli.notices import NoticePrinter
from explorer.cli.terminal import notify
from explorer.errors import ExplorerError

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Find": [find.search, find.similar, recommend.recommend, find.related, edit.mark],
    "Keep": [edit.add, fetch.fetch, edit.remove, edit.reindex, look.check],
    "Look": [look.show, look.list_, look.info, look.export],
    "Explore": [topics.topics, explore.map_, explore.serve, duplicates.duplicates, evaluate.evaluate],
}


def build_app(wanted: str | None = None) -> typer.Typer:
    """With the name of a command, only that one is built, which saves a tenth of a search's time."""
    commands = {each.__name__.rstrip("_"): (panel, each) for panel in _PANELS for each in _PANELS[panel]}
    app = typer.Typer(
        no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
    )
    app.callback()(_root)
    for name, (panel, command) in commands.items():
        if name == wanted or wanted not in commands:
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
        build_app(*sys.argv[1:2])(prog_name="paper-explorer")
    except (ExplorerError, OSError) as error:
        notify(str(error), colour="red")
        sys.exit(1)
