"""The changes that a user makes by hand, and taking changes back."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from explorer.errors import InvalidArgument
from explorer.filters import parse_mark
from explorer.index.arguments import Id, Ids, name_of, names_of, text_of
from explorer.index.opening import Opening
from explorer.paper import Paper, Record

if TYPE_CHECKING:
    from explorer.storage.sql.history import Change


class Editing(Opening):
    def remove(self, ids: Ids) -> list[Paper]:
        """Remove papers, and return them. If any id is unknown, none is removed."""
        from explorer.ingest.editing import remove

        return remove(self.store, names_of(ids))

    def mark(self, ids: Ids, mark: str | None) -> list[Paper]:
        """Remember papers as "liked", "disliked" or "seen", and return them. None or "none" forgets."""
        from explorer.ingest.editing import set_mark

        return set_mark(self.store, names_of(ids), parse_mark(None if mark is None else text_of(mark, "A mark")))

    def edit(
        self,
        paper_id: Id,
        *,
        title: str | None = None,
        abstract: str | None = None,
        author: str | Iterable[str] | None = None,
        authors: str | Iterable[str] | None = None,
        year: int | str | None = None,
        venue: str | None = None,
        doi: str | None = None,
        url: str | None = None,
        note: str | None = None,
    ) -> Paper:
        """Set fields of a paper, and return it. Empty text empties a field. Edits outlive adding its records again.

        `author` and `authors` are two names for one thing: the whole list.
        """
        from explorer.ingest.editing import edit

        texts = {"title": title, "abstract": abstract, "venue": venue, "doi": doi, "url": url, "note": note}
        fields: dict[str, Any] = {name: text_of(text, name) for name, text in texts.items() if text is not None}
        if author is not None and authors is not None:
            raise InvalidArgument("Give author or authors, not both.")
        if (people := authors if author is None else author) is not None:
            several = isinstance(people, Iterable) and not isinstance(people, str)
            fields["authors"] = [text_of(person, "An author") for person in (people if several else [people])]
        if year is not None:
            fields["year"] = str(year)
        return edit(self.store, name_of(paper_id), fields)

    def collect(self, name: str, ids: Ids, *, remove: bool = False) -> list[Paper]:
        """Put papers in the collection with this name, or with `remove` take them out of it. Returns the papers."""
        from explorer.ingest.editing import collect

        return collect(self.store, text_of(name, "A collection's name"), names_of(ids), remove=remove)

    def merge(self, ids: Ids, *more: Id) -> Paper:
        """Make one paper of several, and return it. It keeps the first id, and answers to the others."""
        from explorer.ingest.merging import merge

        return merge(self.store, [*names_of(ids), *names_of(more)])

    def split(self, paper_id: Id) -> list[Paper]:
        """Make a paper of each of a paper's records, with the id that it came with. Returns them."""
        from explorer.ingest.merging import split

        return split(self.store, name_of(paper_id))

    def records(self, paper_id: Id) -> list[Record]:
        """The records that a paper is made from, as they arrived, each with its source and position."""
        from explorer.ingest.history import records_of_paper

        return records_of_paper(self.store, name_of(paper_id))

    def history(self, *, clear: bool = False) -> list[Change]:
        """The changes that can be undone, the latest first. `clear` forgets them, and erases what they removed."""
        from explorer.ingest import history
        from explorer.storage.sql.history import changes

        if clear:
            history.clear(self.store)
        return changes(self.store.db)

    def undo(self) -> Change:
        """Take back the latest change, whole, and return it."""
        from explorer.ingest.history import undo

        return undo(self.store)
