"""Whatever a caller hands over as papers, turned into records."""

import logging
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby, zip_longest
from pathlib import Path
from typing import Any, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from explorer.errors import InvalidArgument
from explorer.formats.limits import LONGEST_TEXT
from explorer.formats.reading import Reading, read_papers
from explorer.formats.records.fields import tidy, to_paper
from explorer.identity.identifiers import Identifier, parse_identifier
from explorer.paper import Paper, Record, Skipped
from explorer.vectors.arrays import unit

log = logging.getLogger(__name__)

Item: TypeAlias = Paper | Mapping[str, Any] | Reading | Identifier | str | os.PathLike[str]
Papers: TypeAlias = Item | Iterable[Item]
"""Papers, dicts, a DataFrame, what `read_papers` returns, paths, or ids to look up: one, or any mix of them."""


def records_of(
    papers: Papers, *, columns: Mapping[str, str] | None = None, encoding: str | None = None
) -> Iterator[Record | Skipped]:
    if hasattr(papers, "columns") and hasattr(papers, "to_dict"):
        papers = cast(Any, papers).to_dict("records")
    items = [papers] if isinstance(papers, Paper | Mapping | Reading | Identifier | str | os.PathLike) else papers
    numbered = enumerate((as_source(item, columns=columns, encoding=encoding) for item in items), 1)
    for are_ids, run in groupby(numbered, key=lambda pair: isinstance(pair[1], Identifier)):
        if are_ids:
            from explorer.sources.services import look_up

            yield from look_up([item for _, item in run])
            continue
        for position, item in run:
            if isinstance(item, Reading):
                yield from item.records()
            elif isinstance(item, Paper | Mapping):
                yield _record(item, position)
            else:
                yield Skipped("input", position, f"a {type(item).__name__} is not a paper or a dict")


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
    return read_papers(item, columns=columns, encoding=encoding)


def papers_of(papers: Papers) -> list[Paper]:
    """For callers that store nothing: the records that are papers, with a notice of the rest."""
    return without_skipped(list(records_of(papers)))


def without_skipped(records: Sequence[Record | Skipped]) -> list[Paper]:
    if skipped := [record for record in records if isinstance(record, Skipped)]:
        log.warning("Skipped %d of %d records. The first: %s", len(skipped), len(records), skipped[0])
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
        yield Record(record.paper, record.source, record.position, row) if isinstance(record, Record) else record
