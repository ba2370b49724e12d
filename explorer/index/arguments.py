"""What callers may pass to name papers and indexes: whatever a notebook has at hand."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import TYPE_CHECKING, Any, SupportsIndex, TypeAlias

from explorer.errors import InvalidArgument
from explorer.paper import Paper
from explorer.storage import locations

if TYPE_CHECKING:
    from explorer.search.hit import Hit

Id: TypeAlias = "str | SupportsIndex | Paper | Hit"
Ids: TypeAlias = "Id | Iterable[Id]"
Place = str | os.PathLike[str]
"""An index's name or path."""


def names_of(ids: Ids) -> list[str]:
    """The name of each paper, from one of them or from a list, `Hits`, an array or a pandas column."""
    if hasattr(ids, "columns"):  # a DataFrame would yield the names of its columns
        raise InvalidArgument("A table does not name papers. Give its column of ids, such as table['id'].")
    if isinstance(ids, Iterable) and not isinstance(ids, str | bytes | Mapping) and getattr(ids, "ndim", None) != 0:
        return [name_of(each) for each in ids]
    return [name_of(ids)]


def name_of(paper: object) -> str:
    """An id or title as it is, a PMID's digits, or the id of a `Paper` or `Hit`."""
    paper = getattr(paper, "paper", paper)
    if isinstance(paper, Paper):
        return paper.id or paper.doi or paper.arxiv_id or paper.pmid or paper.title
    if isinstance(paper, str):
        return str(paper)
    # pandas turns a column of PMIDs into floats if one is missing. An arXiv id as a float has lost its last zeros.
    if isinstance(paper, Real) and not isinstance(paper, bool) and float(paper).is_integer():
        return str(int(float(paper)))
    raise InvalidArgument(f"{_shown(paper)} does not name a paper. Give an id as text, a PMID, a Paper or a Hit.")


def places_of(index: object) -> list[Place]:
    """The indexes that were given, each once."""
    if index is None:
        return []
    places: list[Any] = list(index) if isinstance(index, Iterable) and not isinstance(index, str | bytes) else [index]
    if not places or not all(isinstance(each, str | os.PathLike) for each in places):
        raise InvalidArgument(f"{_shown(index)} does not name an index. Give a name or a path, or a list of them.")
    return list({locations.locate(each): each for each in places}.values())


def only_place(places: Sequence[Place]) -> Place | None:
    if len(places) > 1:
        raise InvalidArgument(f"Papers can be stored in one index at a time, and {len(places)} were given. Name one.")
    return places[0] if places else None


def change_number(change: object) -> int | None:
    return None if change is None else whole_number(getattr(change, "number", change), "A change's number")


def whole_number(value: object, name: str) -> int:
    """A Python integer from any kind, NumPy's included."""
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise InvalidArgument(f"{name} must be a whole number, not {_shown(value)}.")
    return int(value)


def text_of(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise InvalidArgument(f"{name} must be text, not {_shown(value)}.")
    return str(value)


def _shown(value: object) -> str:
    return repr(value)[:60]
