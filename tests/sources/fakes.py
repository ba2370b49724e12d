"""Imitations of the services, written from their documentation, and a caller that stores pages as an index does."""

import json
import random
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
        if not request.headers.get("Accept"):
            return 406, "", {}
        if "id_list" in query:
            return atom([entry for entry in found if entry["id"].partition("v")[0] in query["id_list"].split(",")])
        if re.search(r'all:"?(?:of|the|in|a|for|is)"?(?:\)| |$)', query["search_query"], re.IGNORECASE):
            return atom([])  # it does not index stop words
        if obedient:
            if dates := re.search(r"submittedDate:\[(\d{12}) TO (\d{12})\]", query["search_query"]):
                first, last = (datetime.strptime(bound, "%Y%m%d%H%M") for bound in dates.groups())
                found = [entry for entry in found if first <= entry["published"] <= last]
            key = {"submittedDate": "published", "lastUpdatedDate": "updated"}[query["sortBy"]]
            found.sort(key=lambda entry: entry[key], reverse=query["sortOrder"] == "descending")
        return atom(found[int(query["start"]) :][: min(page, int(query["max_results"]))], len(found))

    return answer


def work(number, cites=(), **changes):
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": f"https://doi.org/10.1234/w{number}",
        "title": f"Paper {number}",
        "publication_year": 2024,
        "publication_date": "2024-03-14",
        "abstract_inverted_index": {"What": [0], f"study{number}": [1], "found.": [2]},
        "referenced_works": [f"https://openalex.org/W{cited}" for cited in cites],
    } | changes


class OpenAlex:
    """Every search finds all of `works`. It charges credits, and without a key refuses cursors after the first.

    A list has 100 authors of a work at most, and leaves out the works with `is_xpac` unless they are asked for.
    """

    def __init__(self, works, *, page=10, credits=1000):
        self.works, self.page, self.credits = (
            [work(each) if isinstance(each, int) else each for each in works],
            page,
            credits,
        )

    def __call__(self, request):
        query, name = request.query, request.path.removeprefix("/works").removeprefix("/")
        price = 10 if "search" in query else 0 if name and not name.startswith("https://") else 1
        if price > self.credits:
            return 429, {"error": "Rate limit exceeded"}, {"x-ratelimit-remaining": 0, "x-ratelimit-reset": 54000}
        self.credits -= price
        if len(request.address) > 4094:
            return 400, "<html>Request Line is too large</html>", {}
        if name:
            found = self.named(name.replace("https://doi.org/", "doi:"))
            return self.shown(found[0], query) if found else (404, "<!doctype html><title>404 Not Found</title>", {})
        if re.search(r"[?*]", re.sub('"[^"]*"', "", query.get("search", ""))) or len(query.get("search", "")) > 1500:
            return 400, {"error": "Invalid query parameters error."}, {}
        if query.get("cursor", "*") != "*" and "api_key" not in query:
            return 401, {"error": "An API key is required"}, {}
        return self.listing(query)

    def listing(self, query):
        field, _, values = query.get("filter", "").partition(":")
        found = self.works
        if field in ("doi", "pmid", "ids.openalex"):
            if values.count("|") >= 100 or "," in values:
                return 400, {"error": "Invalid query parameters error."}, {}
            prefix = "" if field == "ids.openalex" else f"{field}:"
            found = [each for value in values.split("|") for each in self.named(prefix + value)]
        elif field == "cites":
            found = self.citing(f"https://openalex.org/{values}")
        elif field == "cited_by":
            found = [each for each in found if each["id"] in self.named(values)[0]["referenced_works"]]
        found = [each for each in found if not each.get("is_xpac") or query.get("include_xpac") == "true"]
        if query.get("sort") == "cited_by_count:desc":
            found = sorted(found, key=lambda each: -len(self.citing(each["id"])))
        size = min(self.page, int(query["per_page"]))
        cursor = query.get("cursor")
        start = (int(query.get("page", 1)) - 1) * size if not cursor else 0 if cursor == "*" else int(cursor[1:])
        listed = [each | {"authorships": each.get("authorships", [])[:100]} for each in found[start : start + size]]
        results = [self.shown(each, query) for each in listed]
        # As the real one does, it follows the last full page with an empty one.
        following = f"c{start + len(results)}" if cursor and results else None
        return {"meta": {"count": len(found), "next_cursor": following}, "results": results}

    def named(self, name):
        kind, _, value = name.partition(":")
        links = {"doi": f"https://doi.org/{value}", "pmid": f"https://pubmed.ncbi.nlm.nih.gov/{value}"}
        link = links.get(kind, f"https://openalex.org/{name}")
        return [each for each in self.works if link in (each["id"], each["doi"], each.get("ids", {}).get("pmid"))]

    def citing(self, link):
        return [each for each in self.works if link in each["referenced_works"]]

    def shown(self, found, query):
        whole = found | {"cited_by_count": len(self.citing(found["id"]))}
        return {name: whole.get(name) for name in query["select"].split(",")} if "select" in query else whole


