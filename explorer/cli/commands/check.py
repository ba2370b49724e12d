"""The command that verifies an index."""

from typing import Annotated

import typer

from explorer.cli import terminal
from explorer.cli.options import IndexName, ReportFormat, open_index
from explorer.errors import StorageFailed


def check(
    repair: Annotated[bool, typer.Option("--repair", help="Mend what can be mended.")] = False,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """Verify the database and everything derived from it."""
    with open_index(index) as papers:
        faults = papers.check(repair=repair)
    if output == "json":
        terminal.show_json({"ok": not faults, "faults": faults})
    else:
        terminal.show(map(terminal.style, faults or ["The index is sound."]))
    if faults and repair:
        raise StorageFailed(
            "This cannot be mended. Restore the folder from a copy, or export its papers to a new index."
        )
    if faults:
        raise StorageFailed("The index has faults. With --repair, the same command mends what can be mended.")
