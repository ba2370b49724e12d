"""What one record says about its work, in the form in which records are compared."""

import re
from collections.abc import Hashable
from functools import cached_property

from explorer.identity.identifiers import public_ids
from explorer.identity.places import Place, place_of
from explorer.identity.titles import Title, letters, read_title
from explorer.paper import Paper
from explorer.text.markup import fold
from explorer.text.patterns import lazy_pattern
from explorer.text.terms import terms_of

REAL_ABSTRACT = 70  # letters: anything shorter may be a placeholder such as "Abstract to follow"
_MOST_AUTHORS = 30  # that are compared one by one

_PREPRINT_VENUE = lazy_pattern(
    r"rxiv|\bcorr\b|preprint|ssrn|research square|working paper|submitted to|\bsubmission\b|under review", re.IGNORECASE
)
# bioRxiv and medRxiv, SSRN, Research Square, Preprints.org, the OSF servers, ChemRxiv, TechRxiv, Authorea, JMIR, NBER
_PREPRINT_DOI = lazy_pattern(
    r"10\.(?:1101/\d|64898/|2139/ssrn|21203/|20944/|312(?:19|2\d|3\d)/|26434/|36227/|22541/|2196/preprints|3386/w)"
)
_NOT_A_NAME = frozenset(fold("jr et al others van von der den del").split())
# Where an export has lost the line breaks between names: "Ruiz ALi W", "Ruiz AnaLi Wei". Not in "MacLeod".
_RUN_TOGETHER = lazy_pattern(r"(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z]{2})(?<!Mac)(?=[A-Z][a-z])")
_NOBODY_OR_A_GROUP = lazy_pattern(
    r"\b(?:group|committee|association|society|investigators|consortium|collaborat\w+|team|network|force|council"
    r"|study|trial|anonymous|anon|unknown|authors|no author)\b"
)


class Description:
    """Each part is worked out when a rule first asks for it: most pairs are settled by a few."""

    def __init__(self, paper: Paper, *, has_blurb: bool = False) -> None:
        self.paper = paper
        self._has_blurb = has_blurb

    @cached_property
    def title(self) -> Title:
        return read_title(self.paper.title)

    @cached_property
    def is_preprint(self) -> bool:
        return is_preprint(self.paper)

    @cached_property
    def place(self) -> Place:
        """A preprint has none: its "volume" and "pages" are the server's number for it."""
        return Place() if self.is_preprint else place_of(self.paper)

    @cached_property
    def is_meeting_abstract(self) -> bool:
        place = self.place
        return "abstract" in place.kind or "poster" in place.kind or (place.in_supplement and place.length <= 2)

    @cached_property
    def own_ids(self) -> set[str]:
        """The ids that its file gave it."""
        return {self.paper.id, *self.paper.aliases} - {""}

    @cached_property
    def public_ids(self) -> dict[str, set[str]]:
        """By kind. The DOI of a preprint is a kind of its own, since the published paper gets another."""
        found: dict[str, set[str]] = {}
        for name in public_ids(self.paper):
            kind, _, value = name.partition(":")
            found.setdefault("preprint" if kind == "doi" and is_preprint_doi(value) else kind, set()).add(value)
        return found

    @cached_property
    def people(self) -> list[list[str]]:
        """The words of each author's name. Databases disagree on whether to list groups, so those are left out."""
        people = ([word for word in name.split() if word not in _NOT_A_NAME] for name in self._names)
        return [words for words in map(_name_words, people) if words]

    @cached_property
    def full_names(self) -> list[frozenset[str]]:
        """Like `people`, with their initials."""
        return [frozenset(map(_one_spelling, name.split())) for name in self._names[:_MOST_AUTHORS]]

    @cached_property
    def _names(self) -> list[str]:
        return list(filter(_is_person, (fold(_RUN_TOGETHER.sub(" ", author)) for author in self.paper.authors)))

    @cached_property
    def name_words(self) -> set[str]:
        return {word for person in self.people for word in person}

    @cached_property
    def abstract(self) -> str:
        """Its letters, or nothing if it is too short or too common to tell works apart."""
        text = "" if self._has_blurb else letters(self.paper.abstract)
        return text if len(text) >= REAL_ABSTRACT else ""

    @cached_property
    def abstract_terms(self) -> set[str]:
        return set(terms_of(self.paper.abstract))

    @cached_property
    def facts(self) -> Hashable:
        """Records with equal facts differ in nothing that could tell two works apart."""
        paper = self.paper
        ids = frozenset(public_ids(paper))
        link = paper.url if self.title.is_generic else ""
        return paper.title, paper.abstract, paper.authors, paper.year, paper.venue, link, ids, self.place


def is_preprint(paper: Paper) -> bool:
    if paper.venue:
        return bool(_PREPRINT_VENUE.search(paper.venue)) or is_preprint_doi(paper.doi)
    return bool(paper.arxiv_id) or is_preprint_doi(paper.doi)


def is_preprint_doi(doi: str) -> bool:
    return bool(_PREPRINT_DOI.match(doi))


def _is_person(name: str) -> bool:
    return not _NOBODY_OR_A_GROUP.search(name)


def _name_words(words: list[str]) -> list[str]:
    """Without initials, unless they are all there is."""
    return [_one_spelling(word) for word in words if len(word) > 1] or words


def _one_spelling(word: str) -> str:
    """So that Müller, Muller and Mueller agree."""
    return word.replace("ue", "u").replace("oe", "o").replace("ae", "a")
