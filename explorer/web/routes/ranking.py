"""The routes that rank. Each takes its parameters in the address, or as JSON when they are too many for one."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from pydantic import Base64Bytes, Field

from explorer.errors import InvalidArgument
from explorer.web.routes.parameters import LARGE_BODY, MAX_IDS, MAX_K, STRICT, Filtered, Indexes, Texts
from explorer.web.routes.replies import FileFormat, file_reply, hits_reply

router = APIRouter()
_GET: dict[str, Any] = {"response_model": list[dict[str, Any]]}
_POST: dict[str, Any] = _GET | {"max_body_size": LARGE_BODY}


class Ranked(Filtered):
    k: int = Field(10, ge=1, le=MAX_K, description="How many hits.")
    mode: Literal["hybrid", "dense", "keyword"] = Field("hybrid", description="Match by meaning, by words or by both.")
    min_similarity: float | None = Field(None, ge=-1, le=1, description="Leave out hits less similar than this.")

    def options(self) -> dict[str, Any]:
        return {"k": self.k, "mode": self.mode, "min_similarity": self.min_similarity, **self.filters()}


class Steered(Ranked):
    diverse: bool = Field(False, description="Prefer hits that differ from each other.")
    feedback: bool = Field(False, description="Lean towards liked papers and away from disliked ones.")
    prior: bool = Field(False, description="Find the work that the nearest papers build on.")

    def options(self) -> dict[str, Any]:
        return super().options() | {"diverse": self.diverse, "feedback": self.feedback, "prior": self.prior}


class Search(Steered):
    q: str = Field(description="Any text.")
    as_typed: bool = Field(False, description="Correct no spelling.")


class SearchBody(Search):
    model_config = STRICT


class Similar(Steered):
    id: Texts = Field(max_length=MAX_IDS, description="A paper's id or alias. May be repeated.")
    unlike: Texts = Field([], max_length=MAX_IDS, description="A paper to steer away from. May be repeated.")
    about: str | None = Field(None, description="Text that steers the search.")


class SimilarBody(Similar):
    model_config = STRICT

    id: Texts = Field(description="The ids or aliases of any number of papers.")
    unlike: Texts = Field([], description="Papers to steer away from.")


class Recommend(Ranked):
    like: Texts = Field([], description="Another of the served indexes, as the library. May be repeated.")
    like_collection: Texts = Field([], description="A collection, as the library. May be repeated.")


class RecommendBody(Recommend):
    model_config = STRICT


class RelatedBody(Ranked):
    model_config = STRICT

    text: str = Field("", description="The draft as text: LaTeX, Markdown, Typst or plain.")
    files: dict[str, Base64Bytes] = Field({}, description="The draft's files and bibliography, by name, in base64.")
    format: FileFormat | None = Field(None, description="Reply with a file. Its cite keys differ from the draft's.")


@router.get("/search", **_GET)
def search(served: Indexes, asked: Annotated[Search, Query()]) -> Response:
    """The papers nearest to a text, as hits."""
    return hits_reply(served.searched(asked.index).search(asked.q, as_typed=asked.as_typed, **asked.options()))


@router.post("/search", **_POST)
def search_by_body(served: Indexes, asked: SearchBody) -> Response:
    """The same, for a long text or a large selection."""
    return search(served, asked)


@router.get("/similar", **_GET)
def similar(served: Indexes, asked: Annotated[Similar, Query()]) -> Response:
    """The papers most like one or more in the index, as hits."""
    index, about = served.searched(asked.index), asked.about or None
    return hits_reply(index.similar(asked.id, unlike=asked.unlike, about=about, offline=True, **asked.options()))


@router.post("/similar", **_POST)
def similar_by_body(served: Indexes, asked: SimilarBody) -> Response:
    """The same, for a selection of any size."""
    return similar(served, asked)


@router.get("/recommend", **_GET)
def recommend(served: Indexes, asked: Annotated[Recommend, Query()]) -> Response:
    """The index ranked against the marks, and against a library or a collection if one is named, as hits."""
    libraries = [served.one(name) for name in asked.like if name] or None
    collections = [name for name in asked.like_collection if name] or None
    return hits_reply(served.searched(asked.index).recommend(libraries, like_collection=collections, **asked.options()))


@router.post("/recommend", **_POST)
def recommend_by_body(served: Indexes, asked: RecommendBody) -> Response:
    """The same, for a large selection."""
    return recommend(served, asked)


@router.post("/related", **_POST)
def related(served: Indexes, asked: RelatedBody) -> Response:
    """Close papers that a draft does not cite, as hits. The draft is not kept, and can refer only to the files sent."""
    files = asked.files | ({"pasted text": asked.text.encode(errors="replace")} if asked.text.strip() else {})
    if not files:
        raise InvalidArgument("There is no draft. Send its text or its files.")
    hits = served.searched(asked.index).related(files, **asked.options())
    if not asked.format:
        return hits_reply(hits)
    details = [hit.details() for hit in hits]
    return file_reply([hit.paper for hit in hits], asked.format, "uncited", taken_keys=hits.taken_keys, details=details)
