"""The routes that read an index's papers."""

import unicodedata
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from explorer.notices import collecting
from explorer.web.routes.parameters import LARGE_BODY, MAX_IDS, STRICT, Filtered, Indexes, IndexName, OfIndex, Texts
from explorer.web.routes.replies import FileFormat, file_reply, notices_header

router = APIRouter()


class Notes(Filtered):
    q: str = Field("", description="Words that the note or the title must have.")


class ExportBody(OfIndex):
    model_config = STRICT

    ids: Texts = Field(description="Any number of papers.")
    format: FileFormat = "bibtex"


@router.get("/ids", response_model=list[str])
def ids(served: Indexes, asked: Annotated[Filtered, Query()]) -> Response:
    """The id of every paper that passes the filters."""
    with collecting() as notices:
        found = [paper.id for paper in served.searched(asked.index).papers(**asked.filters())]
    return JSONResponse(found, headers=notices_header(notices))


@router.get("/notes", response_model=list[str])
def notes(served: Indexes, asked: Annotated[Notes, Query()]) -> Response:
    """The id of every paper that has a note and passes the filters."""
    words, filters = _folded(asked.q).split(), asked.filters()
    filters["noted"] = True
    with collecting() as notices:
        texts = {
            each.id: _folded(f"{each.note} {each.title}") for each in served.searched(asked.index).papers(**filters)
        }
    found = [id for id, text in texts.items() if all(word in text for word in words)]
    return JSONResponse(found, headers=notices_header(notices))


def _folded(text: str) -> str:
    """Without case or accents."""
    return "".join(each for each in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(each))


@router.get("/papers")
def papers(
    served: Indexes,
    id: Annotated[list[str], Query(max_length=MAX_IDS, description="A paper's id or alias. May be repeated.")],
    index: IndexName = None,
) -> list[dict[str, Any]]:
    """Those of the papers that exist, in the order given."""
    searched = served.searched(index)
    with searched.snapshot():
        return [searched.get(each).to_dict() for each in id if each in searched]


@router.get("/papers/{id:path}")
def paper(served: Indexes, id: str, index: IndexName = None) -> dict[str, Any]:
    """One paper, by any id or alias that it has had. An id may hold slashes."""
    return served.searched(index).get(id).to_dict()


@router.post("/export", response_class=Response, max_body_size=LARGE_BODY)
def export(served: Indexes, asked: ExportBody) -> Response:
    """Papers as a file, in the order given."""
    searched = served.searched(asked.index)
    with searched.snapshot():
        return file_reply([searched.get(each) for each in asked.ids], asked.format, "papers")


@router.get("/liked.bib", response_class=Response)
def liked(served: Indexes, index: IndexName = None) -> Response:
    """The liked papers as BibTeX."""
    return file_reply(served.searched(index).papers(marked="liked"), "bibtex", "liked")
