"""Hits and papers, for people or in a file format."""

from __future__ import annotations

import inspect
import sys
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import redirect_stdout
from functools import wraps
from itertools import chain, pairwise, tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, get_args

import typer

from explorer.cli.options import Force, Output, OutputFile
from explorer.cli.terminal import notify, show, style, width, wrap

if TYPE_CHECKING:
    from explorer.paper import Paper
    from explorer.search.hit import Hit
    from explorer.search.hits import Hits
    from explorer.search.why import Why


def savable(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command --output FILE and --force. What it would print then goes to that file, as UTF-8.

    The command's parameter `output` is its format, which follows the file's suffix unless --format is given.
    """
    signature = inspect.signature(command, eval_str=True)
    usual = signature.parameters["output"]
    kind, settings = get_args(usual.annotation)
    formats = {str(choice): choice for choice in get_args(kind) or kind}

    @wraps(command)
    def run(*, output: Any, output_file: Path | None, force: bool, **arguments: Any) -> None:
        if output_file is None or str(output_file) == "-":
            command(output=output or usual.default, **arguments)
            return
        from explorer.formats.write_papers import format_of_suffix
        from explorer.storage.saving import saving_text

        if not (output := output or formats.get(format_of_suffix(output_file).replace("txt", "table"))):
            problem = f"Cannot tell a format from the name {output_file.name}. Add --format: {', '.join(formats)}."
            raise typer.BadParameter(problem, param_hint="--output")
        with saving_text(output_file, output, force=force) as file, redirect_stdout(file):
            command(output=output, **arguments)
        notify(f"Saved {output_file}.", colour="green")

    named = inspect.Parameter.KEYWORD_ONLY
    parameters = [
        *(each for each in signature.parameters.values() if each is not usual),
        inspect.Parameter("output", named, default=None, annotation=Annotated[kind | None, settings]),
        inspect.Parameter("output_file", named, default=None, annotation=OutputFile),
        inspect.Parameter("force", named, default=False, annotation=Force),
    ]
    parameters.sort(key=lambda each: each.kind)
    run.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {each.name: each.annotation for each in parameters}
    return run


def print_hits(hits: Hits, output: Output, *, explain: bool = False) -> None:
    if not hits:
        notify("No papers match.")
    if output is Output.TABLE:
        show(_hit_table(hits, explain))
    else:
        _write_hits(_by_group(hits) if output is Output.MARKDOWN else hits, output, hits.taken_keys)


def print_each(answers: Iterable[Hits], output: Output, *, explain: bool = False) -> None:
    """The hits of many queries, as they come: one table after another, or one file."""
    if output is not Output.TABLE:
        _write_hits(chain.from_iterable(answers), output)
        return
    for number, hits in enumerate(filter(None, answers)):
        show(chain([""] if number else [], _hit_table(hits, explain)))


def _write_hits(hits: Iterable[Hit], output: Output, taken_keys: Collection[str] = ()) -> None:
    from explorer import write_papers

    def details(hit: Hit) -> dict[str, Any]:
        if output is Output.MARKDOWN:
            return {"group": hit.group, "note": hit.note, "index": hit.index}
        return hit.details()

    papers, described = tee(hits)
    write_papers(
        (hit.paper for hit in papers), sys.stdout, output, taken_keys=taken_keys, details=map(details, described)
    )


def print_papers(papers: Iterable[Paper], output: Output) -> None:
    if output is Output.TABLE:
        show(_paper_list(papers))
        return
    from explorer import write_papers

    write_papers(papers, sys.stdout, output)


def _by_group(hits: Hits) -> list[Hit]:
    order = list(dict.fromkeys(hit.group for hit in hits))
    return sorted(hits, key=lambda hit: order.index(hit.group))


def _hit_table(hits: Hits, explain: bool) -> Iterator[str]:
    digits, group = max(2, len(str(len(hits)))), ""
    for number, hit in enumerate(_by_group(hits)):
        if number:
            yield ""
        if hit.group != group:
            group = hit.group
            yield from (style(line, bold=True, underline=True) for line in wrap(group, width()))
            yield ""
        similarity = "-" if hit.similarity is None else f"{hit.similarity:.2f}"
        margin = f"{hit.rank:>{digits}} {similarity:>5}  "
        first, *rest = _hit_lines(hit, width() - len(margin), explain)
        yield style(margin, fg="green") + first
        yield from (" " * len(margin) + line for line in rest)


def _hit_lines(hit: Hit, columns: int, explain: bool) -> Iterator[str]:
    why = hit.why
    yield from (style(line, bold=True) for line in wrap(hit.paper.label, columns, lines=3) or [""])
    yield byline(hit.paper, columns, index=hit.index)
    yield from (_highlighted(line, why) for line in wrap(_from_first_match(why, 2 * columns), columns, lines=2))
    yield from (style(line, fg="magenta") for line in wrap(hit.note, columns, lines=3))
    if explain:
        extras = {"author": why.author, "citations": why.citations}
        shares = {"dense": why.dense, "keyword": why.keyword} | {name: part for name, part in extras.items() if part}
        features = {name.replace("_", " "): part for name, part in why.features.items() if part}
        parts = (
            f"score {hit.score:.2f}: {', '.join(f'{name} {part:.2f}' for name, part in shares.items())}",
            f"features: {', '.join(f'{name} {part:.2f}' for name, part in features.items()) or 'none'}",
            f"shared terms: {', '.join(why.terms) or 'none'}",
            f"nearest example: {why.nearest}" if why.nearest else "",
        )
        yield from (style(line, fg="blue") for part in parts for line in wrap(part, columns))


def _from_first_match(why: Why, room: int) -> str:
    """The sentence, less its opening if that would push the matching words out of sight."""
    first = why.highlights[0][0] if why.highlights else 0
    start = why.sentence.find(" ", min(first - 30, len(why.sentence) - room + 20), first) if first > room // 2 else -1
    return f"…{why.sentence[start + 1 :]}" if start > 0 and len(why.sentence) > room - 20 else why.sentence


def _highlighted(line: str, why: Why) -> str:
    edges = [0, *(edge for span in why.spans(line) for edge in span), len(line)]
    parts = (line[start:end] for start, end in pairwise(edges))
    return "".join(style(part, fg="yellow") if number % 2 else style(part) for number, part in enumerate(parts))


def byline(paper: Paper, columns: int, *, index: str = "") -> str:
    """The id is never shortened, since it is there to be copied."""
    author = (
        paper.authors[0] + (" et al." if paper.authors[1:] or paper.has_more_authors else "") if paper.authors else ""
    )
    venue = "".join(wrap(paper.venue, min(40, columns - len(paper.id) - 10), lines=1))
    rest = f" · in {index}" if index else ""
    for part in filter(None, (f"{venue} {paper.year or ''}".strip(), paper.mark, author)):
        if not rest or len(paper.id) + len(rest) + len(part) + 3 <= columns:
            rest += f" · {part}"
    return style(paper.id, fg="cyan") + style(rest, dim=True)


def _paper_list(papers: Iterable[Paper]) -> Iterator[str]:
    columns, empty = width(), True
    for paper in papers:
        empty = False
        yield style("".join(wrap(paper.label, columns, lines=1)), bold=True)
        yield "  " + byline(paper, columns - 2)
    if empty:
        notify("No papers match.")
