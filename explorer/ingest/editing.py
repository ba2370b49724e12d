"""Removing and marking papers."""

from collections.abc import Sequence

from explorer.ingest.lookup import require_papers
from explorer.paper import Mark, Paper
from explorer.storage.store import Store


def remove(store: Store, names: Sequence[str]) -> list[Paper]:
    papers = require_papers(store, names)
    with store.writing():
        with store.db.transaction():
            store.db.delete(list(papers))
        store.refresh()
    return list(papers.values())


def set_mark(store: Store, names: Sequence[str], mark: Mark | None) -> list[Paper]:
    """A mark touches no derived file, so it need not wait for a writer that is embedding."""
    keys = list(require_papers(store, names))
    with store.db.transaction():
        store.db.set_mark(keys, mark)
        return list(store.db.papers_by_key(keys).values())