def scholarly(number, cites=(), **changes):
    """A paper on arXiv, as Semantic Scholar has it."""
    return {
        "paperId": f"{number:040x}",
        "externalIds": {"ArXiv": f"2401.{number:05}", "CorpusId": number},
        "title": f"Paper {number}",
        "abstract": f"What study {number} found.",
        "authors": [{"authorId": "1", "name": "First Author"}],
        "year": 2024,
        "publicationDate": "2024-01-15",
        "cites": [f"{cited:040x}" for cited in cites],
    } | changes


class SemanticScholar:
    """Only the fields asked for come back, and one batch holds `most_references` references at most.

    Without a key, the share `refused` of all requests gets 429. A batch of over `most_bytes` is refused. A paper with
    `hidden` leaves a gap in a listing's page, and one with `null` a row without a paper.
    """

    def __init__(self, papers, *, most_references=9999):
        self.papers, self.most_references = list(papers), most_references
        self.refused, self.most_bytes, self.chance = 0, 10_000_000, random.Random(0)

    def __call__(self, request):
        if "x-api-key" not in request.headers and self.chance.random() < self.refused:
            return 429, {"message": "Too Many Requests. Please wait and try again or apply for a key."}, {}
        path, fields = request.path.removeprefix("/graph/v1/paper/"), request.query["fields"].split(",")
        if path == "batch":
            return self.batch(request.json["ids"], fields)
        if path == "search/bulk":
            phrases = re.findall('"([^"]*)"', request.query["query"].lower())
            found = [each for each in self.papers if any(phrase in each["title"].lower() for phrase in phrases)]
            return {"total": len(found), "token": None, "data": [self.shown(each, fields) for each in found]}
        if path == "search/match":  # its best guess, however poor
            words = set(request.query["query"].lower().split())
            shared = {len(words & set(each["title"].lower().split())): each for each in self.papers}
            best = max(shared, default=0)
            return (
                {"data": [self.shown(shared[best], fields)]} if best else (404, {"error": "Title match not found"}, {})
            )
        name, _, direction = path.rpartition("/")
        start, size = int(request.query["offset"]), int(request.query["limit"])
        if size > 1000 or start + size >= 10_000 or any("." in field for field in fields):
            return 400, {"error": "Unacceptable query params"}, {}
        paper = self.named(name)
        key, found = (
            ("citingPaper", self.citing(paper)) if direction == "citations" else ("citedPaper", self.cited(paper))
        )
        if direction == "references" and paper.get("withheld"):
            return {"data": None}
        listed = [each for each in found[start : start + size] if not each.get("hidden")]
        page = {
            "offset": start,
            "data": [{key: None if each.get("null") else self.shown(each, fields)} for each in listed],
        }
        return page | ({"next": start + size} if start + size < len(found) else {})

    def batch(self, ids, fields):
        replies = [paper and self.shown(paper, fields) for paper in map(self.named, ids)]
        if len(ids) > 500 or not any(replies):
            return 400, {"error": "No valid paper ids given"}, {}
        room = self.most_references
        for reply in (reply for reply in replies if reply and "references" in reply):
            reply["references"] = reply["references"][:room]
            room -= len(reply["references"])
        if len(json.dumps(replies)) > self.most_bytes:
            return 400, {"error": "Response would exceed maximum size. Please retry with fewer ids"}, {}
        return replies

    def named(self, name):
        prefixes = {"ArXiv": "ARXIV", "DOI": "DOI", "PubMed": "PMID", "CorpusId": "CorpusId"}
        for paper in self.papers:
            if name in (
                paper["paperId"],
                *(f"{prefixes.get(kind)}:{value}" for kind, value in paper["externalIds"].items()),
            ):
                return paper
        return None

    def cited(self, paper):
        unmatched = {"paperId": None, "externalIds": None, "title": "Ibid., page 12", "cites": []}
        return [self.named(name) or unmatched for name in paper["cites"]]

    def citing(self, paper):
        return [each for each in self.papers if paper["paperId"] in each["cites"]]

    def shown(self, paper, fields):
        whole = paper | {"citationCount": len(self.citing(paper)), "referenceCount": len(paper["cites"])}
        reply = {name: whole.get(name) for name in ("paperId", *fields) if "." not in name}
        if "references.externalIds" in fields:
            cited = [] if paper.get("withheld") else self.cited(paper)
            reply["references"] = [self.shown(each, ["externalIds"]) for each in cited]
        return reply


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
        if len(request.address) > 3000:
            return 414, "<html>Request-URI Too Long</html>", {}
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
