"""What a command did, and what an index holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from explorer.cli.terminal import counted, notify, show, show_json, style, width, wrap

if TYPE_CHECKING:
    from explorer.index import PaperIndex
    from explorer.ingest.report import AddReport, Merge
    from explorer.storage.info import Info

_MOST_MERGES = 20


def print_report(report: AddReport, output: str) -> None:
    if output == "json":
        show_json(report.to_dict())
    else:
        show(_report_lines(report))


def print_info(info: Info, output: str) -> None:
    if output == "json":
        show_json(info.to_dict())
    else:
        show(_info_lines(info))


def mention_pending(papers: PaperIndex) -> None:
    if waiting := papers.info().pending:
        notify(f"This leaves out {counted(waiting)} not embedded yet.")


def _report_lines(report: AddReport) -> Iterator[str]:
    yield from (style(f"Skipped {skip}", fg="yellow") for skip in report.skipped)
    yield from _merge_lines(report.merged)
    yield (
        f"Read {counted(report.read, 'record')}: {report.added:,} added, {report.updated:,} updated, "
        f"{report.unchanged:,} unchanged, {len(report.skipped):,} skipped."
    )
    if report.merged:
        yield f"Merged with another record of their paper: {len(report.merged):,}. See show ID --records, and split ID."
    if report.without_abstract:
        yield f"With no abstract, so indexed by title alone: {report.without_abstract:,}."
    if report.renamed:
        yield f"Given a new id, as a different paper has theirs: {report.renamed:,}."


def _merge_lines(merges: Sequence[Merge]) -> Iterator[str]:
    for merge in merges[:_MOST_MERGES]:
        record = f"{merge.source}, record {merge.position}" if merge.source else "an earlier paper"
        yield style(f"Merged {record} into ") + style(merge.id, fg="cyan") + style(f": {merge.reason}")
    if rest := Counter(merge.reason for merge in merges[_MOST_MERGES:]):
        tally = _tally(dict(rest.most_common()), most=5).replace("\xa0", " ")
        yield from map(style, wrap(f"And {rest.total():,} more, which --format json lists: {tally}.", width()))


def _info_lines(info: Info) -> Iterator[str]:
    model, share = info.model, info.with_references / max(info.papers, 1)
    facts = {
        "index": str(info.path),
        "papers": f"{info.papers:,}" + (f" ({info.pending:,} waiting to be embedded)" if info.pending else ""),
        "model": f"{model.name} ({model.dimension} dimensions, {model.precision})" if model else "none yet",
        "venues": _tally(info.venues, most=15),
        "years": _tally(info.years, most=100),
        "marks": _tally({mark: count for mark, count in info.marks.items() if count}, most=3),
        "collections": _tally(info.collections, most=100),
        "references": f"known for {counted(info.with_references)} ({share:.0%})" if info.papers else "",
        "others": ", ".join(info.other_indexes),
    }
    for name, value in facts.items():
        lines = [value] if name == "index" else wrap(value, width() - 13)
        for number, line in enumerate(lines):
            yield style(f"{'' if number else name:<13}", dim=True) + style(line.replace("\xa0", " "))


def _tally(counts: Mapping[Any, int], *, most: int) -> str:
    parts = [f"{name}\xa0({count:,})" for name, count in list(counts.items())[:most]]
    return ", ".join(parts) + (f" and {len(counts) - most:,} more" if len(counts) > most else "")
