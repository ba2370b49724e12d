"""Many queries in one call."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from explorer.errors import InvalidArgument
from explorer.index.arguments import text_of
from explorer.index.finding import Finding
from explorer.notices import about, notice, with_notices
from explorer.search.hits import Hits
from explorer.search.query import query_text


class Batches(Finding):
    def search_each(self, texts: Iterable[str], k: int = 10, **options: Any) -> Iterator[Hits]:
        """`search` for each text in turn, with any of its options. Every hit and notice names its `query`.

        A text that is no query, such as an empty cell, gets no hits and a notice, and the rest are still answered.
        """
        options = {name: list(value) if isinstance(value, Iterator) else value for name, value in options.items()}
        for text in [texts] if isinstance(texts, str) else texts:
            with about(query=str(text)):
                hits = self._search_one(text, k, options)
            yield hits

    @with_notices
    def _search_one(self, text: str, k: int, options: dict[str, Any]) -> Hits:
        try:
            query_text(text_of(text, "A query"))
        except InvalidArgument as error:
            notice("query_skipped", f"Skipped. {error}")
            return Hits()
        hits = self.search(text, k, **options)
        if not hits:
            notice("no_hits", "No papers match.")
        hits[:] = [replace(hit, query=text) for hit in hits]
        return hits
