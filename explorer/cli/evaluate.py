"""The command that scores the ranking on a labelled set."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from explorer.cli.options import Device, IndexName, ModelName, Precision, ReportFormat
from explorer.cli.progress import ProgressBars
from explorer.cli.terminal import show, show_json, style

if TYPE_CHECKING:
    from explorer.discovery.evaluation import Result


def evaluate(
    folder: Annotated[Path, typer.Argument(help="A set in BEIR layout: corpus.jsonl, queries.jsonl and qrels.")],
    mode: Annotated[
        list[str] | None, typer.Option(metavar="MODE", help="hybrid, dense or keyword; repeatable. All by default.")
    ] = None,
    split: Annotated[str, typer.Option(metavar="NAME", help="Which judgements to use.")] = "test",
    index: IndexName = None,
    model: ModelName = None,
    precision: Precision = None,
    device: Device = "auto",
    output: ReportFormat = "table",
) -> None:
    """Score each mode on a labelled set. With --index, its embedded corpus is kept there."""
    from explorer.discovery.evaluation import evaluate

    with closing(ProgressBars()) as progress:
        results = evaluate(
            folder,
            modes=mode,
            split=split,
            index=index,
            model=model,
            precision=precision,
            device=device,
            progress=progress,
        )
    if output == "json":
        show_json({result.mode: result.to_dict() for result in results})
    else:
        show(_table(results))


def _table(results: Sequence["Result"]) -> Iterator[str]:
    yield style(f"{'mode':<9}" + "".join(f"{name:<23}" for name in results[0].metrics).rstrip(), bold=True)
    for result in results:
        cells = (f"{each.mean:.4f} ({each.low:.3f}-{each.high:.3f})   " for each in result.metrics.values())
        yield f"{result.mode:<9}{''.join(cells)}".rstrip()
    yield style(f"Means over {results[0].queries:,} queries, with 95% bootstrap intervals.", dim=True)
