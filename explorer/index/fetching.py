"""Adding papers from Zotero and from outside services."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING

from explorer.errors import InvalidArgument
from explorer.filters import parse_date
from explorer.index.arguments import Ids, names_of, text_of, whole_number
from explorer.index.opening import Opening
from explorer.notices import with_notices

if TYPE_CHECKING:
    from explorer.ingest.report import AddReport


class Fetching(Opening):
    @with_notices
    def fetch(
        self,
        source: str,
        query: Ids | None = None,
        *,
        since: date | str | None = None,
        limit: int | None = None,
        model: str | None = None,
        precision: str | None = None,
        device: str = "auto",
        cluster: str | None = None,
    ) -> AddReport:
        """Add papers from a source. What `query` is depends on the source:

        - icml, iclr, neurips, pmlr, arxiv, pubmed, openalex: a year, a volume or a search.
        - zotero: a collection of your library, or nothing for all of it.
        - references: the papers whose reference lists to download, or nothing for all that lack one.
        - around: the papers whose cited and citing works to add.

        The last two return a report that also has `asked`, `got_references`, `papers` and `with_references`.
        """
        from explorer.ingest.adding import Target
        from explorer.ingest.embedding import Embedding
        from explorer.ingest.fetching import listings

        source, words = text_of(source, "source").strip().lower(), [] if query is None else names_of(query)
        day = parse_date(since) if since else None
        if limit is not None and (limit := whole_number(limit, "limit")) < 1:
            raise InvalidArgument(f"The limit must be at least 1, not {limit}.")
        if day and source in ("zotero", "references", "around"):
            raise InvalidArgument(f"A start date is for arxiv, pubmed and openalex, not for {source}.")
        target = Target(self.path, lambda: self.store, self._progress)
        how = Embedding(model or self._model, precision, device, cluster)

        if source == "zotero":
            from explorer.ingest.fetching.zotero import fetch_zotero

            return fetch_zotero(target, " ".join(words).strip(), limit=limit, how=how)
        if source == "references":
            from explorer.ingest.fetching.references import fetch_references

            return fetch_references(target, None if query is None else words, limit=limit, how=how)
        if source == "around":
            from explorer.ingest.fetching.around import fetch_around

            return fetch_around(target, words, limit=limit, how=how)
        return listings.fetch_listing(target, source, " ".join(words), since=day, limit=limit, how=how)
