"""The commands about papers that may be one, and records that should not have been."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.commands.edit import Id, Ids
from explorer.cli.options import IndexName, ReportFormat, open_index
from explorer.cli.output import byline
from explorer.cli.reports import mention_pending
from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap
from explorer.cli.whole_paper import print_changed

if TYPE_CHECKING:
    from explorer.ingest.duplicates import Pair


def duplicates(
    min_similarity: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="COSINE", help="List pairs at least this similar.")
    ] = None,
    index: IndexName = None,
    output: ReportFormat = "table",
) -> None:
    """List pairs of papers that may be the same one, most similar first."""
    with open_index(index) as papers:
        pairs = papers.duplicates(min_similarity=min_similarity)
        mention_pending(papers)
    commands = [_merge_command(pair, index) for pair in pairs]
    if output == "json":
        show_json([pair.to_dict() | {"command": command} for pair, command in zip(pairs, commands, strict=True)])
    else:
        show(_pair_list(pairs, commands))
    if not pairs:
        notify("No likely duplicates. A lower --min-similarity looks further.", colour="green")
    elif output == "table":
        notify(f"\n{counted(len(pairs), 'pair')}. Where two are one paper, run the command below them.", colour="green")


def merge(ids: Ids, index: IndexName = None, output: ReportFormat = "table") -> None:
    """Make one paper of several. It keeps the first id, and answers to the others."""
    with open_index(index, samples=False) as papers:
        paper = papers.merge(ids)
    if output == "json":
        show_json(paper.to_dict())
    else:
        print_changed("Merged into", [paper], output)


def split(paper_id: Id, index: IndexName = None, output: ReportFormat = "table") -> None:
    """Make a paper of each record that was merged into this one."""
    with open_index(index, samples=False) as papers:
        print_changed("Now on its own", papers.split(paper_id), output)


def _merge_command(pair: Pair, index: Sequence[str] | None) -> str:
    ids = [pair.first.id, pair.second.id]
    options = ["-i", *index] if index else []
    arguments = [*options, "--", *ids] if any(name.startswith("-") for name in ids) else [*ids, *options]
    return shlex.join(["paper-explorer", "merge", *arguments])


def _pair_list(pairs: list[Pair], commands: list[str]) -> Iterator[str]:
    for number, (pair, command) in enumerate(zip(pairs, commands, strict=True)):
        if number:
            yield ""
        for margin, paper in ((f"{pair.similarity:.3f}", pair.first), ("", pair.second)):
            title, *more = wrap(paper.label, width() - 7, lines=2) or [""]
            yield style(f"{margin:<7}", fg="green") + style(title, bold=True)
            yield from (" " * 7 + style(line, bold=True) for line in more)
            yield " " * 7 + byline(paper, width() - 7)
        yield from (" " * 7 + style(line, fg="magenta") for line in wrap(f"They have {pair.evidence}.", width() - 7))
        yield " " * 7 + style(command)
