"""What a citation needs beyond a paper's own fields: the kind of work, its volume and its pages."""

import re
from collections.abc import Mapping
from typing import Any

from explorer.formats.records.columns import column_key
from explorer.formats.records.values import as_text
from explorer.paper import Paper

Entry = tuple[Paper, Mapping[str, Any]]
"""A paper to be written, with what its hit adds to it."""

_MEETING = re.compile(
    r"(?i:\b(?:conference|workshop|symposium|congress|meeting|neurips|advances in neural)\b)"
    r"|^[A-Z]{3,6}\b(?:[ '-]*\d+)?$"
)
_JOURNALS = {"JMLR", "TMLR", "TACL", "JAIR", "PNAS", "JAMA", "BMJ", "NEJM", "TPAMI", "IJCV", "CELL", "NATURE", "LANCET"}
_SYNONYMS = {"issue": ("issuenumber", "number"), "pages": ("page", "pagination"), "isbn": ("isbns",)}
# What databases and reference managers call the kinds of work.
_KIND_NAMES = {
    "book": "book, edited book, monograph",
    "incollection": "chap, chapter, book section, book chapter",
    "inproceedings": "cpaper, conf, paper conference, conference paper, proceedings paper, proceedings article",
    "phdthesis": "thes, thesis, dissertation",
    "techreport": "rprt, report",
    "article": "jour, article journal, journal article",
}
_KINDS = {column_key(name): kind for kind, names in _KIND_NAMES.items() for name in names.split(",")}
_KIND_COLUMNS = ("TY", "Item Type", "Reference Type", "type", "Document Type", "Publication Type", "publication type")


def found_by(details: Mapping[str, Any]) -> list[str]:
    """Lines that say which of several queries found a hit, and in which of several indexes."""
    return [f"{name}: {' '.join(str(details[name]).split())}" for name in ("query", "index") if details.get(name)]


def is_copy_of_note(paper: Paper) -> bool:
    """Whether the `note` in `extra` is the user's own, from a table's column, rather than part of the citation."""
    return as_text(paper.extra.get("note")).split() == paper.note.split()


def usual_kind(venue: str) -> str:
    """The BibTeX entry type that a venue's name suggests."""
    if not venue:
        return "misc"
    return "inproceedings" if _MEETING.search(venue) and venue not in _JOURNALS else "article"


def kind_of(paper: Paper) -> str:
    """The BibTeX entry type that the paper's file gave, in whatever words, or else the usual one for its venue."""
    if re.fullmatch("(?!comment|string|preamble|xdata|set$)[a-z]+", kind := as_text(paper.extra.get("entrytype"))):
        return kind
    given = (_KINDS.get(column_key(as_text(paper.extra.get(name))[:50])) for name in _KIND_COLUMNS)
    kind = next(filter(None, given), "")
    return kind if kind and (paper.venue or kind != "article") else usual_kind(paper.venue)


def citation_details(paper: Paper) -> dict[str, str]:
    """Volume, issue, pages, edition, ISBN and publisher, under whichever names the paper's file had them."""
    extra = {column_key(name): " ".join(as_text(value).split()) for name, value in paper.extra.items()}
    first = extra.get("startpage") or extra.get("pagestart") or extra.get("firstpage")
    last = extra.get("endpage") or extra.get("pageend") or extra.get("lastpage")
    extra.setdefault("pages", "-".join(filter(None, (first, last))))
    details = {
        name: next(filter(None, map(extra.get, (name, *_SYNONYMS.get(name, ())))), "")
        for name in ("volume", "issue", "pages", "edition", "isbn", "publisher")
    }
    if re.match(r"\d{4}-\d{3}[\dX](?![\d-])", details["isbn"]):  # EndNote has one field for both, and biber checks it
        details["issn"] = extra.get("issn") or details["isbn"]
        del details["isbn"]
    return {name: value for name, value in details.items() if value and value != "NA"}
