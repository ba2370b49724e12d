"""The routes that read an index: its papers, its counts and its map."""

from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from explorer.notices import collecting
from explorer.web.guard import refusal
from explorer.web.routes.parameters import LARGE_BODY, MAX_IDS, STRICT, Filtered, Indexes, OfIndex, Texts
from explorer.web.routes.replies import FileFormat, file_reply, notices_header
from explorer.web.served import index_option

router = APIRouter()

IndexName = Annotated[str | None, Query(description="Which of the served indexes, by name.")]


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


@router.get("/status")
def status(served: Indexes, request: Request, index: IndexName = None) -> dict[str, Any]:
    """Counts, venues, years, collections and how far the map has come. `version` changes whenever the index does."""
    info = served.one(index).info()
    return {
        "name": served.name(index),
        "version": info.version,
        "papers": info.papers,
        "pending": info.pending,
        "liked": info.marks.get("liked", 0),
        "disliked": info.marks.get("disliked", 0),
        "venues": list(info.venues)[:500],
        "years": sorted(info.years, reverse=True),
        "collections": info.collections,
        "with_references": info.with_references,
        "indexes": list(served.indexes),
        "index_option": index_option(served.one(index)),
        "command": f"{served.command} --port {request.scope['server'][1]}",
        "map": asdict(served.map(index).refresh()),
    }


@router.get("/map", response_model=dict[str, Any], responses={202: {"description": "The first map is being made"}})
def map_(served: Indexes, index: IndexName = None) -> Response:
    """The latest map, as columns with a place for each paper. Until there is one, status 202 and the progress."""
    live = served.map(index)
    progress = live.refresh()
    if live.json:
        return Response(live.json, media_type="application/json")
    return refusal(503, progress.error) if progress.error else JSONResponse(asdict(progress), 202)
