"""Which of an index's papers a draft already knows: those it cites, those only in its bibliography, and itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain

from explorer.drafts.account import report_reading, report_unread_citations
from explorer.drafts.bibliography import named_entries
from explorer.drafts.draft import Draft
from explorer.drafts.references import ReferenceList
from explorer.identity.blocking import blocking_keys_of, id_blocking_key
from explorer.identity.comparing import compare
from explorer.identity.identifiers import parse_identifier
from explorer.ingest.lookup import versions
from explorer.notices import notice
from explorer.paper import Paper
from explorer.storage.searchable import DatabaseReader, SearchView
from explorer.storage.sql.database import chunks
from explorer.text.terms import terms_of
from explorer.vectors.arrays import Vectors


@dataclass(frozen=True)
class Citations:
    """`cited` holds index keys. `shelved` gives the cite key of each paper that is only in the bibliography."""

    cited: set[int]
    shelved: dict[int, str]
    cite_keys: set[str]


def find_citations(
    db: DatabaseReader, draft: Draft, bibliography: Iterable[Paper] | None, *, own: set[int]
) -> Citations:
    """Match the draft's references in the index, and say how that went. `bibliography` defaults to its own."""
    files = named_entries(draft) if bibliography is None else {}
    entries = [*draft.entries, *(bibliography or ()), *chain.from_iterable(files.values())]
    defined = {name for entry in entries for name in _names(entry)}
    likely = defined & {key.casefold() for key in draft.possible_keys}
    # Whoever gives a bibliography for a draft that cites nothing by key means all of it.
    keys = _keys_that_count(draft, defined, likely) if draft.keys or likely or bibliography is None else None
    cited: set[int] = set()
    shelved: dict[int, str] = {}
    matched: dict[str | int, bool] = {}  # two files may have the same key
    for place, entry in enumerate(entries):
        found = versions(db, entry)
        if keys is None or not entry.id or keys & _names(entry):
            cited |= found
            matched[entry.id or place] = bool(found) or matched.get(entry.id or place, False)
        else:
            shelved |= dict.fromkeys(found, entry.id)
    listed = _listed(db, draft) - cited - own  # a preprint bears its own arXiv id
    report_reading(draft, list(files), len(matched))
    report_unread_citations(draft, has_works=bool(matched), is_listed=bool(bibliography) and keys is None)
    _report(list(matched.values()), len(listed), draft, has_entries=bool(entries))
    return Citations(cited | listed, shelved, {entry.id for entry in entries if entry.id} | set(draft.keys or ()))


def own_versions(view: SearchView, draft: Draft, vector: Vectors) -> set[int]:
    """Papers with the draft's title, or with much the same abstract. `vector` is that of its title and abstract."""
    itself = Paper(title=draft.title, abstract=draft.abstract)
    candidates = view.db.papers_by_key(view.db.keys_with(blocking_keys_of(itself)))
    same = {key for key, paper in candidates.items() if compare(paper, itself).kind != "different"}  # drafts change
    keys, cosines = view.dense.search(vector[None], 5)
    ours = set(terms_of(f"{draft.title} {draft.abstract}"))
    for key, paper in view.db.papers_by_key(keys[cosines >= 0.8]).items():
        theirs = set(terms_of(paper.text))
        if 2 * len(ours & theirs) >= 0.6 * (len(ours) + len(theirs)):
            same.add(key)
    return same


def _report(matched: list[bool], listed: int, draft: Draft, *, has_entries: bool) -> None:
    """`matched` tells for each cited entry whether the index has it. `listed` more were found in the draft's text."""
    has_list = bool(draft.references)
    if matched:
        text = f"Matched {sum(matched)} of {len(matched)} cited references in this index."
        notice("references_matched", text, matched=sum(matched), cited=len(matched))
    if listed or (has_list and not matched):
        text = f"Matched {listed} {'more ' if matched else ''}of the references in the draft's own text."
        notice("listed_references_matched", text, matched=listed)
    if matched or listed or has_list:
        return
    if has_entries:
        notice("nothing_cited", "The draft cites none of its bibliography. No paper is left out as cited.")
    else:
        lack = "Found no bibliography for the draft's cite keys." if draft.keys else "Found no references."
        notice("no_bibliography", f"{lack} No paper is left out as cited.", remedy="Pass them as cited=.")


def _keys_that_count(draft: Draft, defined: set[str], likely: set[str]) -> set[str] | None:
    """None if every entry counts as cited. `likely` are the `defined` keys that stand anywhere in the source."""
    if draft.keys is None:
        return None
    undefined = sorted(key for key in draft.keys if key.casefold() not in defined)
    if defined and undefined and len(undefined) == len(draft.keys) and not likely:
        # A RIS or CSV export of the same references has ids of its own.
        notice("cite_keys_unknown", "The bibliography has none of the draft's cite keys, so all of it counts as cited.")
        return None
    if defined and undefined:
        text = f"Cited but not in the bibliography ({len(undefined)}): {', '.join(map(repr, undefined[:8]))}"
        notice("cite_keys_missing", text, keys=undefined[:100])
    return {key.casefold() for key in draft.keys} | likely


def _names(entry: Paper) -> set[str]:
    """BibTeX ignores the case of keys, and biblatex lets `ids` give an entry more of them."""
    return {name.strip().casefold() for name in (entry.id, *entry.aliases, *str(entry.extra.get("ids", "")).split(","))}


def _listed(db: DatabaseReader, draft: Draft) -> set[int]:
    """Papers whose id is anywhere in the draft, or whose title is in its own reference list."""
    blocking_keys = {id_blocking_key(str(each)) for each in map(parse_identifier, draft.links) if each}
    found = {key for blocking_key in blocking_keys for key in db.keys_with([blocking_key])}
    if draft.references:
        references = ReferenceList(draft.references)
        for chunk in chunks(db.keys(), 5000):
            found.update(key for key, (title, _) in db.texts(chunk).items() if title in references)
    return found
