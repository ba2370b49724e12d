"""Hits as JSON with their notices, and papers as a file to download."""

from __future__ import annotations

import io
import json
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from fastapi import Response
from fastapi.responses import JSONResponse

from explorer import write_papers
from explorer.notices import Notice
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.search.hits import Hits

FileFormat = Literal["bibtex", "csv", "ris", "markdown"]

_FILES = {
    "bibtex": ("bib", "text/x-bibtex"),
    "csv": ("csv", "text/csv"),
    "ris": ("ris", "application/x-research-info-systems"),
    "markdown": ("md", "text/markdown"),
    "html": ("html", "text/html"),
}
_LONGEST_HEADER = 12_000  # some HTTP clients refuse 16 kB of headers


def notices_header(notices: Sequence[Notice]) -> dict[str, str]:
    """A reply's body is a plain list, so its notices travel in a header. If they are very long, they are shortened."""
    header = json.dumps([notice.to_dict() for notice in notices])
    if len(header) > _LONGEST_HEADER:
        room = _LONGEST_HEADER // len(notices[:20]) // 2
        header = json.dumps([Notice(each.kind, _cut(each.text, room)).to_dict() for each in notices[:20]])
    return {"X-Notices": header.replace("\x7f", "\\u007f")}  # the one control character that JSON leaves as it is


def _cut(text: str, room: int) -> str:
    """The start of a text that takes at most `room` characters as JSON."""
    while len(json.dumps(text)) > room:
        text = f"{text[: len(text) * 3 // 4]}…"
    return text


def hits_reply(hits: Hits) -> Response:
    return JSONResponse([hit.to_dict() for hit in hits], headers=notices_header(hits.notices))


def file_reply(papers: Iterable[Paper], format: FileFormat, name: str, **options: Any) -> Response:
    """`options` are those of `write_papers`."""
    text = io.StringIO()
    write_papers(papers, text, format, **options)
    return attachment(text.getvalue(), format, name)


def attachment(text: str, format: str, name: str) -> Response:
    suffix, media_type = _FILES[format]
    # Excel takes a CSV file for UTF-8 only if it has a byte-order mark.
    content = text.encode("utf-8-sig" if format == "csv" else "utf-8")
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}.{suffix}"'}, media_type)
