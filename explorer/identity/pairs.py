"""What two records have in common."""

from functools import cached_property
from itertools import product
from urllib.parse import unquote

from explorer.identity.description import Description
from explorer.identity.places import Place, reconciled, same_journal, same_venue
from explorer.identity.titles import Likeness, letters, likeness, spelled_alike


class Pair:
    """Every answer is the same with the records swapped. None means that one of them does not say."""

    def __init__(self, first: Description, second: Description) -> None:
        self.first, self.second = first, second
        self.both = first, second

    def shares(self, kind: str) -> bool | None:
        """Whether they have the same public id of this kind."""
        ours, theirs = self.first.public_ids.get(kind), self.second.public_ids.get(kind)
        if not (ours and theirs):
            return None
        if not ours.isdisjoint(theirs):
            return True
        return None if kind == "doi" and any(self._is_damaged_doi(*dois) for dois in product(ours, theirs)) else False

    def agrees(self, detail: str) -> bool | None:
        """Whether they have the same volume, issue, page or other detail of a `Place`."""
        ours, theirs = (getattr(place, detail) for place in self.places)
        return ours == theirs if ours and theirs else None

    @cached_property
    def places(self) -> tuple[Place, Place]:
        """Where two venues or years show why volumes and pages differ, those are not taken for damage."""
        places = self.first.place, self.second.place
        if self.years_apart > 1 or self.same_venue is False:
            return places
        ours, theirs = self.first.paper, self.second.paper
        by_name = bool(ours.year) and ours.year == theirs.year and same_journal(ours.venue, theirs.venue)
        return reconciled(*places, in_one_journal=by_name or "" != ours.doi == theirs.doi)

    @cached_property
    def titles(self) -> Likeness | None:
        if not (self.first.paper.title and self.second.paper.title):
            return None
        if self.first.paper.title == self.second.paper.title:
            return Likeness.SAME
        return likeness(self.first.title, self.second.title)

    @cached_property
    def same_first_author(self) -> bool | None:
        if not self._names_compare:
            return None
        ours, theirs = self.first.people[0], self.second.people[0]
        # Files disagree on which part of a name comes last, and on whether "Le Quintrec" is one word.
        if ours[-1] in theirs or theirs[-1] in ours or "".join(ours).endswith(theirs[-1]):
            return True
        return "".join(theirs).endswith(ours[-1]) or spelled_alike(ours[-1], theirs[-1], 0.85)

    @cached_property
    def share_an_author(self) -> bool | None:
        if self.same_first_author is not False:
            return self.same_first_author
        return any(
            person[-1] in other.name_words for one, other in (self.both, self.both[::-1]) for person in one.people
        )

    @cached_property
    def author_overlap(self) -> float | None:
        """The share of the shorter list of authors that is in the other. Wei Wang may be W. Wang, but not Jun Wang."""
        if not self._names_compare:
            return None
        ours, theirs = self.first.full_names, self.second.full_names
        matches = [names for names in product(ours, theirs) if _same_person(*names)]
        shared = min(len({one for one, _ in matches}), len({other for _, other in matches}))
        return shared / max(1, min(len(ours), len(theirs)))

    @cached_property
    def same_venue(self) -> bool | None:
        ours, theirs = self.first.paper.venue, self.second.paper.venue
        return (ours == theirs or same_venue(ours, theirs)) if ours and theirs else None

    @cached_property
    def years_apart(self) -> int:
        ours, theirs = self.first.paper.year, self.second.paper.year
        return abs(ours - theirs) if ours and theirs else 0

    @cached_property
    def same_page(self) -> bool:
        """Whether they begin on one page of one volume. Page 1 says little: many journals begin every paper there."""
        if not self.agrees("page") or self.places[0].page == 1:
            return False
        return bool(self.agrees("volume")) or not self.years_apart

    @cached_property
    def same_abstract(self) -> bool:
        return bool(self.first.abstract) and self.first.abstract == self.second.abstract

    @cached_property
    def abstract_overlap(self) -> float | None:
        """The share of the shorter abstract's terms that the longer has too."""
        ours, theirs = self.first.paper.abstract, self.second.paper.abstract
        if not (ours and theirs):
            return None
        return 1.0 if ours == theirs else overlap(self.first.abstract_terms, self.second.abstract_terms)

    @property
    def has_preprint(self) -> bool:
        return self.first.is_preprint or self.second.is_preprint

    @property
    def is_generic(self) -> bool:
        return self.first.title.is_generic or self.second.title.is_generic

    def _is_damaged_doi(self, ours: str, theirs: str) -> bool:
        """Whether one is the other with its signs garbled, or cut short. A longer DOI can also be a later version's."""
        shorter, longer = sorted((letters(unquote(doi)) for doi in (ours, theirs)), key=len)
        is_one_place = self.agrees("page") and False not in map(self.agrees, ("volume", "issue", "last_page"))
        return shorter == longer or bool(longer.startswith(shorter) and is_one_place)

    @property
    def _names_compare(self) -> bool:
        """A name in Chinese or Cyrillic letters cannot be compared with its spelling in Latin ones."""
        ours, theirs = self.first.people, self.second.people
        return bool(ours and theirs) and (ours[0][-1][0] < "\u0370") == (theirs[0][-1][0] < "\u0370")


def _same_person(first: frozenset[str], second: frozenset[str]) -> bool:
    """The names share a word, and what else they have does not start with other letters."""
    shared = {word for word in first & second if len(word) > 1}
    ours, theirs = ({word[0] for word in name - shared} for name in (first, second))
    return first == second or len(shared) > 1 or (bool(shared) and not (ours and theirs and ours.isdisjoint(theirs)))


def overlap(ours: set[str], theirs: set[str]) -> float:
    return len(ours & theirs) / min(len(ours), len(theirs)) if ours and theirs else 0.0
