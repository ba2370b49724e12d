"""The one model of a citation: an item of the Citation Style Language (CSL).

A paper's own fields are the item's title, authors, container, date and identifiers. `Paper.citation` has the rest.
"""

import re
from typing import NamedTuple

from explorer.formats.records.columns import column_key
from explorer.formats.records.names import Name, read_names
from explorer.paper import Paper

NAME_FIELDS = ("editor", "translator", "container-author")
"""Their names are written as in `Paper.citation_names`, with "; " between them."""

CITATION_FIELDS = (
    *("type", "genre", *NAME_FIELDS, "collection-title", "collection-number", "event-title"),
    *("volume", "issue", "page", "number", "number-of-pages", "chapter-number", "edition", "version"),
    *("publisher", "publisher-place", "authority", "medium", "status", "accessed", "ISBN", "ISSN", "PMCID"),
    "entry-type",  # not CSL's: BibTeX's entry type, where that says more than `type`, as @manual does
)
"""All that `Paper.citation` may hold. What is not listed here, or in `privacy.py`, never gets into a citation."""


class WorkType(NamedTuple):
    """What BibTeX and RIS call a type of work, and what other programs and databases do."""

    bibtex: str
    ris: str
    other_names: str = ""


TYPES = {
    "article-journal": WorkType("article", "JOUR", "journal article, ejour, electronic article, inpr"),
    "article-magazine": WorkType("article", "MGZN", "magazine article"),
    "article-newspaper": WorkType("article", "NEWS", "newspaper article"),
    "paper-conference": WorkType(
        "inproceedings",
        "CPAPER",
        "conf, conference paper, conference proceedings, proceedings paper, proceeding, proceedings article, "
        "conference proceedings article",
    ),
    "chapter": WorkType("incollection", "CHAP", "echap, book section, book chapter, electronic book section"),
    "entry-encyclopedia": WorkType("incollection", "ENCYC", "encyclopedia article, encyclopedia"),
    "entry-dictionary": WorkType("incollection", "DICT", "dictionary entry"),
    "book": WorkType("book", "BOOK", "ebook, edbook, edited book, electronic book, monograph, book whole, book edited"),
    "thesis": WorkType("phdthesis", "THES", "dissertation, dissertation thesis"),
    "report": WorkType("techreport", "RPRT", "technical report, govdoc, government document"),
    "manuscript": WorkType("unpublished", "UNPB", "manscpt, unpublished work"),
    "pamphlet": WorkType("booklet", "PAMP"),
    "webpage": WorkType("misc", "ELEC", "web, web page"),
    "post-weblog": WorkType("misc", "BLOG", "blog post"),
    "software": WorkType("misc", "COMP", "computer program"),
    "dataset": WorkType("misc", "DATA"),
    "patent": WorkType("misc", "PAT"),
    "standard": WorkType("misc", "STAND"),
    "speech": WorkType("misc", "SLIDE", "presentation"),
    "motion_picture": WorkType("misc", "VIDEO", "film, video recording"),
    "document": WorkType("misc", "GEN", "generic"),
}
"""By CSL's name for them."""

_TYPE_NAMED = {
    column_key(name): csl for csl, names in TYPES.items() for name in (csl, names.ris, *names.other_names.split(","))
}
_MEETING = re.compile(
    r"(?i:\b(?:conference|workshop|symposium|congress|meeting|neurips|advances in neural)\b)"
    r"|^[A-Z]{3,6}\b(?:[ '-]*\d+)?$"
)
# What a spreadsheet makes of the pages 3-12. Which number came first is lost, so they are not cited.
_MADE_A_DATE = re.compile(
    r"(?i)(?:\d+\.?[- ])?(?:jan|feb|m[aä]r|apr|ma[yi]|jun|jul|aug|sep|o[ck]t|nov|de[cz])(?:[- ]\d+)?"
    r"|\d{4}-\d\d-\d\d(?: [\d:]+)?|\d\d?/\d\d?/\d{4}"
)
_JOURNALS = {"JMLR", "TMLR", "TACL", "JAIR", "PNAS", "JAMA", "BMJ", "NEJM", "TPAMI", "IJCV", "CELL", "NATURE", "LANCET"}


def type_named(name: str) -> str:
    """The CSL type that a program calls by this name; empty if it is unknown, or as vague as "Article"."""
    return _TYPE_NAMED.get(key, "") if (key := column_key(name[:50])) else ""


def usual_type(venue: str) -> str:
    """The type that a venue's name suggests."""
    if not venue:
        return "document"
    return "paper-conference" if _MEETING.search(venue) and venue not in _JOURNALS else "article-journal"


def type_of(paper: Paper) -> str:
    return given if (given := paper.citation.get("type", "")) in TYPES else usual_type(paper.venue)


def names_in(paper: Paper, role: str) -> tuple[list[Name], bool]:
    """The people in a role, which is "author" or one of `NAME_FIELDS`, and whether their list is cut."""
    if role == "author":
        return read_names(paper.authors, paper.citation_names), paper.has_more_authors
    names = [name.strip() for name in paper.citation.get(role, "").split(";")]
    return read_names(names, [name for name in names if ", " in name]), names[-1] == "others"


def container_of(paper: Paper) -> str:
    """The journal or book that the work is in. A work that stands alone may have its publisher or series as venue."""
    others = (paper.title, paper.citation.get("publisher"), paper.citation.get("collection-title"))
    is_part = TYPES[type_of(paper)].bibtex in ("article", "inproceedings", "incollection")
    return paper.venue if is_part or paper.venue not in others else ""


def page_range(paper: Paper) -> tuple[str, str]:
    """The first page and the last. Whatever is not a plain range is all in the first."""
    if _MADE_A_DATE.fullmatch(pages := paper.citation.get("page", "")):
        return "", ""
    match = re.fullmatch(r"([\w.:]+) ?(?:-+|[‐‑–—−]) ?([\w.:]+)", pages)
    return (match[1], match[2]) if match else (pages, "")
