"""The routes that change marks, collections and notes, and that take changes back."""

from collections.abc import Callable
from typing import Any

from fastapi import APIRouter, Response
from pydantic import Field

from explorer.index import PaperIndex
from explorer.paper import Mark
from explorer.web.routes.parameters import LARGE_BODY, MAX_IDS, STRICT, Indexes, OfIndex

router = APIRouter()


class Marking(OfIndex):
    ids: list[str] = Field(min_length=1, max_length=MAX_IDS)
    mark: Mark | None = Field(description="null forgets the mark.")


class Collecting(OfIndex):
    model_config = STRICT

    name: str = Field(description="The collection. It exists while it has papers.")
    ids: list[str] = Field(min_length=1)
    remove: bool = Field(False, description="Take the papers out of the collection.")


class Noting(OfIndex):
    model_config = STRICT

    id: str
    note: str = Field(description="An empty text removes the note.")


class Step(OfIndex):
    model_config = STRICT

    change: int | None = Field(None, description="Refuse unless the change has this number.")


def _recorded(index: PaperIndex, change: Callable[[PaperIndex], object]) -> Response:
    """The header X-Change has the change's number in the history, unless nothing changed."""
    with index.recording() as made:
        change(index)
    return Response(status_code=204, headers={"X-Change": str(made[-1].number)} if made else None)


@router.put("/marks", status_code=204)
def mark(served: Indexes, asked: Marking) -> Response:
    """Mark papers as liked, disliked or seen."""
    return _recorded(served.changed(asked.index), lambda index: index.mark(asked.ids, asked.mark))


@router.put("/collections", status_code=204, max_body_size=LARGE_BODY)
def collect(served: Indexes, asked: Collecting) -> Response:
    """Put papers in a collection, or take them out."""
    return _recorded(
        served.changed(asked.index), lambda index: index.collect(asked.name, asked.ids, remove=asked.remove)
    )


@router.put("/notes", status_code=204, max_body_size=LARGE_BODY)
def note(served: Indexes, asked: Noting) -> Response:
    """Replace a paper's note."""
    return _recorded(served.changed(asked.index), lambda index: index.edit(asked.id, note=asked.note))


@router.post("/undo")
def undo(served: Indexes, asked: Step) -> dict[str, Any]:
    """Take back the latest change, and give it."""
    return served.changed(asked.index).undo(asked.change).to_dict()


@router.post("/redo")
def redo(served: Indexes, asked: Step) -> dict[str, Any]:
    """Make the change that was last undone again, and give it."""
    return served.changed(asked.index).redo(asked.change).to_dict()
