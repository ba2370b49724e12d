"""A draft, as every reader gives it."""

from dataclasses import dataclass, field
from pathlib import Path

from explorer.drafts.project import Project
from explorer.paper import Paper


@dataclass(frozen=True)
class Passage:
    """Plain prose, and the heading above it (empty if there is none)."""

    section: str
    text: str


@dataclass(frozen=True)
class Draft:
    """A manuscript's prose, and all that tells what it cites."""

    title: str = ""
    abstract: str = ""
    """The first paragraph, in a draft that marks no abstract."""
    passages: tuple[Passage, ...] = ()
    keys: frozenset[str] | None = None
    """None for a draft that does not pick its references by key: prose, or LaTeX with `\\nocite{*}`."""
    possible_keys: frozenset[str] = frozenset()
    """Whatever else in the live source may be a cite key. One counts as cited if the bibliography has it."""
    bibliographies: tuple[Path, ...] = ()
    """Files of `project`, which need not exist."""
    references: str = ""
    """The text of a reference list that the draft carries itself."""
    reference_count: int = 0
    """The entries in `references`, where they can be told apart."""
    links: tuple[str, ...] = ()
    entries: tuple[Paper, ...] = ()
    """The records that the draft carries, as in Word's citation fields."""
    unread_citations: tuple[tuple[str, int], ...] = ()
    """How many citations there are in each form that does not say which work is meant."""
    files: tuple[Path, ...] = ()
    """The files that were read, the main one first."""
    project: Project | None = field(default=None, compare=False, repr=False)
