"""The parameters that the tools share, as the assistant sees them."""

import inspect
from typing import Annotated, Any

from pydantic import Field

from explorer.filters import FILTER_OPTIONS, Option

Texts = str | list[str] | None
IndexNames = Annotated[Texts, Field(description="Names from `indexes`. By default, all.")]


def _parameter(name: str, kind: Any, description: str, default: object = None, **limits: Any) -> inspect.Parameter:
    described = Annotated[kind, Field(description=description, **limits)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=described)


def _filter(name: str, offered: Option) -> inspect.Parameter:
    if offered.metavar is None:
        return _parameter(name, bool, offered.help, False)
    return _parameter(name, Texts if offered.repeats else int | str | None, offered.help)


INDEX_AND_FILTERS = (
    inspect.Parameter("index", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=IndexNames),
    *(_filter(name, offered) for name, offered in FILTER_OPTIONS.items()),
)
COUNT = _parameter("k", int, "How many.", 10, ge=1, le=100)
RANKING = (
    COUNT,
    _parameter("offset", int, "How many of the best to skip.", 0, ge=0, le=1000),
    _parameter("min_similarity", float | None, "The least cosine similarity.", ge=-1, le=1),
)
