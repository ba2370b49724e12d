"""What the fields of a BibTeX entry mean."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from explorer.formats.bibtex.names import TIE, split_names
from explorer.formats.records.citation import NAME_FIELDS, TYPES, type_named, usual_type
from explorer.formats.records.columns import EXACT
from explorer.formats.records.dates import as_year, fullest_date
from explorer.formats.records.references import identifiers_in, times_cited
from explorer.formats.records.remainder import with_remainder
from explorer.formats.source import Row
from explorer.identity.identifiers import parse_identifier
from explorer.text.markup import clean

REMAINDER = "paper-explorer"
VERBATIM = {"file", "eprint", "pdf", "local-url", "bdsk-url-1", "biburl", "crossref"}
"""Fields that hold paths, keys or addresses rather than LaTeX."""

BIBTEX_NAMES = {
    "editor": ("editor",),
    "translator": ("translator",),
    "container-author": ("bookauthor",),
    "collection-title": ("series",),
    "event-title": ("eventtitle",),
    "volume": ("volume",),
    "issue": ("issue",),
    "page": ("pages",),
    "number": ("eid", "articleno", "article-number"),
    "number-of-pages": ("pagetotal", "numpages"),
    "chapter-number": ("chapter",),
    "edition": ("edition",),
    "version": ("version",),
    "publisher": ("publisher", "school", "institution"),
    "publisher-place": ("address", "location", "city"),
    "authority": ("organization",),
    "medium": ("howpublished",),
    "accessed": ("urldate",),
    "PMCID": ("pmcid", "pmc"),
}
"""For each CSL field, the fields that hold it. The first is the one that is written."""

ENTRY_TYPES = {names.bibtex: csl for csl, names in reversed(TYPES.items())} | {
    **dict.fromkeys(("proceedings", "collection", "mvbook", "mvcollection", "reference", "manual"), "book"),
    **dict.fromkeys(("inbook", "bookinbook"), "chapter"),
    **dict.fromkeys(("mastersthesis", "thesis"), "thesis"),
    **dict.fromkeys(("online", "electronic", "www"), "webpage"),
    **{name: name for name in ("report", "software", "dataset", "patent", "standard")},
    "conference": "paper-conference",
    "inreference": "entry-encyclopedia",
    "misc": "document",
}
"""The CSL type of each."""

GENRES = {"phdthesis": "PhD thesis", "mastersthesis": "Master's thesis"}
"""What styles print for these entry types."""

# BibLaTeX's `type` may be a key to its own phrases.
_GENRE_KEYS = GENRES | {
    "mathesis": GENRES["mastersthesis"],
    "techreport": "Technical report",
    "resreport": "Research report",
}
_SYNONYMS = {"conference", "thesis", "report"}  # of an entry type that the writer chooses by itself
# People and programs put anything into `note`. Only these phrases are known to be meant for a reference list.
_STATUS = re.compile(
    r"(?i:\W?(?:in press|forthcoming|to appear|(?:just )?accepted|submitted|under review|in preparation|preprint"
    r"|advance online publication|online first|e?pub ahead of print|retracted|in [a-z]+(?:ian|ese|ish|man|ch))"
    r"(?: for publication)?)"
    r"(?:,? (?:at|in|to) (?:the )?[A-Z][\w&.'-]*(?: (?:[A-Z\d][\w&.'-]*|of|on|the|and|in|for))*)?\W?"
    r"|(?i:(?:\w+ package )?version \d[\w.-]*|\W?(?:online[;,] )?(?:last )?(?:accessed|retrieved|visited)(?: on)?:?"
    r"(?: [a-z]{3,9}\.?)?[\d ,./-]+(?:[a-z]{3,9}[\d ,./-]+)?\W?)"
)
_SAME_NAME = "abstract year doi pmid arxiv arxivid openreview keywords keyword mark"


def to_row(kind: str, key: str, fields: Mapping[str, str]) -> Row:
    """The row for an entry, given its fields without their delimiters."""
    rest = {name: value for name, value in fields.items() if value.strip()}

    def take(*names: str) -> str:
        return next((rest.pop(name) for name in names if name in rest), "")

    def titled(title: str, *subtitles: str) -> str:
        return TIE.sub(" ", ": ".join(filter(None, (title, take(*subtitles)))))

    venue = take("journal", "journaltitle", "booktitle", "eventtitle")
    row: Row = {
        **EXACT,
        **_worked_out(rest),
        "id": key,
        "title": titled(take("title"), "subtitle"),
        "abstract": "",
        "authors": split_names(take("author")),
        "venue": venue and titled(venue, "journalsubtitle", "booksubtitle"),
        "url": re.sub(r"\\url|\\(?=[_%&#~])|[{}]", "", take("url")),
        "aliases": take("ids").replace(",", ";"),
        "pmid": rest.get("eprint", "") if rest.get("eprinttype", "").lower() in ("pubmed", "pmid") else "",
    }
    row |= {name: take(name) for name in _SAME_NAME.split() if name in rest}
    if not as_year(row.get("year")) and row["date"]:
        take("date")
    row["author keywords"] = take("author_keywords", "author-keywords")
    for name in ("keywords", "keyword", "author keywords"):
        row[name] = clean(row.get(name, ""))
    if (eprint := parse_identifier(rest.get("eprint", ""))) and eprint.kind == "arxiv":
        row["arxiv_id"] = take("eprint")
        take("archiveprefix", "eprinttype")
    remainder = unquote(take(REMAINDER))
    row["citation"] = take_bibtex_citation(kind.lower(), rest, clean(row["venue"]))
    extras = {f"extra.{name}": value if name in VERBATIM else _lines(value, name) for name, value in rest.items()}
    return with_remainder(row | extras, remainder)


def take_bibtex_citation(kind: str, fields: dict[str, str], venue: str) -> Row:
    """Remove the fields that belong in a citation, and return them under CSL's names."""
    named = ENTRY_TYPES.get(kind) or type_named(kind)  # Mendeley has @book_section and @web_page
    work = named or "document"
    # A database's `type`, such as Scopus's "Conference paper", would otherwise be taken for the type of the entry.
    citation: Row = {"type": work} if work != usual_type(venue) or "type" in fields else {}
    is_implied = kind in (TYPES[work].bibtex, *_SYNONYMS) or (kind == "mastersthesis" and "type" not in fields)
    if kind in ENTRY_TYPES and not is_implied:
        citation["entry-type"] = kind
    elif not named:
        fields["entrytype"] = kind
    if work in ("thesis", "report"):
        genre = fields.pop("type", "") or GENRES.get(kind, "")
        citation["genre"] = _GENRE_KEYS.get(genre.lower(), genre)
        citation["publisher"] = fields.pop("school", "") or fields.pop("institution", "")
    if "number" in fields:
        is_in_series = work in ("book", "chapter", "paper-conference") and "series" in fields
        is_issue = work.startswith("article") or "volume" in fields
        citation["collection-number" if is_in_series else "issue" if is_issue else "number"] = fields.pop("number")
    for field, names in BIBTEX_NAMES.items():
        if not citation.get(field) and (name := next((name for name in names if name in fields), None)):
            citation[field] = fields.pop(name)
    for name in ("pubstate", "note"):
        text = clean(fields.get(name, "")).replace("inpress", "in press").replace("inpreparation", "in preparation")
        if text and "status" not in citation and (kind == "unpublished" or _STATUS.fullmatch(text[:200])):
            citation["status"] = text  # @unpublished has no other field to say what the work is
            del fields[name]
    return {
        field: split_names(value) if field in NAME_FIELDS else clean(TIE.sub(" ", value))
        for field, value in citation.items()
    }


def _worked_out(fields: Mapping[str, str]) -> Row:
    """The fields that may hold only a part of what they come from, such as the DOIs in a reference list."""
    year, month, day, date = (fields.get(name, "") for name in ("year", "month", "day", "date"))
    cited = identifiers_in(fields.get("cited-references", ""))  # Web of Science's
    counts = (fields.get(name) for name in ("citation_count", "citation-count", "citationcount", "times-cited"))
    groups = fields.get("groups") or fields.get("mendeley-groups", "")  # JabRef's and Mendeley's collections
    return {
        "date": fullest_date(year, date, month and clean(f"{as_year(year) or ''} {month} {day}")),
        "collections": clean(fields.get("collections") or groups.replace(",", ";")),
        "references": cited or re.sub(r"[\\{}]", "", fields.get("references", "")),
        "citation_count": next(filter(None, counts), None) or times_cited(fields.get("note", "")),
    }


def _lines(value: str, name: str) -> str:
    """Zotero keeps identifiers in the note, one a line."""
    return "\n".join(filter(None, map(clean, value.splitlines()))) if name == "note" else clean(value)
