"""Changing an index, and checking it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from explorer.index.opening import Opening
from explorer.notices import with_notices

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from explorer.ingest.duplicates import Pair
    from explorer.ingest.inputs import Papers
    from explorer.ingest.report import AddReport


class Changing(Opening):
    @with_notices
    def add(
        self,
        papers: Papers,
        *,
        vectors: ArrayLike | None = None,
        columns: Mapping[str, str] | None = None,
        encoding: str | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
        dry_run: bool = False,
    ) -> AddReport:
        """Add or update papers, embedding only what is new. `vectors`, one row a paper, skips embedding.

        `columns` and `encoding` are for the files that are given by their paths, as in `read_papers`. With
        `dry_run`, the report says what would happen, and nothing changes.
        """
        from explorer.ingest.adding import Target, add
        from explorer.ingest.embedding import Embedding
        from explorer.ingest.inputs import records_of, subject_of

        target = Target(self.path, lambda: self.store, self._progress)
        records = records_of(papers, columns=columns, encoding=encoding)
        how = Embedding(model or self._model, precision, device, cluster)
        return add(target, records, vectors, how, subject=subject_of(papers), dry_run=dry_run)

    def reindex(
        self,
        model: str | None = None,
        *,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> int:
        """Embed every paper again, and return their number. The old vectors serve until the new ones are complete."""
        from explorer.ingest.embedding import Embedding, reindex

        self._model = None
        return reindex(self.store, Embedding(model, precision, device, cluster))

    def duplicates(self, *, min_similarity: float | None = None) -> list[Pair]:
        """Pairs that may be one paper, most similar first: those that the rules doubt, and those with like texts.

        With `min_similarity`, they are the pairs with at least that cosine.
        """
        from explorer.ingest.duplicates import find_duplicates

        return find_duplicates(self.store, min_similarity=min_similarity, progress=self._progress)

    def check(self, *, repair: bool = False) -> list[str]:
        """What is wrong with the index, a sentence each; after `repair`, what still is."""
        from explorer.ingest.checking import check

        return check(self.store, repair=repair)
