"""The public identifiers of papers, in one spelling each."""

import re
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from explorer.paper import Paper
from explorer.text.patterns import lazy_pattern

Kind = Literal["doi", "arxiv", "pmid", "openreview", "openalex", "s2"]

_LONGEST = 500
_WEB = r"(?:https?://)?(?:[\w-]+\.)*"
_MONTH = r"(?:0[1-9]|1[0-2])"
_ARXIV_ID = (
    r"(?:(?P<new>\d{4}\.\d{4,5})"
    rf"|(?P<archive>[a-z]{{2,8}}(?:-[a-z]{{2,3}})?|q-[a-z]{{3}})(?:\.[a-z-]{{2,}})?(?P<number>/\d\d{_MONTH}\d{{3}}))(?:v\d+)?"
)
# Without a prefix, only a number that arXiv can have issued is taken for one of its ids.
_ISSUED = lazy_pattern(rf"(?:0[7-9]|1[0-4]){_MONTH}\.\d{{4}}|(?:1[5-9]|[2-9]\d){_MONTH}\.\d{{5}}|")
_ARXIV = lazy_pattern(
    rf"(?P<prefix>(?:arxiv preprint )?arxiv(?: ?id)?[:. ] ?|abs/|oai:arxiv\.org:|{_WEB}(?:arxiv|alphaxiv)\.org/[a-z-]+/"
    rf"|{_WEB}huggingface\.co/papers/)?{_ARXIV_ID}(?:\.pdf)?/?(?: ?\[[\w., -]+\]|[?#]\S*)?",
    re.ASCII | re.IGNORECASE,
)
_DOI = lazy_pattern(
    rf"(?:(?:info:)?doi[:/ ] ?)?(?P<link>{_WEB}doi\.org(?:\.[\w.-]+)?/|{_WEB}link\.springer\.com/[a-z]+/"
    r"|https?://[^/\s]+/doi/(?:[a-z]+/)?)?(?P<doi>10\.\d{1,9}(?:\.\d+)*(?:/|%2f)\S+)(?: \[doi\])?",
    re.ASCII | re.IGNORECASE,
)
_PMID = lazy_pattern(
    rf"(?P<prefix>(?:pmid|pubmed(?: id)?) ?:? ?|{_WEB}(?:pubmed\.ncbi\.nlm\.nih\.gov|ncbi\.nlm\.nih\.gov/pubmed)/)?"
    r"(?P<pmid>[1-9]\d{0,8})/?(?:[?#]\S*)?",
    re.ASCII | re.IGNORECASE,
)
_OPENREVIEW = lazy_pattern(
    rf"(?:openreview: ?|{_WEB}openreview\.net/(?:forum|pdf|attachment)\?(?:[^&\s]+&)*?id=)([\w-]+)(?:[&#]\S*)?",
    re.ASCII | re.IGNORECASE,
)
_OPENALEX = lazy_pattern(
    rf"(?P<prefix>openalex: ?|{_WEB}openalex\.org/(?:works/)?)?(?P<work>W\d{{1,12}})", re.ASCII | re.IGNORECASE
)
_SEMANTIC_SCHOLAR = lazy_pattern(
    rf"(?:s2: ?|(?:{_WEB}semanticscholar\.org/)?corpus ?id: ?|{_WEB}semanticscholar\.org/paper/(?:[^/\s]+/)?)"
    r"([0-9a-f]{40}|\d{1,12})/?(?:[?#]\S*)?",
    re.ASCII | re.IGNORECASE,
)
# A library's proxy either wraps a link, or puts the site's name, with dots or hyphens, in front of its own.
_WRAPPED = lazy_pattern(r"https?://[^?\s]+\?(?:[^&\s]*&)*?q?url=(?P<link>https?(?::|%3a)\S+)", re.IGNORECASE)
_PROXIED = lazy_pattern(
    r"(?:https?://)?(?:0-)?(?P<site>(?:[a-z]+[.-])*?"
    r"(?:(?:doi|arxiv)[.-]org|nih[.-]gov|springer[.-]com|openreview[.-]net))"
    r"(?:[.-][\w.-]+)?(?::\d+)?(?P<path>/\S*)|https?://[^/\s]+(?P<doi>/10\.\d{4,9}(?:/|%2f)\S+)",
    re.ASCII | re.IGNORECASE,
)


