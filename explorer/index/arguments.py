"""What callers may pass where papers are named: whatever a notebook has at hand."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import TYPE_CHECKING, SupportsIndex, TypeAlias

from explorer.errors import InvalidArgument
from explorer.paper import Paper

if TYPE_CHECKING:
    from explorer.search.hit import Hit

Id: TypeAlias = "str | SupportsIndex | Paper | Hit"
Ids: TypeAlias = "Id | Iterable[Id]"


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
