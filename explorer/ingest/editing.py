"""Removing and marking papers."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from explorer.errors import StorageFailed
from explorer.ingest.lookup import require_papers
from explorer.paper import Mark, Paper
from explorer.storage.store import Store


def remove(store: Store, names: Sequence[str]) -> list[Paper]:
    require_papers(store, names)  # a miss need not wait for the lock
    with store.writing():
        with store.db.transaction():
            papers = require_papers(store, names)  # the writer before this one may have merged some
            store.db.delete(list(papers))
        with suppress(StorageFailed):  # they are gone even on a full disk: stale entries are masked
            store.refresh()
    return list(papers.values())


def set_mark(store: Store, names: Sequence[str], mark: Mark | None) -> list[Paper]:
    """A mark touches no derived file, so it need not wait for a writer that is embedding."""
    with store.db.transaction():
        papers = require_papers(store, names)
        store.db.set_mark(list(papers), mark)
    return [replace(paper, mark=mark) for paper in papers.values()]
