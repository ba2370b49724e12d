"""The command that scores the ranking on a labelled set."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Any

import typer

from explorer.cli.options import Device, ModelName, Precision, ReportFormat, open_index
from explorer.cli.terminal import show, show_json, style

if TYPE_CHECKING:
    from explorer.evaluation.evaluating import Result

Modes = StrEnum("Modes", ["hybrid", "dense", "keyword"])  # Typer cannot repeat an option that is a Literal


def evaluate(
    folder: Annotated[Path, typer.Argument(help="A set in BEIR layout: corpus.jsonl, queries.jsonl and qrels.")],
    mode: Annotated[
        list[Modes] | None,
        typer.Option(
            "--mode", case_sensitive=False, metavar="MODE", help="hybrid, dense or keyword; repeatable. All by default."
        ),
    ] = None,
    split: Annotated[str, typer.Option(metavar="NAME", help="Which grades to use.")] = "test",
    relevant_from: Annotated[
        float, typer.Option(metavar="GRADE", help="The lowest grade that recall and MAP count as relevant.")
    ] = 1,
    index: Annotated[
        str | None,
        typer.Option("--index", "-i", metavar="NAME|PATH", help="Keep the embedded corpus here, for the next run."),
    ] = None,
    model: ModelName = None,
    precision: Precision = None,
    device: Device = "auto",
    output: ReportFormat = "table",
) -> None:
    """Score each mode on a labelled set."""
    modes: list[Any] = [each.value for each in mode or Modes]
    with TemporaryDirectory() as scratch, open_index(index or scratch, create=True) as papers:
        results = papers.evaluate(
            folder,
            split=split,
            modes=modes,
            relevant_from=relevant_from,
            model=model,
            precision=precision,
            device=device,
        )
    if output == "json":
        show_json({result.mode: result.to_dict() for result in results})
    else:
        show(_table(results))


def _table(results: Sequence["Result"]) -> Iterator[str]:
    names = (name.upper().replace("NDCG", "nDCG").replace("RECALL", "recall") for name in results[0].metrics)
    yield style(f"{'mode':<9}" + "".join(f"{name:<23}" for name in names).rstrip(), bold=True)
    for result in results:
        cells = (f"{each.mean:.4f} ({each.low:.3f}-{each.high:.3f})   " for each in result.metrics.values())
        yield f"{result.mode:<9}{''.join(cells)}".rstrip()
    yield style(f"Means over {results[0].queries:,} queries, with 95% bootstrap intervals.", dim=True)
