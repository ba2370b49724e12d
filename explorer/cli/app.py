"""The `paper-explorer` command."""

import io
import logging
import sys
from collections.abc import Callable
from typing import Annotated

import typer

from explorer import __version__
from explorer.cli import edit, evaluate, explore, fetch, find, look, topics
from explorer.cli.progress import Notices
from explorer.cli.terminal import notify
from explorer.errors import ExplorerError

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Find": [find.search, find.similar, find.recommend, find.related, edit.mark],
    "Keep": [edit.add, fetch.fetch, edit.remove, edit.reindex, look.check],
    "Look": [look.show, look.list_, look.info, look.export],
    "Explore": [topics.topics, explore.map_, explore.serve, topics.duplicates, evaluate.evaluate],
}

app = typer.Typer(
    no_args_is_help=True, pretty_exceptions_enable=False, context_settings={"help_option_names": ["-h", "--help"]}
)
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(command.__name__.rstrip("_"), rich_help_panel=panel)(command)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"paper-explorer {__version__}")
        raise typer.Exit


@app.callback()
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
    library.handlers, library.propagate = [Notices()], False
    try:
        app(prog_name="paper-explorer")
    except (ExplorerError, OSError) as error:
        notify(str(error), colour="red")
        sys.exit(1)
