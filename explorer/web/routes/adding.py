"""The routes that add papers. Each replies when it has finished; meanwhile /api/status shows how far it has come."""

from typing import Any, Literal

from fastapi import APIRouter
from pydantic import Base64Bytes, Field

from explorer import read_papers
from explorer.errors import InvalidArgument
from explorer.web.routes.parameters import STRICT, Indexes, OfIndex, Texts

MAX_FILES = 2000
MAX_UPLOAD = 201_000_000
"""Bytes in a body that holds files to add: 150 MB of them in base64, and their names."""

router = APIRouter()


class Upload(OfIndex):
    model_config = STRICT

    files: dict[str, Base64Bytes] = Field(
        max_length=MAX_FILES, description="By name, in base64. With none, papers that wait to be embedded are."
    )


class Download(OfIndex):
    model_config = STRICT

    source: Literal["zotero", "icml", "iclr", "neurips", "pmlr", "arxiv", "pubmed", "openalex", "references", "around"]
    query: Texts = Field([], description="A Zotero collection, a year, a volume, a search, or papers' ids.")
    since: str | None = Field(None, description="Only papers from this day on.")
    limit: int | None = Field(None, ge=1, description="At most this many papers.")


@router.post("/add", max_body_size=MAX_UPLOAD)
def add(served: Indexes, asked: Upload) -> dict[str, Any]:
    """Add the papers in some files, of any format that the command `add` reads, and give its report."""
    name, index = served.added_to(asked.index)
    for file in asked.files:
        if not file.strip(". ") or set(file) & set("/\\") or len(file) > 255 or "\0" in file:
            raise InvalidArgument(f"{file[:100]!r} is not the name of a file. Give a name with no folder in it.")
    if not asked.files and not (index.exists and index.info().pending):
        raise InvalidArgument("There are no files to add.")
    names = list(asked.files) or ["the papers that were waiting"]
    subject = ", ".join(names) if len(names) <= 3 else f"{len(names):,} files"
    papers = read_papers(asked.files) if asked.files else ()
    return served.jobs.run(name, index.path, subject, lambda target: target.add(papers))


@router.post("/fetch")
def fetch(served: Indexes, asked: Download) -> dict[str, Any]:
    """Add papers or reference lists as the command `fetch` does, and give its report. It may use the network."""
    # Reference lists belong to the papers that are there, even if those are the samples.
    name, index = served.added_to(asked.index)
    if asked.source == "references":
        name, index = served.name(asked.index), served.changed(asked.index)
    return served.jobs.run(
        name,
        index.path,
        " ".join([asked.source, *asked.query])[:200],
        lambda target: target.fetch(asked.source, asked.query or None, since=asked.since, limit=asked.limit),
    )
