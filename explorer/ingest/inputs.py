"""Whatever a caller hands over as papers, turned into records."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, islice, zip_longest
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from explorer.errors import FetchFailed, InvalidArgument
from explorer.formats.limits import LONGEST_TEXT
from explorer.formats.read_papers import PaperReader, read_papers
from explorer.formats.records.fields import tidy, to_paper
from explorer.identity.identifiers import Identifier, parse_identifier
from explorer.ingest.other_index import OtherIndex, index_at
from explorer.notices import notice
from explorer.paper import Paper, Record, Skipped
from explorer.vectors.arrays import unit

Item: TypeAlias = Paper | Mapping[str, Any] | PaperReader | Identifier | str | os.PathLike[str]
Papers: TypeAlias = Item | Iterable[Item]
"""Papers, hits, dicts, a DataFrame, what `read_papers` returns, paths of files or indexes, ids to look up, or a mix."""


def records_of(
    papers: Papers, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Iterator[Record | Skipped]:
    """A look-up that fails raises `FetchFailed`, but only after everything else has been read."""
    if hasattr(papers, "columns") and hasattr(papers, "to_dict"):
        papers = cast(Any, papers).to_dict("records")
    is_one = isinstance(papers, Paper | Mapping | PaperReader | Identifier | str | os.PathLike) or _is_hit(papers)
    items: Any = [papers] if is_one else papers
    if not isinstance(items, Iterable):
        raise InvalidArgument(f"A {type(items).__name__} holds no papers. Give papers, dicts, paths or ids.")
    items = (item.paper if _is_hit(item) else item for item in items)
    numbered = enumerate(((item, as_source(item, columns=columns, encoding=encoding)) for item in items), 1)
    failure = None
    for are_ids, run in groupby(numbered, key=lambda each: isinstance(each[1][1], Identifier)):
        if are_ids:
            try:
                yield from _looked_up([pair for _, pair in run])
            except FetchFailed as error:
                failure = error
            continue
        for position, (_, item) in run:
            if isinstance(item, PaperReader | OtherIndex):
                yield from item.records()
            elif isinstance(item, Paper | Mapping):
                yield _record(item, position)
            else:
                yield Skipped("input", position, f"a {type(item).__name__} is not a paper or a dict")
    if failure:
        raise failure


def _is_hit(item: object) -> bool:
    """`Hit` belongs to `search`, which this layer may not import."""
    return hasattr(item, "rank") and isinstance(getattr(item, "paper", None), Paper)


def subject_of(papers: Papers) -> str:
    """The paths and ids among what is added, for the history."""
    items = papers if isinstance(papers, list | tuple) else [papers]
    names = (name for item in items for name in (item.uploads if isinstance(item, PaperReader) else [item]))
    return " ".join(os.fspath(name) for name in islice(names, 100) if isinstance(name, str | os.PathLike))


def _looked_up(identifiers: Sequence[tuple[Any, Identifier]]) -> Iterator[Record | Skipped]:
    """Each identifier comes with what the user gave for it."""
    from explorer.sources.services import look_up

    if numbers := [given.strip() for given, _ in identifiers if isinstance(given, str) and given.strip().isdigit()]:
        others = f", as are {len(numbers) - 1:,} more numbers" if numbers[1:] else ""
        text = f"There is no file or folder {numbers[0]}, so it is taken for a PMID{others}."
        notice("taken_for_pmid", text, numbers=numbers)
    yield from look_up([identifier for _, identifier in identifiers])


def _record(item: Paper | Mapping[str, Any], position: int) -> Record | Skipped:
    try:
        paper = tidy(item) if isinstance(item, Paper) else to_paper(item)
    except InvalidArgument as error:
        return Skipped("input", position, str(error))
    if len(paper.text) > LONGEST_TEXT:
        return Skipped("input", position, f"its text is longer than {LONGEST_TEXT:,} characters")
    return Record(paper, "input", position)


def as_source(item: Any, *, columns: Mapping[str, str] | None = None, encoding: str | None = None) -> Any:
    """Text is a path if that exists, and else may be an arXiv id, DOI or PMID. Anything else is returned as it is."""
    if not isinstance(item, str | os.PathLike):
        return item
    if (
        isinstance(item, str)
        and (identifier := parse_identifier(item, bare_pmid=True))
        and not Path(item[:200]).exists()
    ):
        return identifier
    return index_at(item) or read_papers(item, columns=columns, encoding=encoding)


def papers_of(papers: Papers) -> list[Paper]:
    """For callers that store nothing: the records that are papers, with a notice of the rest."""
    return without_skipped(list(records_of(papers)))


def without_skipped(records: Sequence[Record | Skipped]) -> list[Paper]:
    if skipped := [record for record in records if isinstance(record, Skipped)]:
        text = f"Skipped {len(skipped)} of {len(records)} records. The first: {skipped[0]}"
        notice("skipped_records", text, skipped=len(skipped), read=len(records))
    return [record.paper for record in records if isinstance(record, Record)]


def with_vectors(records: Iterable[Record | Skipped], vectors: ArrayLike, dimension: int) -> Iterator[Record | Skipped]:
    """Give each record its row of `vectors`."""
    try:
        rows = np.asarray(vectors)
    except ValueError:
        raise InvalidArgument(f"Every row of vectors must have {dimension} numbers.") from None
    if rows.ndim != 2 or rows.shape[1] != dimension or rows.dtype.kind not in "fiu":
        raise InvalidArgument(
            f"vectors must have a row for each paper and {dimension} columns, not the shape {rows.shape}."
        )
    for start in range(0, len(rows), 50_000):
        part = rows[start : start + 50_000]
        if not (np.isfinite(part).all() and part.any(axis=1).all()):
            raise InvalidArgument("vectors has a row that is all zeros, or not finite.")
    units = (row for start in range(0, len(rows), 1000) for row in unit(rows[start : start + 1000]))
    for number, (record, row) in enumerate(zip_longest(records, units)):
        if record is None or row is None:
            papers = number if record is None else "more"
            raise InvalidArgument(f"There are {len(rows)} vectors but {papers} papers. Give one row for each paper.")
        if isinstance(record, Record):
            record = Record(record.paper, record.source, record.position, row, slot=record.slot)
        yield record
