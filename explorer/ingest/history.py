"""Where a paper came from, and taking changes back."""

from collections.abc import Sequence
from contextlib import suppress

from explorer.errors import InvalidArgument, StorageFailed
from explorer.ingest.lookup import require_papers
from explorer.notices import notice
from explorer.paper import Record
from explorer.storage.sql import history
from explorer.storage.sql.entries import read_entries
from explorer.storage.store import Store
from explorer.vectors.arrays import Keys


def records_of_paper(store: Store, name: str) -> list[Record]:
    (key,) = require_papers(store, [name])
    versions = [version for entry in read_entries(store.db, [key]).values() for version in entry.versions]
    return [Record(each.paper, each.source, each.position, slot=each.slot) for each in versions]


def undo(store: Store) -> history.Change:
    db = store.db
    with store.writing():
        with db.transaction():
            if not (changes := history.changes(db)):
                raise InvalidArgument("There is nothing to undo: this index's history is empty.")
            marked = history.marks_at_stake(db, changes[0])
            restored = history.take_back(db, changes[0])
        catch_up(store, restored)
    if marked:
        text = f"{len(marked):,} of the papers that were taken out had a mark: {', '.join(list(marked)[:10])}"
        notice("marks_dropped", text + ("…" if len(marked) > 10 else "."), marks=marked)
    return changes[0]


def clear(store: Store) -> None:
    """The derived files are made again too, since they keep the words and vectors of removed papers for a while."""
    with store.writing():
        if store.model:
            store.refresh(rebuild=True)
        for saved in store.folder.glob("*.npz"):  # topics and map labels quote the papers
            saved.unlink()
        history.erase(store.db)


def catch_up(store: Store, keys: Keys | Sequence[int]) -> None:
    """After a change, embed those of its papers that lack a vector, and refresh the derived files."""
    if len(store.db.pending_keys(keys)):
        from explorer.ingest.embedding import Embedding, embed_pending  # most changes need no model

        embed_pending(store, Embedding(), among=keys)
    else:
        with suppress(StorageFailed):  # the change stands even on a full disk: stale entries are masked
            store.refresh()
