"""Adding papers, in two phases: store them all, then embed whichever lack a vector."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from numpy.typing import ArrayLike

from explorer.embedding.model import Model
from explorer.errors import FetchFailed, UnreadableFile
from explorer.ingest.batch.storing import NO_TEXT, store_batch
from explorer.ingest.embedding import Embedding, embed_pending, record_model
from explorer.ingest.given_vectors import are_foreign, with_usable_vectors
from explorer.ingest.inputs import with_vectors
from explorer.ingest.report import AddReport
from explorer.notices import notice
from explorer.paper import Record, Skipped
from explorer.progress import Progress
from explorer.storage.locations import is_index
from explorer.storage.sql.database import Database
from explorer.storage.sql.history import Recorder
from explorer.storage.sql.integrity import update_blocking_keys
from explorer.storage.store import Store

BATCH_RECORDS = 20_000
_BATCH_CHARACTERS = 30_000_000

Batch = tuple[Sequence[Record | Skipped], dict[str, object]]
"""Records, and the settings to commit with them."""


@dataclass(frozen=True)
class Target:
    """An index that may not exist yet. `open` makes it, so it is called only once there is something to store."""

    path: Path
    open: Callable[[], Store]
    progress: Progress

    def existing(self) -> Store | None:
        return self.open() if is_index(self.path) else None

    def model(self) -> Model | None:
        return store.model if (store := self.existing()) else None


def add(
    target: Target,
    records: Iterable[Record | Skipped],
    vectors: ArrayLike | None,
    how: Embedding,
    *,
    subject: str = "",
    dry_run: bool = False,
) -> AddReport:
    """`subject` says in the history what was added."""
    if vectors is not None:
        records = with_vectors(records, vectors, how.model_for(target.model()).dimension)
    batches = _batched(records, target.progress)
    if dry_run:
        return _rehearse(target, batches, how)
    return add_batches(target, batches, how, action="add", subject=subject)


def add_batches(
    target: Target, batches: Iterator[Batch], how: Embedding, *, action: str, subject: str = ""
) -> AddReport:
    """Store and embed, as one change in the history.

    The index is not touched, or even made, until the first batch has arrived and the model is known to work.
    """
    report, failure = AddReport(), None
    first = next(batches, ([], {}))
    if not target.existing() and not any(isinstance(each, Record) and each.paper.text for each in first[0]):
        if (following := next(batches, None)) is None:
            return _nothing_stored(first[0])
        batches = chain([following], batches)
    how.check(target.model())
    store = target.open()
    with store.writing():
        model = how.model_for(store.model)
        if store.model is None:
            record_model(store.db, model)
        update_blocking_keys(store.db, store.progress)
        recorder = Recorder(store.db, action, subject)
        try:
            for records, settings in chain([first], batches):
                usable = with_usable_vectors(records, model)
                recorder.vectors_are_foreign = are_foreign(usable, model)
                added, updated = report.added, report.updated
                with store.db.transaction():
                    store_batch(recorder, usable, report)
                    recorder.count(added=report.added - added, updated=report.updated - updated)
                    for name, value in settings.items():
                        recorder.set(name, value)
                store.refresh_keywords()
        except (FetchFailed, UnreadableFile) as error:
            failure = error  # what did arrive is still made searchable
        report.embedded = embed_pending(store, how)
        if failure:
            _tell_what_was_kept(report)
            raise failure
        recorder.finish()
        if report.added + report.updated > store.db.last_key() / 20:  # so the work is in proportion to the change
            store.db.merge_reference_index()
    if recorder.vectors_are_foreign:
        text = f"The given vectors were not made by {model.name}, so a search for a text will go by words alone."
        notice("foreign_vectors", text, remedy="To search by meaning too, call reindex().", model=model.name)
    return report


def _rehearse(target: Target, batches: Iterator[Batch], how: Embedding) -> AddReport:
    """Store the records in a transaction that is then taken back. An index that does not exist is not made."""
    report, store = AddReport(), target.existing()
    with ExitStack() as stack:
        if store:
            db = store.db
        else:
            db = stack.enter_context(closing(Database(Path(stack.enter_context(TemporaryDirectory())))))
        model = how.model_for(target.model())
        with db.rehearsal():
            db.set("model", asdict(model))
            update_blocking_keys(db, target.progress)
            recorder = Recorder(db, "add", "")
            for records, _ in batches:
                store_batch(recorder, with_usable_vectors(records, model), report)
            report.embedded = db.pending_count()
    return report


def _tell_what_was_kept(report: AddReport) -> None:
    """A call that fails returns no report, so a notice carries it."""
    if report.added or report.updated:
        counts = f"{report.added:,} added, {report.updated:,} updated, {len(report.merged):,} merged"
        notice("partly_added", f"What arrived before the failure is kept: {counts}.", report=report.to_dict())


def _nothing_stored(records: Iterable[Record | Skipped]) -> AddReport:
    skips = [each if isinstance(each, Skipped) else Skipped(each.source, each.position, NO_TEXT) for each in records]
    return AddReport(skipped=skips)


def _batched(records: Iterable[Record | Skipped], progress: Progress) -> Iterator[Batch]:
    """Batches of bounded size, so that a file of any length needs the same memory."""
    batch: list[Record | Skipped] = []
    size = 0
    try:
        for done, record in enumerate(records, 1):
            batch.append(record)
            size += len(record.paper.abstract) if isinstance(record, Record) else 0
            if done % 1000 == 0:
                progress("Reading", done, None)
            if len(batch) == BATCH_RECORDS or size > _BATCH_CHARACTERS:
                yield batch, {}
                batch, size = [], 0
    except FetchFailed:
        if batch:  # one look-up that fails does not cost the records before it
            yield batch, {}
        raise
    if batch:
        yield batch, {}
