"""The routes that describe a subject: its survey and its people."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import JSONResponse
from pydantic import Field

from explorer.web.routes.parameters import LARGE_BODY, MAX_IDS, MAX_K, STRICT, Filtered, Indexes, Texts
from explorer.web.routes.replies import attachment, notices_header

router = APIRouter()


class Subject(Filtered):
    q: str | None = Field(None, description="The subject, in words.")
    id: Texts = Field([], max_length=MAX_IDS, description="Or the papers that stand for it. May be repeated.")
    as_typed: bool = Field(False, description="Correct no spelling.")

    def options(self) -> dict[str, Any]:
        return {"like": self.id, "offline": True, "as_typed": self.as_typed, **self.filters()}


class SurveyBody(Subject):
    model_config = STRICT

    id: Texts = Field([], description="Or any number of papers that stand for it.")
    format: Literal["html", "markdown"] | None = Field(None, description="Reply with a report to keep.")


class People(Subject):
    k: int = Field(10, ge=1, le=MAX_K, description="How many people.")
    reviewers: bool = Field(False, description="Find reviewers, and so leave out those with a conflict.")
    conflict: Texts = Field([], description="A name to leave out, with its co-authors. May be repeated.")


class PeopleBody(People):
    model_config = STRICT

    id: Texts = Field([], description="Or any number of papers that stand for it.")


@router.get("/survey", response_model=dict[str, Any])
def survey(served: Indexes, asked: Annotated[Subject, Query()]) -> Response:
    """The papers on a subject, with its subtopics, years, foundations and people."""
    found = served.searched(asked.index).survey(asked.q or None, **asked.options())
    if format := getattr(asked, "format", None):
        return attachment(found.to_html() if format == "html" else found.to_markdown(), format, "survey")
    return JSONResponse(found.to_dict(), headers=notices_header(found.notices))


@router.post("/survey", response_model=dict[str, Any], max_body_size=LARGE_BODY)
def survey_by_body(served: Indexes, asked: SurveyBody) -> Response:
    """The same, for a long text or a large selection, or as a file."""
    return survey(served, asked)


@router.get("/people", response_model=list[dict[str, Any]])
def people(served: Indexes, asked: Annotated[People, Query()]) -> Response:
    """The authors who work on a subject, best first, each with their papers on it."""
    options = {"reviewers": asked.reviewers, "conflict": asked.conflict, **asked.options()}
    found = served.searched(asked.index).people(asked.q or None, asked.k, **options)
    return JSONResponse([person.to_dict() for person in found], headers=notices_header(found.notices))


@router.post("/people", response_model=list[dict[str, Any]], max_body_size=LARGE_BODY)
def people_by_body(served: Indexes, asked: PeopleBody) -> Response:
    """The same, for a long text or a large selection."""
    return people(served, asked)
