"""Writing RIS, with the tags that Zotero and EndNote read."""

import re
from collections.abc import Iterable
from typing import TextIO

from explorer.formats.records.citation import Entry, citation_details, found_by, is_copy_of_note, kind_of
from explorer.formats.records.names import names_of
from explorer.formats.records.remainder import remainder
from explorer.formats.tagged.lines import Tags
from explorer.formats.tagged.ris import EXTRAS, REMAINDER, TYPES, to_row
from explorer.paper import Paper

_TAGS = {name: tag for tag, name in EXTRAS.items()} | {"edition": "ET", "isbn": "SN"}
_KINDS = TYPES | {"inbook": "CHAP", "conference": "CPAPER", "thesis": "THES", "mastersthesis": "THES", "report": "RPRT"}


def write(entries: Iterable[Entry], out: TextIO, *, complete: bool) -> None:
    """With `complete`, the user's note is written too, and whatever RIS has no tag for."""
    for paper, details in entries:
        tags = _on_one_line(_to_tags(paper, paper.note if complete else ""))
        if complete and (rest := remainder(paper, to_row(dict(tags)))):
            tags["C8"] = [*tags.get("C8", []), REMAINDER + rest]
        tags["N1"] = [*tags.get("N1", []), *found_by(details)]
        out.writelines(f"{tag}  - {value}\n" for tag, values in tags.items() for value in values)
        out.write("ER  - \n\n")


def _on_one_line(tags: Tags) -> Tags:
    return {tag: kept for tag, values in tags.items() if (kept := [" ".join(each.split()) for each in values if each])}


def _to_tags(paper: Paper, note: str) -> Tags:
    kind = _KINDS.get(kind_of(paper), "GEN")
    tags = {
        "TY": [kind],
        "ID": [paper.id],
        "TI": [paper.title],
        "AU": [", ".join(filter(None, name)) for name in names_of(paper)],
        "PY": [str(paper.year or "")],
        "T2": [paper.venue],
        "AB": [paper.abstract],
        "DO": [paper.doi],
        "UR": [paper.url],
        "KW": list(paper.keywords),
    }
    optional = {
        "DA": paper.date.replace("-", "/") if "-" in paper.date else "",
        "C3": paper.venue if kind == "CPAPER" else "",  # Zotero's Proceedings Title
        "M2": paper.pmid and f"PMID: {paper.pmid}",  # Zotero's Extra, where it looks for a PMID
        "RN": note,
    }
    tags |= {tag: [value] for tag, value in optional.items() if value}
    details = citation_details(paper)
    extra = {name: value for name, value in paper.extra.items() if not (name == "note" and is_copy_of_note(paper))}
    for name, value in {**extra, **details}.items():
        tag, values = _TAGS.get(name, name), value if isinstance(value, list) else [value]
        is_free = not tags.get(tag) or (tag == "TY" and len(values) == 1 and bool(values[0]))
        if is_free and re.fullmatch(r"(?!ER)[A-Z][A-Z0-9]", tag) and all(isinstance(item, str) for item in values):
            tags[tag] = [item for item in values if item.isprintable() and item.strip()] or tags.get(tag, [])
    if pages := re.fullmatch(r"(\w+)(?:--?|[‐–])(\w+)", "".join(tags.get("SP", []))):
        tags["SP"], tags["EP"] = [pages[1]], [pages[2]]
    return tags
