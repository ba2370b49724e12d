"""The commands that list changes, undo them and redo them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.options import IndexName, ReportFormat, open_index
from explorer.cli.terminal import counted, notify, show, show_json, style, wrap

if TYPE_CHECKING:
    from explorer.storage.sql.history import Change


def history(
    clear: Annotated[bool, typer.Option("--clear", help="Forget the changes, and erase what they removed.")] = False,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """List the changes that undo can take back, the latest first."""
    with open_index(index, samples=not clear) as papers:
        changes, undone = papers.history(clear=clear), papers.history(undone=True)
    if output == "json":
        show_json([change.to_dict() for change in changes])
        return
    show(style(f"{change.number:>4}  {_when(change)}  ", dim=True) + _described(change) for change in changes)
    if clear:
        notify("The history is cleared, and what had been removed is erased.", colour="green")
    elif changes:
        notify(f"undo can go back {counted(len(changes), 'change')}, to {_when(changes[-1])}.", colour="green")
    else:
        notify("There are no changes to undo.", colour="green")
    if undone:
        notify(f"redo can bring back {counted(len(undone), 'change')}.", colour="green")


def undo(index: IndexName = None, output: ReportFormat = "table") -> None:
    """Take back the latest change. Repeat it to go further back."""
    with open_index(index) as papers:
        _print_change("Undone", papers.undo(), output)


def redo(index: IndexName = None, output: ReportFormat = "table") -> None:
    """Take back the latest undo. A new change ends what can be redone."""
    with open_index(index) as papers:
        _print_change("Redone", papers.redo(), output)


def _print_change(verb: str, change: Change, output: str) -> None:
    if output == "json":
        show_json(change.to_dict())
    else:
        show([f"{verb}: {_described(change)}"])


def _when(change: Change) -> str:
    return change.time[:16].replace("T", " ")


def _described(change: Change) -> str:
    counts = {"added": change.added, "updated": change.updated, "removed": change.removed}
    effects = [f"{count:,} {effect}" for effect, count in counts.items() if count] or ["no paper changed"]
    effects += [] if change.finished else ["unfinished"]
    command = " ".join([style(change.action, bold=True), *map(style, wrap(change.subject, 60, lines=1))])
    return f"{command} ({', '.join(effects)})"
