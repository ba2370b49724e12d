"""Imitations of the services, written from their documentation, and a caller that stores pages as an index does."""

import json
import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from explorer.errors import FetchFailed
from explorer.paper import Record
from explorer.sources.services import fetch_pages


@dataclass
class Shelf:
    """What has been stored so far, and what the latest run brought."""

    checkpoint: dict | None = None
    titles: set = field(default_factory=set)
    papers: list = field(default_factory=list)
    skipped: list = field(default_factory=list)
    failure: str = ""

    def fetch(self, source, query, *, pages=None, **options):
        """Run to the end, or be interrupted after so many `pages`."""
        self.papers, self.skipped, self.failure = [], [], ""
        try:
            for number, page in enumerate(fetch_pages(source, query, checkpoint=self.checkpoint, **options), 1):
                self.papers += [record.paper for record in page.records if isinstance(record, Record)]
                self.skipped += [record for record in page.records if not isinstance(record, Record)]
                self.titles |= {paper.title for paper in self.papers}
                self.checkpoint = json.loads(json.dumps(page.checkpoint))
                if number == pages:
                    break
        except FetchFailed as error:
            self.failure = str(error)
        return self


def titled(numbers):
    return {f"Paper {number}" for number in numbers}


def preprint(number, **changes):
    """A paper submitted `number` days into 2024."""
    day = datetime(2024, 1, 1, 12) + timedelta(days=number)
    plain = {"id": f"2401.{number:05}v1", "title": f"Paper {number}", "summary": f"What study {number} found."}
    return plain | {"published": day, "updated": day} | changes


def atom(entries, total=None):
    body = "".join(
        f"<entry><id>http://arxiv.org/abs/{entry['id']}</id><title>{entry['title']}</title>"
        f"<summary>{entry['summary']}</summary><author><name>First Author</name></author>"
        f"<published>{entry['published']:%Y-%m-%dT%H:%M:%SZ}</published>"
        f"<updated>{entry['updated']:%Y-%m-%dT%H:%M:%SZ}</updated></entry>"
        for entry in entries
    )
    return (
        '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">'
        f"<opensearch:totalResults>{len(entries) if total is None else total}</opensearch:totalResults>{body}</feed>"
    )


def arxiv(entries, *, page=10, obedient=True):
    """Serves `entries`, a list that the test may change. Unless `obedient`, it ignores dates and sorting."""

    def answer(request):
        query, found = request.query, list(entries)
        if "id_list" in query:
            return atom([entry for entry in found if entry["id"].partition("v")[0] in query["id_list"].split(",")])
        if obedient:
            if dates := re.search(r"submittedDate:\[(\d{12}) TO (\d{12})\]", query["search_query"]):
                found = [entry for entry in found if dates[1] <= f"{entry['published']:%Y%m%d%H%M}" <= dates[2]]
            key = {"submittedDate": "published", "lastUpdatedDate": "updated"}[query["sortBy"]]
            found.sort(key=lambda entry: entry[key], reverse=query["sortOrder"] == "descending")
        return atom(found[int(query["start"]) :][: min(page, int(query["max_results"]))], len(found))

    return answer


def work(number):
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": f"https://doi.org/10.1234/w{number}",
        "title": f"Paper {number}",
        "publication_year": 2024,
        "abstract_inverted_index": {"What": [0], f"study{number}": [1], "found.": [2]},
    }


def openalex(numbers, *, page=10):
    """As the real one does, it follows the last full page with an empty one."""

    def answer(request):
        cursor = request.query["cursor"]
        after = [number for number in sorted(numbers) if cursor == "*" or number > int(cursor)]
        after = after[: min(page, int(request.query["per_page"]))]
        meta = {"count": len(numbers), "next_cursor": str(after[-1]) if after else None}
        return {"meta": meta, "results": [work(number) for number in after]}

    return answer


def articles(pmids):
    body = "".join(
        f"<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article><ArticleTitle>Paper {pmid}</ArticleTitle>"
        f"<Abstract><AbstractText>What study {pmid} found.</AbstractText></Abstract></Article></MedlineCitation>"
        "</PubmedArticle>"
        for pmid in pmids
    )
    return f"<PubmedArticleSet>{body}</PubmedArticleSet>"


def pubmed(pmids, *, withheld=()):
    def answer(request):
        query = request.query
        if request.path.endswith("efetch.fcgi"):
            return articles(pmid for pmid in map(int, query["id"].split(",")) if pmid in pmids and pmid not in withheld)
        ids = "".join(f"<Id>{pmid}</Id>" for pmid in pmids[int(query["retstart"]) :][: int(query["retmax"])])
        return f"<eSearchResult><Count>{len(pmids)}</Count><IdList>{ids}</IdList></eSearchResult>"

    return answer


def event(number, **changes):
    return {
        "id": number,
        "name": f"Paper {number}",
        "authors": [{"fullname": "First Author"}],
        "abstract": f"What study {number} found.",
        "eventtype": "Poster",
        "paper_url": f"https://openreview.net/forum?id=forum{number:05}",
        "virtualsite_url": f"/virtual/2025/poster/{number}",
    } | changes


def programme(*rows, count=None):
    return {"count": len(rows) if count is None else count, "results": list(rows)}