@dataclass(frozen=True)
class Identifier:
    """A name for a paper that means the same in every file."""

    kind: Kind
    value: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.value}"


def parse_identifier(text: str, *, bare_pmid: bool = False) -> Identifier | None:
    """Recognise an identifier or a link to one, if that is all the text holds.

    Versions are dropped, DOIs lower-cased, and an arXiv DOI is an arXiv id. `bare_pmid` is for text that is surely
    meant as an identifier: any whole number is then a PMID, and any number shaped like an arXiv id is one.
    """
    text = text.strip().rstrip(".,;")
    if text.startswith("<") and text.endswith(">"):
        text = text[1:-1]
    if len(text) > _LONGEST or not text.isprintable():
        return None
    if "/" in text:
        text = _without_proxy(text)
    if "10." in text and (match := _DOI.fullmatch(text)):
        doi = unquote(re.split("[?#](?=.)", match["doi"])[0] if match["link"] else match["doi"]).lower().rstrip("/.,;")
        if doi.startswith("10.48550/arxiv."):
            return parse_identifier(doi.removeprefix("10.48550/"))
        return Identifier("doi", doi) if "/" in doi and doi.isprintable() and " " not in doi else None
    if (match := _ARXIV.fullmatch(text)) and (match["prefix"] or bare_pmid or _ISSUED.fullmatch(match["new"] or "")):
        return Identifier("arxiv", match["new"] or match["archive"].lower() + match["number"])
    if (match := _PMID.fullmatch(text)) and (match["prefix"] or bare_pmid):
        return Identifier("pmid", match["pmid"])
    if match := _OPENREVIEW.fullmatch(text):
        return Identifier("openreview", match[1])
    return _catalogue_id(text, bare=bare_pmid)


def _without_proxy(text: str) -> str:
    if wrapped := _WRAPPED.fullmatch(text):
        text = wrapped["link"] if "://" in wrapped["link"] else unquote(wrapped["link"].partition("&")[0])
    if not (link := _PROXIED.fullmatch(text)):
        return text
    return f"https://doi.org{link['doi']}" if link["doi"] else f"https://{link['site'].replace('-', '.')}{link['path']}"


def _catalogue_id(text: str, *, bare: bool = False) -> Identifier | None:
    """An id of OpenAlex or Semantic Scholar. A short W123 is likelier a user's own id, unless it is surely meant."""
    if (match := _OPENALEX.fullmatch(text)) and (match["prefix"] or bare or len(match["work"]) > 6):
        return Identifier("openalex", match["work"].upper())
    if match := _SEMANTIC_SCHOLAR.fullmatch(text):
        return Identifier("s2", match[1].lower())
    return None


def identifiers_of(paper: Paper) -> list[Identifier]:
    """The identifiers in a tidy paper's four fields."""
    fields: dict[Kind, str] = {
        "doi": paper.doi,
        "arxiv": paper.arxiv_id,
        "pmid": paper.pmid,
        "openreview": paper.openreview_id,
    }
    return [Identifier(kind, value) for kind, value in fields.items() if value]


def public_ids(paper: Paper) -> set[str]:
    """Every public id that the paper has had. Those of OpenAlex and Semantic Scholar stand in `id` or `aliases`."""
    found = (*identifiers_of(paper), _catalogue_id(paper.id[:_LONGEST]), *map(parse_identifier, paper.aliases))
    return {str(identifier) for identifier in found if identifier}
