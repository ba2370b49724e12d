"""Adding papers from outside services."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from explorer.filters import parse_date
from explorer.index.opening import Opening
from explorer.notices import with_notices

if TYPE_CHECKING:
    from explorer.ingest.report import AddReport


class Fetching(Opening):
    @with_notices
    def fetch(
        self,
        source: str,
        query: str | int,
        *,
        since: date | str | None = None,
        limit: int | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> AddReport:
        """Download and add what icml, iclr, neurips, pmlr, arxiv, pubmed or openalex lists for a query."""
        from explorer.ingest.adding import Target, fetch
        from explorer.ingest.embedding import Embedding

        target = Target(self.path, lambda: self.store, self._progress)
        how = Embedding(model or self._model, precision, device, cluster)
        return fetch(target, source, str(query), parse_date(since) if since else None, limit, how)
