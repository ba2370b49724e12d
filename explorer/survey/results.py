"""What a survey returns."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

import numpy as np

from explorer.errors import InvalidArgument
from explorer.notices import Notice
from explorer.search.hit import Hit
from explorer.search.hits import Hits
from explorer.survey.people import People, data_frame
from explorer.survey.subtopics import Subtopic, count_years
from explorer.vectors.arrays import Vectors

if TYPE_CHECKING:
    from pandas import DataFrame

Part = Literal["papers", "subtopics", "years", "foundations", "surveys", "people"]


@dataclass(frozen=True)
class SurveyHit(Hit):
    subtopic: str

    @property
    def group(self) -> str:
        return self.subtopic


@dataclass(eq=False, repr=False)
class Survey:
    """A subject's papers, closest first, and what they show. It no longer needs the index."""

    subject: str
    key_phrase: str = ""
    """What the index's papers call the subject, if they have a name for it."""
    papers: Hits = field(default_factory=Hits)
    subtopics: Sequence[Subtopic] = ()
    totals: Mapping[int, int] = field(default_factory=dict)
    """How many papers on any subject pass the filters, for each year since the subject's first."""
    foundations: Hits = field(default_factory=Hits)
    surveys: Hits = field(default_factory=Hits)
    """Those of the papers that review others."""
    people: People = field(default_factory=People)
    vectors: Vectors = field(default_factory=lambda: np.empty((0, 0), np.float32))
    """A row for each of `papers`."""
    citations: Sequence[tuple[int, int]] = ()
    """The positions in `papers` of a citing paper and of one that it cites."""
    notices: list[Notice] = field(default_factory=list)

    @property
    def years(self) -> dict[int, int]:
        """How many of the papers each year has."""
        return count_years([hit.paper for hit in self.papers])

    @property
    def shares(self) -> dict[int, float]:
        """The subject's share of each year's papers. Counts alone would rise with any growing index."""
        years = self.years
        return {year: years.get(year, 0) / total for year, total in self.totals.items()}

    @property
    def summary(self) -> str:
        """The subject's size in a sentence."""
        if not self.papers:
            return "No papers were found on this subject."
        count, years = len(self.papers), list(self.years)
        span = "" if not years else f" from {years[0]}" + (f" to {years[-1]}" if years[1:] else "")
        around = f", found around the key phrase “{self.key_phrase}”" if self.key_phrase else ""
        return f"{count:,} {'paper' if count == 1 else 'papers'}{span}{around}."

    def to_dict(self) -> dict[str, Any]:
        """The survey as JSON values."""
        return {
            "subject": self.subject,
            "key_phrase": self.key_phrase,
            "papers": [hit.to_dict() for hit in self.papers],
            "subtopics": [subtopic.to_dict() for subtopic in self.subtopics],
            "years": {str(year): count for year, count in self.years.items()},
            "shares": {str(year): round(share, 6) for year, share in self.shares.items()},
            "foundations": [hit.to_dict() for hit in self.foundations],
            "surveys": [hit.to_dict() for hit in self.surveys],
            "people": [person.to_dict() for person in self.people],
        }

    def to_dataframe(self, part: Part = "papers") -> DataFrame:
        """The "papers", "subtopics", "years", "foundations", "surveys" or "people"."""
        if part == "subtopics":
            rows = [each.to_dict() | {"read_first": each.papers[0].label} for each in self.subtopics]
            return data_frame(rows, ["label", "size", "new", "read_first", "paper_ids"])
        if part == "years":
            years = self.years
            rows = [{"year": year, "papers": years.get(year, 0), "share": share} for year, share in self.shares.items()]
            return data_frame(rows, ["year", "papers", "share"])
        if part not in ("papers", "foundations", "surveys", "people"):
            raise InvalidArgument(
                f"A survey has no part {part!r}. Use papers, subtopics, years, foundations, surveys or people."
            )
        listed: Hits | People = getattr(self, part)
        return listed.to_dataframe()

    def to_markdown(self) -> str:
        """A reading list with links. Like the report, it has none of your notes, marks or collections."""
        from explorer.survey.text_formats import reading_list

        return reading_list(self)

    def to_html(self) -> str:
        """The report: one page with a timeline and the subject's map, which needs no network."""
        from explorer.survey.report import page

        return page(self)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> Path:
        """Write the report (.html) or the reading list (.md). Only `force` replaces a file of your own."""
        from explorer.storage.saving import saving

        path = Path(path)
        writers = {".html": self.to_html, ".htm": self.to_html, ".md": self.to_markdown}
        if path.suffix.lower() not in writers:
            raise InvalidArgument(f"Cannot save a survey as {path.name!r}. End the name with .html or .md.")
        with saving(path, force=force) as file:
            file.write(writers[path.suffix.lower()]().encode())
        return path

    def __repr__(self) -> str:
        return f"<Survey of {self.subject[:60]!r}: {len(self.papers):,} papers in {len(self.subtopics)} subtopics>"

    def _repr_html_(self) -> str:
        from explorer.survey.report import article

        return article(self)
