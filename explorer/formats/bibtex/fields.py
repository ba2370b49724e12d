"""What the fields of a BibTeX entry mean."""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from explorer.formats.records.citation import usual_kind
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

_TIE = re.compile(r"(?<=[\w.}])~(?=[\w\\{(])")
_NAME_PART = re.compile(r"(?:^|,)\s*+\"?([\w-]++)\s*+=((?:[^,{}]|\{[^{}]*+\}|[{}])*+)")
_SAME_NAME = "abstract year doi pmid arxiv arxivid openreview keywords keyword mark"


def to_row(kind: str, key: str, fields: Mapping[str, str], authors: Sequence[str]) -> Row:
    """The row for an entry, given its fields without their delimiters and its authors one by one."""
    rest = {name: value for name, value in fields.items() if value.strip() and name != "author"}

    def take(*names: str) -> str:
        return next((rest.pop(name) for name in names if name in rest), "")

    names = [_TIE.sub(" ", name) for name in authors]
    is_one_list = len(names) == 1 and not names[0].startswith("{") and re.search(";|, .* .*,", names[0])
    row: Row = {
        **EXACT,
        **_copied(rest),
        "id": key,
        "title": _TIE.sub(" ", ": ".join(filter(None, (take("title"), take("subtitle"))))),
        "abstract": "",
        "authors": names[0] if is_one_list else list(map(_name, names)),
        "venue": _TIE.sub(" ", take("journal", "journaltitle", "booktitle", "eventtitle")),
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
    if kind.lower() != usual_kind(clean(row["venue"])):
        row["entrytype"] = kind.lower()
    if (eprint := parse_identifier(rest.get("eprint", ""))) and eprint.kind == "arxiv":
        row["arxiv_id"] = take("eprint")
        take("archiveprefix", "eprinttype")
    remainder = unquote(take(REMAINDER))
    extras = {f"extra.{name}": value if name in VERBATIM else _lines(value, name) for name, value in rest.items()}
    return with_remainder(row | extras, remainder)


def _copied(fields: Mapping[str, str]) -> Row:
    """What is worked out from fields that also stay in `extra`."""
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


def _name(text: str) -> str | Row:
    """BibLaTeX also writes a name as `family=Roosmalen, given=Femke, prefix=van`."""
    parts = {key.lower(): value.strip('" ') for key, value in _NAME_PART.findall(text)} if "=" in text else {}
    if not parts.keys() & {"family", "given"}:
        return text
    return parts | {"non-dropping-particle": parts.get("prefix")}


def _lines(value: str, name: str) -> str:
    """Zotero keeps identifiers in the note, one a line."""
    return "\n".join(filter(None, map(clean, value.splitlines()))) if name == "note" else clean(value)
