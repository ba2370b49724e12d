"""PubMed, through E-utilities: ESearch lists the ids, and EFetch gives the papers."""

from collections.abc import Iterator, Sequence
from functools import partial

from explorer.errors import FetchFailed
from explorer.formats.xml.pubmed import article_to_paper
from explorer.formats.xml.xml_reader import parse_xml
from explorer.identity.identifiers import Identifier
from explorer.notices import notice
from explorer.paper import Paper
from explorer.sources.client import Client, Hiccup, Refused, Service
from explorer.sources.page import Order, Page, as_record, cut_short, in_batches, shortfall, wanted

PUBMED = Service(
    "PubMed",
    "PAPER_EXPLORER_PUBMED_URL",
    "https://eutils.ncbi.nlm.nih.gov",
    "/entrez/eutils",
    interval=0.34,
    key_variable="NCBI_API_KEY",
    passing_error="proxy_stream",
)
PAGE_SIZE = 200  # more ids than this need a POST
MOST_IDS = 9_999  # that ESearch gives for one query
LONGEST_GET = 1_000  # characters of a query; a longer one is posted, since it can get HTTP 414
_COMMON = {"db": "pubmed", "tool": "paper-explorer"}


def pages(order: Order) -> Iterator[Page]:
    """Best match first. An unfinished run's checkpoint lists the ids stored, so a shifted listing loses nothing."""
    with Client(PUBMED) as client:
        ids, expected = _search(client, order)
        stored = set(order.checkpoint.get("stored", ())) & set(ids)
        waiting = [pmid for pmid in ids if pmid not in stored]
        total = expected - len(stored)
        for pmids in in_batches(waiting, PAGE_SIZE):
            try:
                papers = _fetch(client, pmids)
            except FetchFailed as error:
                raise cut_short(error, len(stored), expected) from None
            fresh = [paper for pmid, paper in papers.items() if pmid not in stored]
            fresh = fresh[: expected - len(stored)]
            records = [as_record(paper, PUBMED.name, number) for number, paper in enumerate(fresh, len(stored) + 1)]
            stored.update(paper.pmid for paper in fresh)
            yield Page(records, total, {"stored": sorted(stored)})
    if len(stored) < min(expected, MOST_IDS):
        raise shortfall(PUBMED.name, len(stored), expected)
    yield Page([], total, {})
    if len(stored) < expected:
        raise FetchFailed(
            f"PubMed gives only {MOST_IDS:,} papers for one query, not all {expected:,}. Those are kept.\n"
            'For the rest, split the query by date, as in "QUERY AND 2020:2022[dp]".'
        )


def look_up(identifiers: Sequence[Identifier]) -> Iterator[Paper | None]:
    """For each PMID, its paper, or None if PubMed has none."""
    with Client(PUBMED) as client:
        for pmids in in_batches([each.value for each in identifiers], PAGE_SIZE):
            yield from map(_fetch(client, pmids).get, pmids)


def _search(client: Client, order: Order) -> tuple[list[str], int]:
    """The ids that PubMed gives, and how many it should have given."""
    query = {**_COMMON, "term": order.query, "sort": "relevance"}
    if order.since:
        query |= {"datetype": "edat", "mindate": f"{order.since:%Y/%m/%d}", "maxdate": "3000/12/31"}
    most = min(order.limit or MOST_IDS, MOST_IDS)

    def ask(start: int) -> tuple[list[str], int]:
        params: dict[str, str | int] = {**query, "retstart": start, "retmax": most - start}
        send = client.post_form if len(order.query) > LONGEST_GET else client.get
        return send("/esearch.fcgi", params, partial(_read_ids, first=start == 0))

    ids, announced = ask(0)
    expected = wanted(PUBMED.name, announced, order.limit)
    while len(ids) < min(expected, most):
        more = list(dict.fromkeys(ids + ask(len(ids))[0]))
        if len(more) == len(ids):
            break
        ids = more
    return ids[:expected], expected


def _read_ids(body: bytes, *, first: bool) -> tuple[list[str], int]:
    root = parse_xml(body)
    if error := root.findtext("ERROR"):
        raise Hiccup(f"could not run the search: {error}")
    ids, announced = [each.text for each in root.iterfind("IdList/Id") if each.text], int(root.findtext("Count", ""))
    if first and announced and not ids:
        raise Hiccup("sent an empty page before the end of its listing")
    if first and (unknown := [each.text for each in root.iterfind("ErrorList/*")]):
        text = f"PubMed ignored what it could not find: {', '.join(map(repr, unknown))}."
        notice("terms_ignored", text, terms=unknown)
    return ids, announced


def _fetch(client: Client, pmids: Sequence[str]) -> dict[str, Paper]:
    try:
        return client.get("/efetch.fcgi", {**_COMMON, "id": ",".join(pmids), "retmode": "xml"}, _read_articles)
    except Refused as refusal:
        if "ID list is empty" not in str(refusal):  # which is how EFetch says that none of the ids is valid
            raise
        return {}


def _read_articles(body: bytes) -> dict[str, Paper]:
    root = parse_xml(body)
    if root.tag != "PubmedArticleSet":
        raise ValueError("not a set of articles")
    papers = (article_to_paper(each) for each in root if each.tag in ("PubmedArticle", "PubmedBookArticle"))
    return {paper.pmid: paper for paper in papers}
