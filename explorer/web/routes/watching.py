"""The routes with which a page follows the server: its indexes, their maps and histories, and the job in progress."""

from dataclasses import asdict
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from explorer.index import PaperIndex
from explorer.web.guard import refusal
from explorer.web.live_map import MapStatus
from explorer.web.routes.parameters import STRICT, Indexes, IndexName
from explorer.web.served import Served, index_option

router = APIRouter()


class Opening(BaseModel):
    model_config = STRICT

    name: str = Field(description="An index's name. It cannot be a path.")
    create: bool = Field(False, description="Make the index if there is none.")


def _map_status(served: Served, name: str) -> MapStatus:
    """Papers keep their places, so a layout of the first few that a job has embedded would stay, and be poor."""
    live = served.map(name)
    return live.status if served.jobs.is_changing(name) else live.refresh()


@router.get("/status")
def status(served: Indexes, request: Request, index: IndexName = None) -> dict[str, Any]:
    """Counts, venues, years and collections, and the progress of the map and of the latest add or fetch.

    `version` changes whenever the index does.
    """
    job, name = served.jobs.latest, served.name(index)  # first, so that the counts are no older than the job's report
    info = served.one(name).info()
    return {
        "name": name,
        "version": info.version,
        "papers": info.papers,
        "pending": info.pending,
        "liked": info.marks.get("liked", 0),
        "disliked": info.marks.get("disliked", 0),
        "venues": list(info.venues)[:500],
        "years": sorted(info.years, reverse=True),
        "collections": info.collections,
        "with_references": info.with_references,
        "samples": served.is_samples(name),
        "own_index": served.in_place_of(name),
        "indexes": list(served.indexes),
        "libraries": served.libraries_of(name),
        "named_indexes": PaperIndex.names(),
        "index_option": index_option(served.one(name)),
        "command": f"{served.command} --port {request.scope['server'][1]}",
        "map": asdict(_map_status(served, name)),
        "job": job and asdict(job),
    }


@router.get("/map", response_model=dict[str, Any], responses={202: {"description": "The first map is being made"}})
def map_(served: Indexes, index: IndexName = None) -> Response:
    """The latest map, as columns with a place for each paper. Until there is one, status 202 and the progress."""
    progress, live = _map_status(served, served.name(index)), served.map(index)
    if live.json:
        return Response(live.json, media_type="application/json")
    return refusal(503, progress.error) if progress.error else JSONResponse(asdict(progress), 202)


@router.get("/history")
def history(served: Indexes, index: IndexName = None) -> dict[str, list[dict[str, Any]]]:
    """The changes that are `done` and those that are `undone`. The first of each is the next to undo or redo."""
    changes = served.one(index).history
    return {"done": [each.to_dict() for each in changes()], "undone": [each.to_dict() for each in changes(undone=True)]}


@router.post("/stop", status_code=204)
def stop(served: Indexes) -> None:
    """Stop the add or fetch that is running. What it has stored stays, as one change that can be undone."""
    served.jobs.stop()


@router.post("/indexes", status_code=204)
def open_index(served: Indexes, asked: Opening) -> None:
    """Serve another of your named indexes too, or make a new one."""
    served.open(asked.name, create=asked.create)
