"""The routes that change an index: marks, collections and notes."""

from fastapi import APIRouter
from pydantic import Field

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


@router.put("/marks", status_code=204)
def mark(served: Indexes, asked: Marking) -> None:
    """Mark papers as liked, disliked or seen."""
    served.searched(asked.index).mark(asked.ids, asked.mark)


@router.put("/collections", status_code=204, max_body_size=LARGE_BODY)
def collect(served: Indexes, asked: Collecting) -> None:
    """Put papers in a collection, or take them out."""
    served.searched(asked.index).collect(asked.name, asked.ids, remove=asked.remove)


@router.put("/notes", status_code=204)
def note(served: Indexes, asked: Noting) -> None:
    """Replace a paper's note."""
    served.searched(asked.index).edit(asked.id, note=asked.note)
