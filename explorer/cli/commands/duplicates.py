"""The commands about papers that may be one, and records that should not have been."""

from __future__ import annotations

import shlex
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.options import Id, Ids, IndexName, IndexNames, ReportFormat, open_index
from explorer.cli.output import byline, savable
from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap
from explorer.cli.whole_paper import print_changed

if TYPE_CHECKING:
    from explorer.ingest.duplicates import Pair


@savable
def duplicates(
    min_similarity: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="COSINE", help="List pairs at least this similar.")
    ] = None,
    index: IndexNames = None,
    output: ReportFormat = "table",
) -> None:
    """List pairs of papers that may be the same one, most similar first.

    With several indexes, it lists the pairs that have a paper in each of two, so submissions can be checked against
    published work: paper-explorer duplicates -i submissions -i published
    """
    with open_index(index) as papers:
        pairs = papers.duplicates(min_similarity=min_similarity)
    commands = [_merge_command(pair, index) for pair in pairs]
    if output == "json":
        show_json([pair.to_dict() | {"command": command} for pair, command in zip(pairs, commands, strict=True)])
    else:
        show(_pair_list(pairs, commands))
    if not pairs:
        notify("No likely duplicates. A lower --min-similarity looks further.", colour="green")
    elif output == "table":
        advice = " Where two are one paper, run the command below them." if commands[0] else ""
        notify(f"\n{counted(len(pairs), 'pair')}.{advice}", colour="green")


@savable
def merge(ids: Ids, index: IndexName = None, output: ReportFormat = "table") -> None:
    """Make one paper of several. It keeps the first id, and answers to the others."""
    with open_index(index, samples=False) as papers:
        paper = papers.merge(ids)
    if output == "json":
        show_json(paper.to_dict())
    else:
        print_changed("Merged into", [paper], output)


@savable
def split(paper_id: Id, index: IndexName = None, output: ReportFormat = "table") -> None:
    """Make a paper of each record that was merged into this one."""
    with open_index(index, samples=False) as papers:
        print_changed("Now on its own", papers.split(paper_id), output)


def _merge_command(pair: Pair, index: Sequence[str] | None) -> str:
    """Empty for papers in two indexes, which cannot be merged."""
    if pair.first_index:
        return ""
    ids = [pair.first.id, pair.second.id]
    options = ["-i", index[0]] if index else []
    arguments = [*options, "--", *ids] if any(name.startswith("-") for name in ids) else [*ids, *options]
    return shlex.join(["paper-explorer", "merge", *arguments])


def _pair_list(pairs: list[Pair], commands: list[str]) -> Iterator[str]:
    columns, indent = width() - 7, " " * 7
    for number, (pair, command) in enumerate(zip(pairs, commands, strict=True)):
        if number:
            yield ""
        sides = (f"{pair.similarity:.3f}", pair.first, pair.first_index), ("", pair.second, pair.second_index)
        for margin, paper, index in sides:
            title, *more = wrap(paper.label, columns, lines=2) or [""]
            yield style(f"{margin:<7}", fg="green") + style(title, bold=True)
            yield from (indent + style(line, bold=True) for line in more)
            yield indent + byline(paper, columns)
            if index:
                yield indent + style(f"in {index}", dim=True)
        yield from (indent + style(line, fg="magenta") for line in wrap(f"They have {pair.evidence}.", columns))
        if command:
            yield indent + style(command)
