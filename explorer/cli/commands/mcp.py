"""The command that serves indexes to an AI assistant."""

import os
from typing import Annotated

import typer

from explorer.cli.options import IndexNames
from explorer.errors import MissingExtra


def mcp(
    index: IndexNames = None,
    max_characters: Annotated[int, typer.Option(min=4000, metavar="N", help="The size of a reply.")] = 12_000,
) -> None:
    """Serve your indexes to an AI assistant, read-only, over stdio. Without --index, all of them."""
    try:
        from explorer.mcp.server import create_server
    except ModuleNotFoundError as error:
        raise MissingExtra("The MCP server", "mcp") from error

    names = index or list(filter(None, [os.environ.get("PAPER_EXPLORER_INDEX")]))
    create_server(names, most_characters=max_characters).run()
