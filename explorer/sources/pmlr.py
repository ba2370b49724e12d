"""Proceedings of Machine Learning Research, which serves each volume as one BibTeX file with abstracts."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from explorer.errors import FetchFailed, InvalidArgument
from explorer.formats.read_papers import read_papers
from explorer.paper import Record, Skipped
from explorer.sources.client import Client, Refused, Service
from explorer.sources.page import Order, Page, wanted

PMLR = Service("PMLR", "PAPER_EXPLORER_PMLR_URL", "https://proceedings.mlr.press", "", interval=1)

_ENTRY = re.compile(rb"^(?:\xef\xbb\xbf)?[ \t]*@(\w+)\s*\{", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\b(preface|foreword|front ?matter)\b", re.IGNORECASE)


def pages(order: Order) -> Iterator[Page]:
    """The whole volume as one page."""
    volume = re.fullmatch(r"(?:v|volume )?([0-9]{1,4})|(r[0-9])", order.query.lower())
    if not volume:
        raise InvalidArgument("Give the volume's number, as in: fetch pmlr 267")
    return _pages(volume[2] or f"v{int(volume[1])}", order.limit)


def _pages(volume: str, limit: int | None) -> Iterator[Page]:
    name = f"PMLR {volume}"
    with Client(PMLR) as client:
        try:
            entries = client.get(f"/{volume}/assets/bib/bibliography.bib", {}, _read_entries)
        except Refused as refusal:
            if refusal.status != 404:
                raise
            raise FetchFailed(f"PMLR has no volume {volume}.\nThe volumes are listed at {PMLR.base}") from None
    records = [_checked(replace(entry, source=name, position=number)) for number, entry in enumerate(entries, 1)]
    papers = [record for record in records if isinstance(record, Record)]
    if (count := wanted(name, len(papers), limit)) < len(papers):
        records = records[: papers[count - 1].position]
    yield Page(records, len(records), {})


def _read_entries(body: bytes) -> list[Record | Skipped]:
    """Every entry after the leading one, which describes the volume."""
    starts = [entry.start() for entry in _ENTRY.finditer(body) if entry[1].lower() != b"proceedings"]
    # A volume does not say how many entries it has, so only an unclosed last entry shows that it was cut short.
    if body.lstrip().startswith(b"<") or not body.rstrip().endswith(b"}"):
        raise ValueError("not a whole BibTeX file")
    return list(read_papers(io.BytesIO(body[starts[0] :])).records())


def _checked(entry: Record | Skipped) -> Record | Skipped:
    if isinstance(entry, Record) and not entry.paper.abstract and _FRONT_MATTER.search(entry.paper.title):
        return Skipped(entry.source, entry.position, "a preface, not a paper")
    return entry
