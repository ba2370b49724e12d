"""Writing BibTeX that bibtex, biber, pandoc and Zotero all read."""

import re
from collections.abc import Collection, Iterable
from typing import TextIO
from urllib.parse import quote

from explorer.formats.bibtex.escaping import declaration, escape, escape_title, signs_in
from explorer.formats.bibtex.fields import REMAINDER, VERBATIM, to_row
from explorer.formats.records.citation import Entry, citation_details, found_by, is_copy_of_note, kind_of
from explorer.formats.records.names import Name, family_name, names_of
from explorer.formats.records.remainder import remainder
from explorer.paper import Paper
from explorer.text.markup import fold

_KEY = re.compile(r"[A-Za-z0-9_:./+-]{1,100}")
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_IN_BOOKS = {"inproceedings", "incollection", "inbook", "conference"}
_PUBLISHERS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
_NAME_LISTS = {"editor", "translator", "bookauthor"}
# These are read as something else, or refer to entries that may not be in the file.
_RESERVED = {
    *("title", "subtitle", "author", "abstract", "year", "date", "doi", "url", "isbn", "ids", "entrytype"),
    *(REMAINDER, "crossref", "xref", "xdata", "related", "entryset"),
}


def write(entries: Iterable[Entry], out: TextIO, *, taken_keys: Collection[str], complete: bool) -> None:
    """Entries whose keys are valid, and differ from each other and from `taken_keys` in any letter case.

    With `complete`, the user's note and collections are written too, and whatever BibTeX has no field for.
    """
    taken = dict.fromkeys(map(str.lower, taken_keys), 1)
    declared: set[str] = set()
    for paper, details in entries:
        key, kind = _unique(_key(paper), taken), kind_of(paper)
        authors = list(map(_author, names_of(paper)))
        fields = _fields(paper, kind, authors)
        for sign in sorted(signs_in(paper.title + paper.venue + fields.get("note", "")) - declared):
            declared.add(sign)
            out.write(f"{declaration(sign)}\n\n")
        if complete:
            fields |= _filled({"annote": escape(paper.note), "groups": escape(", ".join(paper.collections))})
            if rest := remainder(paper, to_row(kind, key, fields, authors)):
                fields[REMAINDER] = quote(rest, safe=' ":,[]/()')
        # BibTeX has no comments as such: it skips whatever stands between entries, up to the next @.
        out.writelines(f"% {line.replace('@', '(at)')}\n" for line in found_by(details))
        lines = "".join(f",\n  {name} = {_delimited(name, value)}" for name, value in fields.items())
        out.write(f"@{kind}{{{key}{lines}\n}}\n\n")


def _key(paper: Paper) -> str:
    if _KEY.fullmatch(paper.id):
        return paper.id
    word = next((word for word in fold(paper.label).split() if len(word) > 3), "")
    family = family_name(paper.authors[0]) if paper.authors else ""
    return re.sub("[^a-z0-9]", "", fold(f"{family}{paper.year or ''}{word}"))[:60] or "paper"


def _unique(wanted: str, taken: dict[str, int]) -> str:
    key = wanted
    while key.lower() in taken:
        taken[wanted.lower()] += 1
        key = f"{wanted}-{taken[wanted.lower()]}"
    taken[key.lower()] = 1
    return key


def _fields(paper: Paper, kind: str, authors: list[str]) -> dict[str, str]:
    renamed = {"issue": "number", "publisher": _PUBLISHERS.get(kind, "publisher")}
    month = re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])(?:-\d\d)?", paper.date)
    fields = {
        "title": escape_title(paper.title),
        "author": " and ".join(authors),
        "booktitle" if kind in _IN_BOOKS else "journal": escape(paper.venue),
        "year": str(paper.year or ""),
        "month": _MONTHS[int(month[1]) - 1] if month else "",
        "date": paper.date if paper.date.count("-") == 2 else "",
        **{renamed.get(name, name): escape(value) for name, value in citation_details(paper).items()},
        "doi": _address(paper.doi),
        "url": _address(paper.url),
        "eprint": paper.arxiv_id,
        "archiveprefix": "arXiv" if paper.arxiv_id else "",
        "pmid": paper.pmid,
        "openreview": paper.openreview_id,
        "abstract": escape(paper.abstract),
        "keywords": escape(("; " if any("," in word for word in paper.keywords) else ", ").join(paper.keywords)),
        "ids": ", ".join(alias for alias in paper.aliases if _KEY.fullmatch(alias) and "/" not in alias),
        "mark": paper.mark or "",
    }
    for name, value in paper.extra.items():
        is_users_note = name == "note" and is_copy_of_note(paper)  # styles print this field
        if not (fields.get(name) or is_users_note) and isinstance(value, str) and _can_be_field(name, value):
            fields[name] = re.sub(r"[{}]|\\+$", "", value) if name in VERBATIM else escape(value)
    return _filled(fields)


def _can_be_field(name: str, value: str) -> bool:
    """Whether a column of `extra` can be written under its own name."""
    if name in _NAME_LISTS and any(each.count(",") > 2 or each.endswith(",") for each in value.split(" and ")):
        return False  # bibtex and biber both fail on such a name
    return bool(re.fullmatch(r"[a-z][a-z0-9_-]*", name)) and name not in _RESERVED and value.isprintable()


def _filled(fields: dict[str, str]) -> dict[str, str]:
    return {name: value for name, value in fields.items() if value.strip()}


def _delimited(name: str, value: str) -> str:
    """A month without braces is a macro, which each style spells in its own way."""
    return value if name == "month" and value in _MONTHS else f"{{{value}}}"


def _author(name: Name) -> str:
    if not name.given:
        return f"{{{escape(name.family)}}}" if re.search("[ ,;]", name.family) else escape(name.family)
    parts = filter(None, (name.family, name.suffix, name.given))
    return ", ".join(f"{{{escape(part)}}}" if "and" in part.lower().split() else escape(part) for part in parts)


def _address(text: str) -> str:
    return re.sub(r"[{}\\]", lambda sign: quote(sign[0]), text)
