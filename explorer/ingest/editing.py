"""The changes that a user makes to papers by hand: removing, marking, editing and collecting them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from explorer.errors import InvalidArgument, StorageFailed
from explorer.formats.limits import LONGEST_TEXT
from explorer.formats.records.fields import to_paper
from explorer.ingest.history import catch_up
from explorer.ingest.lookup import require_papers
from explorer.ingest.workspace import Workspace
from explorer.notices import notice
from explorer.paper import Mark, Paper
from explorer.storage.entry import Part
from explorer.storage.sql.history import MARK, Recorder
from explorer.storage.store import Store
from explorer.text.unicode import without_surrogates


@contextmanager
def changing(store: Store, action: str, names: Sequence[str], what: str = "") -> Iterator[tuple[Workspace, list[int]]]:
    """One change in the history, to the named papers. The block gets them loaded, and their keys."""
    require_papers(store, names)  # a miss need not wait for the lock
    with store.writing():
        with store.db.transaction():
            papers = require_papers(store, names)  # the writer before this one may have merged some
            recorder = Recorder(store.db, action, _subject(papers, what))
            space = Workspace(recorder)
            space.load(papers)
            yield space, list(papers)
            reworded = space.write()
            changed = {key: entry for key, entry in space.after.items() if entry != space.before.get(key)}
            added, removed = len(changed.keys() - space.before.keys()), sum(not each for each in changed.values())
            recorder.count(added=added, updated=len(changed) - added - removed, removed=removed)
            recorder.finish()
        # The named papers too, so that running an interrupted edit again finishes it.
        catch_up(store, [*papers, *reworded] if action == "edit" else reworded)


def remove(store: Store, names: Sequence[str]) -> list[Paper]:
    """Unlike the other changes, this works on a damaged paper too."""
    _removable(store, names)  # a miss need not wait for the lock
    with store.writing():
        with store.db.transaction():
            papers = _removable(store, names)
            recorder = Recorder(store.db, "remove", _subject(papers))
            recorder.write({}, dict.fromkeys(papers))
            recorder.count(removed=len(papers))
            recorder.finish()
        catch_up(store, [])
    return list(papers.values())


def set_mark(store: Store, names: Sequence[str], mark: Mark | None) -> list[Paper]:
    """A mark touches no derived file, so it need not wait for a writer."""
    with store.db.transaction():
        papers = require_papers(store, names)
        changed = {key: paper for key, paper in papers.items() if paper.mark != mark}
        recorder = Recorder(store.db, MARK, _subject(changed, mark or "none"))
        recorder.mark(list(changed), mark)
        recorder.count(updated=len(changed))
        recorder.finish()
    return [replace(paper, mark=mark) for paper in papers.values()]


def edit(store: Store, name: str, fields: Mapping[str, Any]) -> Paper:
    """Set some fields of a paper. An empty value empties its field."""
    if not fields:
        raise InvalidArgument(
            "There is nothing to edit. Give a title, abstract, author, year, venue, DOI, URL or note."
        )
    edits = {field: value for each in fields.items() for field, value in _cleaned(*each).items()}
    with changing(store, "edit", [name], ", ".join(fields)) as (space, (key,)):
        entry = space.before[key]
        is_other_doi = entry.paper.doi and edits.get("doi", entry.paper.doi) != entry.paper.doi
        first, *others = _without_fetched_references(entry.parts) if is_other_doi else entry.parts
        if "note" in edits:  # it replaces the notes of all the parts, which were shown as one
            others = [part.edited(note="") if part.edits.get("note", part.paper.note) else part for part in others]
        _, paper = space.put(key, [first.edited(**edits), *others], entry.paper.mark)
        if not paper.text:
            raise InvalidArgument("A paper needs a title or an abstract. To delete it, remove it.")
    return paper


def collect(store: Store, collection: str, names: Sequence[str], *, remove: bool) -> list[Paper]:
    """Put papers in a collection, or take them out. A name that differs only in letter case is the same collection."""
    wanted = " ".join(collection.split())
    if not wanted or not wanted.isprintable() or len(wanted) > 200:
        raise InvalidArgument(f"{collection[:60]!r} cannot name a collection. Use up to 200 printable characters.")
    spellings = [name for name in store.db.collections() if name.casefold() == wanted.casefold()]
    if remove and not spellings:
        known = ", ".join(list(store.db.collections())[:20]) or "none"
        raise InvalidArgument(f"There is no collection {wanted!r}. This index has: {known}.")
    papers = []
    with changing(store, "collect", names, f"{'out of' if remove else 'into'} {wanted}") as (space, keys):
        for key in keys:
            entry = space.before[key]
            parts, held = list(entry.parts), [name for name in spellings if name in entry.paper.collections]
            if remove and held:
                parts = [_collected(part, dict.fromkeys(held, False)) for part in parts]
            elif not remove and not held:
                parts[0] = _collected(parts[0], {spellings[0] if spellings else wanted: True})
            papers.append(space.put(key, parts, entry.paper.mark)[1])
    return papers


def _subject(papers: Mapping[int, Paper], what: str = "") -> str:
    ids = " ".join(paper.id for paper in papers.values())
    return f"{what}: {ids}" if what else ids


def _removable(store: Store, names: Sequence[str]) -> dict[int, Paper]:
    """The named papers by key. A damaged one must be named by its id, which is then all that is known of it."""
    papers: dict[int, Paper] = {}
    for name in names:
        try:
            papers |= require_papers(store, [name])
        except StorageFailed:
            if (key := store.db.key_of(name)) is None:
                raise
            papers[key] = Paper(name)
    return papers


def _without_fetched_references(parts: Sequence[Part]) -> list[Part]:
    """The services found their reference lists and ids by the paper's DOI, so those go when it is corrected."""
    kept = [
        replace(part, versions=tuple(each for each in part.versions if not each.slot.startswith("references:")))
        for part in parts
    ]
    if kept != list(parts):
        text = "The reference list that was fetched for the old DOI is removed. Fetch references again."
        notice("references_dropped", text)
    return kept


def _collected(part: Part, choices: Mapping[str, bool]) -> Part:
    return part.edited(collections={**part.edits.get("collections", {}), **choices})


def _cleaned(field: str, value: Any) -> dict[str, Any]:
    """The edits for one field, cleaned as a file's value would be, in the form in which they are stored."""
    if len(str(value)) > LONGEST_TEXT:
        raise InvalidArgument(f"The {field} is longer than {LONGEST_TEXT:,} characters.")
    if field == "note":
        return {"note": without_surrogates(value).strip()}
    paper = to_paper({field: value})
    if not getattr(paper, field) and any(str(each).strip() for each in (value if field == "authors" else [value])):
        raise InvalidArgument(f"{str(value)[:60]!r} cannot be a paper's {field}. To empty the field, give empty text.")
    if field == "authors":
        return {"authors": list(paper.authors), "citation_names": list(paper.citation_names)}
    return {field: getattr(paper, field)}
