"""Which of an index's papers a draft already knows: those it cites, those only in its bibliography, and itself."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from explorer.drafts.draft import Draft
from explorer.drafts.references import ReferenceList
from explorer.errors import UnreadableFile
from explorer.formats.reading import read_papers
from explorer.identity.identifiers import parse_identifier
from explorer.identity.rules import id_clue
from explorer.ingest.lookup import versions
from explorer.paper import Paper, Record
from explorer.storage.sql.database import Database, chunks
from explorer.storage.store import View
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Citations:
    """`cited` holds index keys. `shelved` gives the cite key of each paper that is only in the bibliography."""

    cited: set[int]
    shelved: dict[int, str]
    cite_keys: set[str]


def find_citations(db: Database, draft: Draft, bibliography: Iterable[Paper] | None, *, own: set[int]) -> Citations:
    """Match the draft's references in the index, and say how that went. `bibliography` defaults to its own."""
    entries = list(_entries(draft.bibliographies) if bibliography is None else bibliography)
    keys = _keys_that_count(draft, entries)
    cited: set[int] = set()
    shelved: dict[int, str] = {}
    matched = []
    for entry in entries:
        found = versions(db, entry)
        if keys is None or not entry.id or keys & _names(entry):
            cited |= found
            matched.append(bool(found))
        else:
            shelved |= dict.fromkeys(found, entry.id)
    listed = _listed(db, draft) - cited - own  # a preprint bears its own arXiv id

    if matched:
        log.warning("Matched %d of %d cited references in this index.", sum(matched), len(matched))
    if listed or (draft.references and not matched):
        log.warning("Matched %d %sof the references in the draft's own text.", len(listed), "more " * bool(matched))
    if not (matched or listed or draft.references):
        advice = (
            "The draft cites none of its bibliography" if entries else "Found no references; name them with --cited"
        )
        log.warning("%s. No paper is left out as cited.", advice)
    return Citations(cited | listed, shelved, {entry.id for entry in entries if entry.id} | set(draft.keys or ()))


def own_versions(view: View, draft: Draft, vector: Vectors) -> set[int]:
    """Papers with the draft's title, or with much the same abstract. `vector` is that of its title and abstract."""
    same = versions(view.db, Paper(title=draft.title, abstract=draft.abstract))
    keys, cosines = view.dense.search(vector[None], 5)
    ours = set(terms_of(f"{draft.title} {draft.abstract}"))
    for key, paper in view.db.papers_by_key(keys[cosines >= 0.8]).items():
        theirs = set(terms_of(paper.text))
        if 2 * len(ours & theirs) >= 0.6 * (len(ours) + len(theirs)):
            same.add(key)
    return same


def _entries(files: Iterable[Path]) -> Iterator[Paper]:
    for file in files:
        try:
            for record in read_papers(file).records():
                if isinstance(record, Record):
                    yield record.paper
                else:
                    log.warning("Skipped %s", record)
        except UnreadableFile as error:
            log.warning("Going on without a bibliography that the draft names. %s", error)


def _keys_that_count(draft: Draft, entries: list[Paper]) -> set[str] | None:
    """None if every entry counts as cited."""
    if draft.keys is None:
        return None
    defined = {name for entry in entries for name in _names(entry)}
    undefined = sorted(key for key in draft.keys if key.casefold() not in defined)
    if entries and undefined and len(undefined) == len(draft.keys):
        # A RIS or CSV export of the same references has ids of its own.
        log.warning("The bibliography has none of the draft's cite keys, so all of it counts as cited.")
        return None
    if entries and undefined:
        log.warning("Cited but not in the bibliography (%d): %s", len(undefined), ", ".join(map(repr, undefined[:8])))
    return {key.casefold() for key in draft.keys}


def _names(entry: Paper) -> set[str]:
    """BibTeX ignores the case of keys, and biblatex lets `ids` give an entry more of them."""
    return {name.strip().casefold() for name in (entry.id, *entry.aliases, *str(entry.extra.get("ids", "")).split(","))}


def _listed(db: Database, draft: Draft) -> set[int]:
    """Papers whose id is anywhere in the draft, or whose title is in its own reference list."""
    clues = {id_clue(str(each)) for each in map(parse_identifier, draft.links) if each}
    found = {key for clue in clues for key in db.keys_with([clue])}
    if draft.references:
        references = ReferenceList(draft.references)
        for chunk in chunks(db.keys(), 5000):
            found.update(key for key, (title, _) in db.texts(chunk).items() if title in references)
    return found
