"""Finding a paper in an index: by any name that a user gives it, or by a record of it."""

import difflib
from collections.abc import Iterable

from explorer.errors import FetchFailed, InvalidArgument, UnknownPaper
from explorer.identity.blocking import blocking_keys_of, id_blocking_key, title_blocking_key
from explorer.identity.comparing import compare, same_work
from explorer.identity.identifiers import Identifier, parse_identifier, public_ids
from explorer.identity.titles import same_title
from explorer.notices import notice
from explorer.paper import Paper, Skipped
from explorer.storage.searchable import DatabaseReader, Searchable
from explorer.storage.store import healing
from explorer.text.terms import terms_of
from explorer.text.unicode import without_surrogates


def find_paper(db: DatabaseReader, paper: Paper) -> int | None:
    """The key of the indexed paper that a record describes, by the identity rules."""
    candidates = db.papers_by_key(db.keys_with(blocking_keys_of(paper)))
    verdicts = {key: compare(known, paper) for key, known in candidates.items()}
    same = [key for key, verdict in verdicts.items() if verdict.kind == "same"]
    return min(same, key=lambda key: (-verdicts[key].strength, key), default=None)


def versions(db: DatabaseReader, paper: Paper) -> set[int]:
    """The keys of every version of the work that a reference or a library's entry names."""
    candidates = db.papers_by_key(db.keys_with(blocking_keys_of(paper)))
    return {key for key, known in candidates.items() if same_work(known, paper)}


def find_key(db: DatabaseReader, name: str) -> int | None:
    """The key of the paper with this id, alias, DOI, arXiv id, PMID or title, or one of its records' titles."""
    name = name.strip()
    identifier = parse_identifier(name, bare_pmid=True)
    papers = db.papers_by_key(
        db.keys_with({id_blocking_key(name), id_blocking_key(str(identifier)), title_blocking_key(name)})
    )
    for fits in (
        lambda _, paper: name == paper.id,
        lambda _, paper: name in paper.aliases,
        lambda _, paper: str(identifier) in public_ids(paper),
        lambda _, paper: name.casefold() in map(str.casefold, (paper.id, *paper.aliases)),
        lambda _, paper: paper.title and same_title(name, paper.title),
        lambda key, _: any(same_title(name, title) for title in db.other_titles([key]).get(key, ())),
    ):
        keys = [key for key, paper in papers.items() if fits(key, paper)]
        if len(keys) > 1:
            ids = ", ".join(papers[key].id for key in keys[:8])
            raise InvalidArgument(f"{name!r} fits {len(keys)} papers. Give one of their ids: {ids}")
        if keys:
            return keys[0]
    return None


def require_papers(store: Searchable, names: Iterable[str]) -> dict[int, Paper]:
    """The named papers by key. A miss suggests close ones."""
    papers: dict[int, Paper] = {}
    for name in names:
        with store.snapshot():
            if (key := find_key(store.db, name)) is not None:
                papers |= store.db.papers_by_key([key])
        if key is None:
            raise UnknownPaper(name, _close_to(store, name[:300]))
    return papers


def examples(store: Searchable, names: Iterable[str], *, offline: bool) -> list[int | Paper]:
    """Each named paper's key or, for a public id that is not in the index, the paper from its service."""
    found: list[int | Paper] = []
    for name in names:
        identifier = parse_identifier(name, bare_pmid=len(name) > 5)  # a short number is likelier a rank or a year
        if identifier and find_key(store.db, name) is None:
            if offline:
                raise UnknownPaper(name, remedy="It was not looked up, since this search is offline. Add it first.")
            paper = _look_up(identifier)
            found.append(find_paper(store.db, paper) or paper)
        else:
            found.extend(require_papers(store, [name]))
    return list(dict.fromkeys(found))


def _look_up(identifier: Identifier) -> Paper:
    from explorer.sources.services import look_up

    notice("looking_up", f"{identifier} is not in this index; looking it up. It will not be added.", id=str(identifier))
    (result,) = look_up([identifier])
    if isinstance(result, Skipped):
        raise FetchFailed(f"Cannot use {identifier}: {result.reason}. Check the id.")
    return result.paper


@healing
def _close_to(store: Searchable, name: str) -> list[str]:
    printable = without_surrogates(name)
    if " " not in name and (ids := difflib.get_close_matches(name, store.db.ids_near(printable), n=2, cutoff=0.75)):
        return ids
    if store.model is None:
        return []
    terms = set(terms_of(printable))
    with store.view() as view:
        keys, _ = view.keyword.search(dict.fromkeys(terms, 1.0), 20)
        papers = store.db.papers_by_key(keys)
    shared = {key: len(terms & set(terms_of(papers[key].label))) for key in keys.tolist() if key in papers}
    best = sorted((key for key in shared if shared[key] > len(terms) / 2), key=lambda key: -shared[key])
    return [f"{papers[key].id} ({papers[key].label})" for key in best[:2]]
