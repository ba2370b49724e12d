"""The parameters that the ranking tools share, as the assistant sees them."""

import inspect
from typing import Annotated, Any, Literal

from pydantic import Field

Texts = str | list[str] | None
IndexNames = Annotated[Texts, Field(description="Names from `indexes`. By default, all.")]


def _parameter(name: str, kind: Any, description: str, default: object = None, **limits: Any) -> inspect.Parameter:
    described = Annotated[kind, Field(description=description, **limits)]
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=default, annotation=described)


SHARED = (
    _parameter("k", int, "How many papers.", 10, ge=1, le=100),
    _parameter("offset", int, "How many of the best to skip.", 0, ge=0, le=1000),
    inspect.Parameter("index", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=IndexNames),
    _parameter("year", int | str | None, "2024, 2020-2024 or 2020-"),
    _parameter("published", str | None, "2025-03 or 2025-03..2025-06"),
    _parameter("venue", Texts, "Any of these venues."),
    _parameter("author", Texts, "Any of these authors."),
    _parameter("with_", Texts, "Words or phrases that must all occur."),
    _parameter("without", Texts, "Words or phrases that must not occur."),
    _parameter("collection", Texts, "In any of the user's collections of these names."),
    _parameter("cites", str | None, "Only papers that cite this id."),
    _parameter("cited_by", str | None, "Only papers that this id cites."),
    _parameter("topic", int | str | None, "The number or name of one of the index's topics."),
    _parameter("marked", Literal["liked", "disliked", "seen"] | None, "The user's mark."),
    _parameter("unseen", bool, "Only papers with no mark.", False),
    _parameter("added_since", str | None, "Added on or after this day: 2026-12-01"),
    _parameter("min_similarity", float | None, "The least cosine similarity.", ge=-1, le=1),
)
