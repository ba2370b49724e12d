"""The changes that a user makes by hand, and taking changes back."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING, Any

from explorer.filters import parse_mark
from explorer.index.arguments import Id, Ids, name_of, names_of, text_of, whole_number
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
        year: int | str | None = None,
        venue: str | None = None,
        doi: str | None = None,
        url: str | None = None,
        note: str | None = None,
    ) -> Paper:
        """Set fields of a paper, and return it. Empty text empties a field. Edits outlive adding its records again.

        `author` is one name or several, and replaces the whole list.
        """
        from explorer.ingest.editing import edit

        texts = {"title": title, "abstract": abstract, "venue": venue, "doi": doi, "url": url, "note": note}
        fields: dict[str, Any] = {name: text_of(text, name) for name, text in texts.items() if text is not None}
        if author is not None:
            people = author if isinstance(author, Iterable) and not isinstance(author, str) else [author]
            fields["authors"] = [text_of(person, "An author") for person in people]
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

    def history(self, *, clear: bool = False, undone: bool = False) -> list[Change]:
        """The changes that can be undone or, with `undone`, redone. The next to be taken comes first.

        `clear` forgets them all, and erases what they removed.
        """
        from explorer.ingest import history
        from explorer.storage.sql.history import changes

        if clear:
            history.clear(self.store)
        return changes(self.store.db, undone=undone)

    def undo(self, change: Change | int | None = None) -> Change:
        """Take back the latest change, whole, and return it. Given a change or its number, refuse to take another."""
        from explorer.ingest.history import step

        return step(self.store, _number_of(change), redo=False, samples=self._is_stand_in)

    def redo(self, change: Change | int | None = None) -> Change:
        """Take back the latest undo, and return its change. Given a change or its number, refuse to take another."""
        from explorer.ingest.history import step

        return step(self.store, _number_of(change), redo=True)

    def recording(self) -> AbstractContextManager[list[Change]]:
        """A block that gives a list. Afterwards that holds the changes which this thread made in it, latest first."""
        from explorer.storage.sql.history import recording

        return recording(self.path, lambda: self.store.db)


def _number_of(change: Change | int | None) -> int | None:
    return None if change is None else whole_number(getattr(change, "number", change), "A change's number")
