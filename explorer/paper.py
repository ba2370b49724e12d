"""A paper, and the forms in which one arrives from a file or a service."""

from __future__ import annotations

import textwrap
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import quote

if TYPE_CHECKING:
    from explorer.vectors.arrays import Vectors

Mark = Literal["liked", "disliked", "seen"]


@dataclass(frozen=True)
class Paper:
    """One research paper. Text that is not known is empty; nothing is invented.

    `authors` are written given name first. `aliases` are the other ids that the paper has had, `extra` holds the
    columns that have no field here, and `original` the title or abstract as received, where cleaning changed it.
    """

    id: str = ""
    title: str = ""
    abstract: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    url: str = ""
    doi: str = ""
    arxiv_id: str = ""
    pmid: str = ""
    openreview_id: str = ""
    keywords: tuple[str, ...] = ()
    aliases: tuple[str, ...] = ()
    mark: Mark | None = None
    extra: Mapping[str, Any] = field(default_factory=dict, hash=False)
    original: Mapping[str, str] = field(default_factory=dict, hash=False, compare=False, repr=False)
    date: str = ""
    """The day of publication as far as it is known: 2025, 2025-03 or 2025-03-14."""
    collections: tuple[str, ...] = ()
    note: str = ""
    references: tuple[str, ...] = field(default=(), repr=False)
    """The works that it cites, by any id that they have. They need not be in the index."""
    citation_count: int | None = None
    citation_names: tuple[str, ...] = field(default=(), repr=False)
    """Each of `authors` as a reference list needs it: "Family, Given", or "{Whole name}" for one that has no parts.

    Empty where every name divides in the usual way. A last item "others" says that the list of authors is cut.
    """
    citation: Mapping[str, str] = field(default_factory=dict, hash=False, repr=False)
    """The rest of what a reference list needs, under the names of CSL: `type`, `editor`, `volume`, `page` and so on."""

    def __post_init__(self) -> None:
        if self.year and not str(self.date).startswith(str(self.year)):
            object.__setattr__(self, "date", str(self.year))

    @property
    def text(self) -> str:
        """What is embedded and searched."""
        return f"{self.title} {self.abstract}".strip()

    @property
    def label(self) -> str:
        """The title or, for a paper without one, its opening words."""
        return self.title or textwrap.wrap(self.abstract[:200] or self.id or "…", 70, max_lines=1, placeholder="…")[0]

    @property
    def has_more_authors(self) -> bool:
        """Whether its source gave only the first of its authors."""
        return self.citation_names[-1:] == ("others",)

    @property
    def published(self) -> str:
        """The venue and year, as far as they are known."""
        return f"{self.venue} {self.year or ''}".strip()

    @property
    def link(self) -> str:
        """Where the paper can be read: its web address, or else the page of one of its public ids. It may be empty."""
        if self.url.lower().startswith(("http://", "https://")):
            return self.url
        pages = {
            "https://doi.org/": self.doi,
            "https://arxiv.org/abs/": self.arxiv_id,
            "https://pubmed.ncbi.nlm.nih.gov/": self.pmid,
            "https://openreview.net/forum?id=": self.openreview_id,
        }
        return next((site + quote(name) for site, name in pages.items() if name), "")

    def to_dict(self) -> dict[str, Any]:
        """The paper as JSON values."""
        plain = {name: list(value) if isinstance(value, tuple) else value for name, value in vars(self).items()}
        return plain | {name: dict(plain[name]) for name in ("extra", "original", "citation")}


@dataclass(frozen=True)
class Record:
    """A paper and the place that it came from; `position` is its 1-based number among the source's records.

    The paper may lack text, as in a table of ids and authors: it can still complete a paper that an index holds.
    `model` names the model that made `vector`, as `name@revision`. `slot` is a lasting name that a library has for
    this record, such as "zotero:1/GPPHXHHH": a later record with the same slot takes its place.
    """

    paper: Paper
    source: str
    position: int
    vector: Vectors | None = None
    model: str = ""
    slot: str = ""

    def to_dict(self) -> dict[str, Any]:
        """The record's source and position, and then its paper's fields, as JSON values."""
        return {"source": self.source, "position": self.position, **self.paper.to_dict()}


@dataclass(frozen=True)
class Skipped:
    """A record that did not become a paper, and why."""

    source: str
    position: int
    reason: str

    def __str__(self) -> str:
        return f"{self.source}, record {self.position}: {self.reason}"
