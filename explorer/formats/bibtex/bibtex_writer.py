"""Writing BibTeX that bibtex, biber, pandoc and Zotero all read."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TextIO
from urllib.parse import quote

from explorer.formats.bibtex.escaping import declaration, escape, escape_title, signs_in
from explorer.formats.bibtex.fields import BIBTEX_NAMES, ENTRY_TYPES, GENRES, REMAINDER, VERBATIM, to_row
from explorer.formats.bibtex.names import join_names
from explorer.formats.cite_keys import is_valid_key
from explorer.formats.privacy import public_part
from explorer.formats.records.citation import NAME_FIELDS, TYPES, container_of, names_in, page_range, type_of
from explorer.formats.records.remainder import remainder
from explorer.paper import Paper

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_IN_BOOKS = {"inproceedings", "incollection", "inbook", "bookinbook", "inreference"}
_WITHOUT_VENUE = {"article": "misc", "incollection": "inbook"}
_PUBLISHERS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
_LISTS = ("publisher", "publisher-place", "authority")  # which BibLaTeX divides at each "and"
_BELOW_DOCTORATE = re.compile(
    r"(?i)master|mestrado|maestr[ií]a|ma[iî]trise|magist|bachelor|undergrad|honou?rs|licen[cs]|diplom|硕士|修士|석사"
    r"|\b[MB]\.? ?(?:Sc|S|A|Phil|Eng|Res|Ed|Tech|FA|BA)\b"
)
# These are read as something else, would be printed, or refer to entries that may not be in the file.
_RESERVED = {
    *("title", "subtitle", "author", "abstract", "year", "date", "doi", "url", "isbn", "ids", "entrytype", "type"),
    *("editor", "translator", "bookauthor", REMAINDER, "crossref", "xref", "xdata", "related", "entryset"),
}


def write(entries: Iterable[tuple[str, Paper]], out: TextIO, *, private: bool) -> None:
    """An entry for each key and paper. With `private` it has all that the paper holds, and else only its citation."""
    declared: set[str] = set()
    for key, paper in entries:
        public = public_part(paper)
        if type_of(public) == "thesis" and public.venue and "publisher" not in public.citation:
            public = replace(public, citation={**public.citation, "publisher": public.venue})  # it is the school
        kind = _entry_type(public)
        fields = _citation_fields(public, kind)
        for sign in sorted(signs_in("".join(fields[name] for name in fields if name != "abstract")) - declared):
            declared.add(sign)
            out.write(f"{declaration(sign)}\n\n")
        if private:
            fields |= {name: value for name, value in _private_fields(paper).items() if name not in fields}
            if rest := remainder(paper, to_row(kind, key, fields)):
                fields[REMAINDER] = quote(rest, safe=' ":,[]/()')
        lines = "".join(f",\n  {name} = {_delimited(name, value)}" for name, value in fields.items())
        out.write(f"@{kind}{{{key}{lines or ','}\n}}\n\n")


def _entry_type(paper: Paper) -> str:
    work = type_of(paper)
    if ENTRY_TYPES.get(given := paper.citation.get("entry-type", "")) == work:
        return given
    if work == "thesis" and _BELOW_DOCTORATE.search(paper.citation.get("genre", "")):
        return "mastersthesis"
    return TYPES[work].bibtex if paper.venue else _WITHOUT_VENUE.get(TYPES[work].bibtex, TYPES[work].bibtex)


def _citation_fields(paper: Paper, kind: str) -> dict[str, str]:
    month = re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])(?:-\d\d)?", paper.date)
    fields = {
        "title": escape_title(paper.title, paper.original.get("title", "")),
        "author": join_names(*names_in(paper, "author")),
        "booktitle" if kind in _IN_BOOKS else "journal": escape(container_of(paper)),
        "year": str(paper.year or ""),
        "month": _MONTHS[int(month[1]) - 1] if month else "",
        "date": paper.date if paper.date.count("-") == 2 else "",
        **_details(paper, kind),
        "doi": _address(paper.doi),
        "url": _address(paper.url),
        "eprint": paper.arxiv_id,
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "pmid": paper.pmid,
        "openreview": paper.openreview_id,
        "abstract": escape(paper.abstract),
    }
    return _filled(fields)


def _details(paper: Paper, kind: str) -> dict[str, str]:
    """`Paper.citation`, under BibTeX's names."""
    citation = dict(paper.citation, page="--".join(filter(None, page_range(paper))))
    names = {field: names[0] for field, names in BIBTEX_NAMES.items()} | {"ISBN": "isbn", "ISSN": "issn"}
    names |= {"publisher": _PUBLISHERS.get(kind, "publisher"), "status": "note"}
    # BibTeX has one `number`, for an issue, a volume in a series or a report. An article's own goes into `eid`.
    numbers = ("issue", "collection-number", *(() if kind in ("article", "inproceedings") else ("number",)))
    names[next((field for field in numbers if field in citation), "issue")] = "number"
    if kind in _PUBLISHERS and citation.get("genre", "").lower() != GENRES.get(kind, "").lower():
        names["genre"] = "type"  # which styles print in place of the entry type's own words

    def written(field: str) -> str:
        if field in NAME_FIELDS:
            return join_names(*names_in(paper, field))
        return escape(citation[field]).replace(" and ", " {and} ") if field in _LISTS else escape(citation[field])

    return {name: written(field) for field, name in names.items() if field in citation}


def _private_fields(paper: Paper) -> dict[str, str]:
    fields = {
        "keywords": escape(("; " if any("," in word for word in paper.keywords) else ", ").join(paper.keywords)),
        "ids": ", ".join(alias for alias in paper.aliases if is_valid_key(alias) and "/" not in alias),
        "mark": paper.mark or "",
        "annote": escape(paper.note),
        "groups": escape(", ".join(paper.collections)),
    }
    for name, value in paper.extra.items():
        is_field = re.fullmatch(r"[a-z][a-z0-9_-]*", name) and name not in _RESERVED and isinstance(value, str)
        if is_field and not fields.get(name) and (name not in VERBATIM or value.isprintable()):
            fields[name] = re.sub(r"[{}]|\\+$", "", value) if name in VERBATIM else escape(value)
    return _filled(fields)


def _filled(fields: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value.strip()}


def _delimited(name: str, value: str) -> str:
    """A month without braces is a macro, which each style spells in its own way."""
    return value if name == "month" and value in _MONTHS else f"{{{value}}}"


def _address(text: str) -> str:
    return re.sub(r"[{}\\]", lambda sign: quote(sign[0]), text)
