"""What several routes take. The same models describe an address's parameters and a JSON body."""

from typing import Annotated, Any, cast

from fastapi import Depends, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from explorer.filters import FilterOptions
from explorer.paper import Mark
from explorer.web.served import Served

MAX_IDS = 200
"""Papers that an address, or a change to marks or collections, may name."""

LARGE_BODY = 64_000_000
"""Bytes in a body that may hold a large selection of papers, or a draft."""

STRICT = ConfigDict(extra="forbid")
"""For JSON bodies: a misspelt filter is refused, and not ignored."""


async def _served(request: Request) -> Any:
    return request.app.state.served


Indexes = Annotated[Served, Depends(_served)]
Texts = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
"""One text or several."""


class OfIndex(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    index: str | None = Field(None, description="Which of the served indexes, by name.")


class Filtered(OfIndex):
    year: str | None = Field(None, description="2024, 2020-2024, 2020- or -2024.")
    published: str | None = Field(None, description="2025-03, 2025-03-14 or 2025-03..2025-06.")
    venue: Texts = Field([], description="Whole words of a venue. Repeated, any of them.")
    author: Texts = Field([], description="Words of one author's name. Repeated, any of them.")
    with_: Texts = Field([], alias="with", description="A word or phrase that a paper must have. May be repeated.")
    without: Texts = Field([], description="A word or phrase that a paper must not have. May be repeated.")
    topic: str | None = Field(None, description="A topic's number or label.")
    collection: Texts = Field([], description="A collection's name. Repeated, any of them.")
    cites: Texts = Field([], description="Only papers that cite this one.")
    cited_by: Texts = Field([], description="Only papers that this one cites.")
    marked: Mark | None = Field(None, description="Only papers with this mark.")
    unseen: bool = Field(False, description="Only papers with no mark.")
    added_since: str | None = Field(None, description="A date, year first.")
    among: Texts | None = Field(None, description="Only the papers with these ids.")

    def filters(self) -> FilterOptions:
        """The filters that were given, as keywords. An empty field of a form is no filter."""
        values = {name: getattr(self, name) for name in Filtered.model_fields if name not in ("index", "among")}
        among = {} if self.among is None else {"among": self.among}
        return cast(FilterOptions, {name: value for name, value in values.items() if value} | among)
