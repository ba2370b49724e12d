"""Fetching what a service lists for a query."""

from collections.abc import Iterator
from datetime import date

from explorer.ingest.adding import Batch, Target, add_batches
from explorer.ingest.embedding import Embedding
from explorer.ingest.report import AddReport
from explorer.sources.services import fetch_pages


def fetch_listing(
    target: Target, source: str, query: str, *, since: date | None, limit: int | None, how: Embedding
) -> AddReport:
    subject = f"{source} {' '.join(query.split())}"
    setting = f"fetch {subject}"

    def batches() -> Iterator[Batch]:
        checkpoint = store.db.setting(setting) if (store := target.existing()) else None
        pages = fetch_pages(source, query, since=since, limit=limit, checkpoint=checkpoint)
        done = 0
        target.progress("Fetching", done, None)
        for page in pages:
            yield page.records, {setting: page.checkpoint}
            done += len(page.records)
            target.progress("Fetching", done, page.total)

    return add_batches(target, batches(), how, action="fetch", subject=subject)
