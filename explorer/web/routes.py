"""The JSON routes. Each parses, makes one call and presents; none reaches the network."""

import io
from dataclasses import asdict
from typing import Annotated, Any

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field

from explorer.filters import FilterOptions
from explorer.formats.writing import write_papers
from explorer.index import PaperIndex
from explorer.paper import Mark
from explorer.search.hits import Hits
from explorer.search.ranking import Mode as SearchMode
from explorer.web.guard import refusal
from explorer.web.live_map import LiveMap

MAX_K = 1000
MAX_IDS = 200

router = APIRouter(prefix="/api")


async def _index(request: Request) -> Any:
    return request.app.state.index


async def _map(request: Request) -> Any:
    return request.app.state.map


async def _filters(
    year: Annotated[str | None, Query(description="2024, 2020-2024, 2020- or -2024.")] = None,
    venue: Annotated[str | None, Query(description="Whole words of a venue, in any letter case.")] = None,
    author: Annotated[str | None, Query(description="Words of one author's name.")] = None,
    topic: Annotated[str | None, Query(description="A topic's number or label.")] = None,
    marked: Annotated[Mark | None, Query(description="Only papers with this mark.")] = None,
    unseen: Annotated[bool, Query(description="Only papers with no mark.")] = False,
    added_since: Annotated[str | None, Query(description="A date, year first.")] = None,
) -> FilterOptions:
    return FilterOptions(
        year=year or None,
        venue=venue,
        author=author,
        topic=topic or None,
        marked=marked,
        unseen=unseen,
        added_since=added_since or None,
    )


Index = Annotated[PaperIndex, Depends(_index)]
Map = Annotated[LiveMap, Depends(_map)]
Filters = Annotated[FilterOptions, Depends(_filters)]
K = Annotated[int, Query(ge=1, le=MAX_K, description="How many hits.")]
Mode = Annotated[SearchMode, Query(description="Match by meaning, by words or by both.")]
Diverse = Annotated[bool, Query(description="Prefer hits that differ from each other.")]
Feedback = Annotated[bool, Query(description="Lean towards liked papers and away from disliked ones.")]
Ids = Annotated[list[str], Query(max_length=MAX_IDS, description="A paper's id or alias. May be repeated.")]


class Marking(BaseModel):
    ids: list[str] = Field(min_length=1, max_length=MAX_IDS)
    mark: Mark | None


def _present(hits: Hits) -> Response:
    return JSONResponse([hit.to_dict() for hit in hits], headers={"X-Nothing-Close": "1"} if hits.nothing_close else {})


@router.get("/search", response_model=list[dict[str, Any]])
def search(
    index: Index,
    filters: Filters,
    q: Annotated[str, Query(description="Any text.")],
    k: K = 10,
    mode: Mode = "hybrid",
    diverse: Diverse = False,
    feedback: Feedback = False,
) -> Response:
    """The papers nearest to a text, as hits. The reply has the header X-Nothing-Close if even the best is far."""
    return _present(index.search(q, k=k, mode=mode, diverse=diverse, feedback=feedback, **filters))


@router.get("/similar", response_model=list[dict[str, Any]])
def similar(
    index: Index,
    filters: Filters,
    id: Ids,
    unlike: Ids = [],  # noqa: B006  (FastAPI copies it)
    about: Annotated[str | None, Query(description="Text that steers the search.")] = None,
    k: K = 10,
    mode: Mode = "hybrid",
    diverse: Diverse = False,
    feedback: Feedback = False,
) -> Response:
    """The papers most like one or more in the index, as hits."""
    options: dict[str, Any] = {"k": k, "mode": mode, "diverse": diverse, "feedback": feedback, **filters}
    return _present(index.similar(id, unlike=unlike, about=about or None, offline=True, **options))


@router.get("/recommend", response_model=list[dict[str, Any]])
def recommend(index: Index, filters: Filters, k: K = 10) -> Response:
    """The index ranked against the liked and disliked papers, as hits."""
    return _present(index.recommend(k=k, **filters))


@router.get("/ids")
def ids(index: Index, filters: Filters) -> list[str]:
    """The id of every paper that passes the filters."""
    return [paper.id for paper in index.papers(**filters)]


@router.get("/papers")
def papers(index: Index, id: Ids) -> list[dict[str, Any]]:
    """Those of the papers that exist, in the order given."""
    with index.store.snapshot():
        return [index.get(each).to_dict() for each in id if each in index]


@router.get("/papers/{id:path}")
def paper(index: Index, id: str) -> dict[str, Any]:
    """One paper, by any id or alias that it has had. An id may hold slashes."""
    return index.get(id).to_dict()


@router.put("/marks", status_code=204)
def mark(index: Index, marking: Marking) -> None:
    """Mark papers. The body is {"ids": [...], "mark": "liked"}; the mark may also be "disliked", "seen" or null."""
    index.mark(marking.ids, marking.mark)


@router.get("/liked.bib", response_class=Response)
def liked(index: Index) -> Response:
    """The liked papers as BibTeX."""
    text = io.StringIO()
    write_papers(index.papers(marked="liked"), text, "bibtex")
    headers = {"Content-Disposition": 'attachment; filename="liked.bib"'}
    return Response(text.getvalue(), media_type="text/x-bibtex", headers=headers)


@router.get("/status")
def status(index: Index, live: Map) -> dict[str, Any]:
    """Counts, venues, years and how far the map has come. `version` changes whenever papers or marks do."""
    db = index.store.db
    with db.snapshot():
        venues = db.tally("venue")
        summary = {
            "name": db.folder.name,
            "version": f"{db.state()}-{db.setting('marks')}",
            "papers": db.count(),
            "pending": db.pending_count(),
            "liked": len(db.marked_keys("liked")),
            "disliked": len(db.marked_keys("disliked")),
            "venues": sorted(filter(None, venues), key=lambda venue: -venues[venue])[:500],
            "years": sorted(filter(None, db.tally("year")), reverse=True),
        }
    return summary | {"map": asdict(live.refresh())}


@router.get("/map", response_model=dict[str, Any], responses={202: {"description": "The first map is being made"}})
def map_(live: Map) -> Response:
    """The latest map, as columns with a place for each paper. Until there is one, status 202 and the progress."""
    progress = live.refresh()
    if live.json:
        return Response(live.json, media_type="application/json")
    return refusal(503, progress.error) if progress.error else JSONResponse(asdict(progress), 202)
