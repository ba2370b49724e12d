"""What a ranked call returns."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, SupportsIndex, overload

from explorer.notices import Notice
from explorer.search.hit import Hit

if TYPE_CHECKING:
    from pandas import DataFrame


class Hits(list[Hit]):
    """A list of hits, best first, that shows as a table in a notebook."""

    def __init__(
        self, hits: Iterable[Hit] = (), *, nothing_close: bool = False, taken_keys: Iterable[str] = ()
    ) -> None:
        super().__init__(hits)
        self.nothing_close = nothing_close
        """Whether even the best hit is far from the query, by this index's own standards."""
        self.taken_keys = frozenset(taken_keys)
        """The user's own cite keys, which BibTeX written from these hits must not repeat."""
        self.notices: list[Notice] = []
        """What the user should know about this list."""

    @overload
    def __getitem__(self, position: SupportsIndex) -> Hit: ...
    @overload
    def __getitem__(self, position: slice) -> Hits: ...
    def __getitem__(self, position: SupportsIndex | slice) -> Hit | Hits:
        if not isinstance(position, slice):
            return super().__getitem__(position)
        part = Hits(super().__getitem__(position))
        vars(part).update(vars(self))
        return part

    def to_dataframe(self) -> DataFrame:
        from explorer.search.display import to_dataframe

        return to_dataframe([hit.to_dict() for hit in self], first=("rank", "similarity", "score"))

    def __repr__(self) -> str:
        lines = (f"{hit.rank:>3}  {hit.similarity or 0:.2f}  {hit.paper.id}  {hit.paper.label}" for hit in self)
        return "\n".join(lines) or "[]"

    def _repr_html_(self) -> str:
        from explorer.search.display import hits_html

        return hits_html(self)
