"""What several routes take. The same models describe an address's parameters and a JSON body."""

from typing import Annotated, Any, cast

from fastapi import Depends, Query, Request
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, create_model

from explorer.filters import FILTER_OPTIONS, FilterOptions, Option
from explorer.web.served import Served

MAX_IDS = 200
"""Papers that an address, or a change to marks or collections, may name."""

MAX_K = 1000

LARGE_BODY = 64_000_000
"""Bytes in a body that may hold a large selection of papers, or a draft."""

STRICT = ConfigDict(extra="forbid")
"""For JSON bodies: a misspelt filter is refused, and not ignored."""


async def _served(request: Request) -> Any:
    return request.app.state.served


Indexes = Annotated[Served, Depends(_served)]
IndexName = Annotated[str | None, Query(description="Which of the served indexes, by name.")]
Texts = Annotated[list[str], BeforeValidator(lambda value: value if isinstance(value, list) else [value])]
"""One text or several."""


class OfIndex(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    index: str | None = Field(None, description="Which of the served indexes, by name.")


def _filter_field(name: str, offered: Option) -> Any:
    if offered.metavar is None:
        return bool, Field(False, description=offered.help)
    default: Any = [] if offered.repeats else None
    return Texts if offered.repeats else str | None, Field(default, alias=name.rstrip("_"), description=offered.help)


_FilterFields: Any = create_model(
    "FilterFields", __base__=OfIndex, **{name: _filter_field(name, each) for name, each in FILTER_OPTIONS.items()}
)


class Filtered(_FilterFields):
    among: Texts | None = Field(None, description="Only the papers with these ids.")

    def filters(self) -> FilterOptions:
        """The filters that were given, as keywords. An empty field of a form is no filter."""
        given = {name: value for name in FILTER_OPTIONS if (value := getattr(self, name))}
        return cast(FilterOptions, given if self.among is None else given | {"among": self.among})
