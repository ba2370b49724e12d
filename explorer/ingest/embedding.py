"""Embedding the papers that lack a vector, with a commit for each batch: for adding, resuming and reindexing."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass

import numpy as np

from explorer.embedding.bulk import check_target, embed_batches
from explorer.embedding.model import DEFAULT_MODEL, Model, canonical_name, prepare, resolve_model
from explorer.embedding.scale import unrelated_cosine
from explorer.errors import ModelMismatch
from explorer.ingest.other_languages import place_other_languages
from explorer.storage.sql.database import Database, chunks
from explorer.storage.store import Store
from explorer.vectors.arrays import Keys, Vectors

_BATCH = 64


@dataclass(frozen=True)
class Embedding:
    """What the user asked for. None leaves the choice to the index, and then to the default."""

    model: str | None = None
    precision: str | None = None
    device: str = "auto"
    cluster: str | None = None

    def model_for(self, recorded: Model | None) -> Model:
        """The model to add papers with. An index has one, so asking for another is an error."""
        if recorded is None:
            return resolve_model(self.model or DEFAULT_MODEL, precision=self.precision)
        if self.model and canonical_name(self.model) != recorded.name:
            raise ModelMismatch(
                f"This index was built with {recorded.name}, not {self.model}.\n"
                f"To switch, run: paper-explorer reindex --model {self.model}"
            )
        if self.precision not in (None, recorded.precision):
            raise ModelMismatch(
                f"This index was built in {recorded.precision}, not {self.precision}.\n"
                f"To switch, run: paper-explorer reindex --precision {self.precision}"
            )
        return recorded

    def check(self, recorded: Model | None) -> Model:
        """Fail now, before anything is stored, if the model, device or cluster cannot be used."""
        model = self.model_for(recorded)
        prepare(model)
        check_target(model, device=self.device, cluster=self.cluster)
        return model


def record_model(db: Database, model: Model) -> None:
    """Make this the index's model, with the scale of its cosines."""
    scale = unrelated_cosine(model)
    with db.transaction():
        db.set("model", asdict(model))
        db.set("unrelated_cosine", scale)
        db.touch("space")


def embed_pending(store: Store, how: Embedding, *, among: Keys | Sequence[int] | None = None) -> int:
    """Embed the papers that wait, or some of them, and refresh the derived files. The caller is the writer."""
    keys = store.db.pending_keys(among)
    in_file, not_in_file = store.db.count() - len(keys) if len(keys) > 20_000 else 0, 0
    for batch, vectors in _embedded(store, keys, how.model_for(store.model), how):
        with store.db.transaction():
            store.db.put_vectors(batch, vectors)
        # Readers hold vectors that are not in the FAISS file in memory, so rewrite it whenever the index doubles.
        not_in_file += len(batch)
        if not_in_file > max(20_000, in_file):
            store.refresh()
            in_file, not_in_file = in_file + not_in_file, 0
    store.refresh()
    place_other_languages(store)
    return len(keys)


def reindex(store: Store, how: Embedding) -> int:
    """Embed every paper again. The old vectors stay in use until the new ones are complete."""
    db, current = store.db, store.model
    name = canonical_name(how.model) if how.model else current.name if current else DEFAULT_MODEL
    model = resolve_model(
        name, precision=how.precision or (current.precision if current and current.name == name else None)
    )
    check_target(model, device=how.device, cluster=how.cluster)
    with store.writing():
        store.refresh_keywords()
        with db.transaction():
            if db.setting("next_model") != asdict(model):
                db.drop_next_vectors()
                db.set("next_model", asdict(model))
        keys = np.setdiff1d(db.keys(), db.next_vector_keys(), assume_unique=True)
        for batch, vectors in _embedded(store, keys, model, how):
            with db.transaction():
                db.put_next_vectors(batch, vectors)
        unrelated_cosine(model)  # measured and remembered now, so that the transaction is short
        with db.transaction():
            record_model(db, model)
            db.set("next_model", None)
            db.promote_next_vectors()
        store.refresh(rebuild=True)
        place_other_languages(store)
    return db.count()


def _embedded(store: Store, keys: Keys, model: Model, how: Embedding) -> Iterator[tuple[list[int], Vectors]]:
    def batches() -> Iterator[tuple[list[int], list[str]]]:
        for chunk in chunks(keys, _BATCH):
            papers = store.db.papers_by_key(chunk)
            yield list(papers), [paper.text for paper in papers.values()]

    if not len(keys):
        return
    done = 0
    store.progress("Embedding", done, len(keys))
    with closing(embed_batches(model, batches(), total=len(keys), device=how.device, cluster=how.cluster)) as results:
        for batch, vectors in results:
            yield batch, vectors
            done += len(batch)
            store.progress("Embedding", done, len(keys))
