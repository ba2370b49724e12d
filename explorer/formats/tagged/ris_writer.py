"""Writing RIS, with the tags that Zotero and EndNote read."""

import re
from collections.abc import Iterable
from typing import TextIO

from explorer.formats.controls import CONTROL
from explorer.formats.privacy import public_part
from explorer.formats.records.citation import TYPES, container_of, names_in, page_range, type_of
from explorer.formats.records.remainder import remainder
from explorer.formats.tagged.lines import Tags
from explorer.formats.tagged.ris import REMAINDER, TAG_NAMES, to_row
from explorer.paper import Paper

_TAGS = {name: tag for tag, name in TAG_NAMES.items()}


def write(entries: Iterable[tuple[str, Paper]], out: TextIO, *, private: bool) -> None:
    """A record for each key and paper. With `private` it has all that the paper holds, and else only its citation."""
    for key, paper in entries:
        tags = _on_one_line(_citation_tags(key, public_part(paper)))
        if private:
            tags |= {tag: values for tag, values in _on_one_line(_private_tags(paper)).items() if tag not in tags}
            if rest := remainder(paper, to_row(dict(tags))):
                tags["C8"] = [*tags.get("C8", []), REMAINDER + rest]
        out.writelines(f"{tag}  - {value}\n" for tag, values in tags.items() for value in values)
        out.write("ER  - \n\n")


def _on_one_line(tags: Tags) -> Tags:
    lines = {
        tag: [line for value in values if (line := " ".join(CONTROL.sub(" ", value).split()))]
        for tag, values in tags.items()
    }
    return {tag: values for tag, values in lines.items() if values}


def _citation_tags(key: str, paper: Paper) -> Tags:
    kind, citation = TYPES[type_of(paper)].ris, paper.citation
    first_page, last_page = page_range(paper)
    container, series = container_of(paper), citation.get("collection-title", "")
    is_numbered = kind in ("RPRT", "PAT", "STAND")
    single = {
        "TI": paper.title,
        "PY": str(paper.year or ""),
        "DA": paper.date.replace("-", "/") if "-" in paper.date else "",
        "T2": container or (series if kind == "BOOK" else ""),
        "T3": series if container or kind != "BOOK" else "",
        "C3": container if kind == "CPAPER" else "",  # Zotero's Proceedings Title
        "M3": citation.get("genre", "") if kind in ("THES", "RPRT") else "",
        "VL": citation.get("volume", ""),
        "IS": citation.get("issue", ""),
        "SP": first_page,
        "EP": last_page,
        "M1" if is_numbered else "C7": citation.get("number", ""),
        "ET": citation.get("edition", ""),
        "PB": citation.get("publisher") or citation.get("authority", ""),
        "CY": citation.get("publisher-place", ""),
        "SN": "; ".join(citation[name] for name in ("ISBN", "ISSN") if name in citation),
        "Y2": citation.get("accessed", "").replace("-", "/"),
        "DO": paper.doi,
        "UR": paper.url or (paper.link if not paper.doi else ""),
        "M2": paper.pmid and f"PMID: {paper.pmid}",  # Zotero's Extra, where it looks for a PMID
        "AB": paper.abstract,
    }
    people = {"AU": "author", "ED" if kind == "BOOK" else "A2": "editor", "A4": "translator"}
    tags = {"TY": [kind], "ID": [key], **{tag: _names(paper, role) for tag, role in people.items()}}
    return tags | {tag: [value] for tag, value in single.items()}


def _names(paper: Paper, role: str) -> list[str]:
    """A comma at its end keeps an organisation's name whole."""
    names, is_cut = names_in(paper, role)
    written = [", ".join(filter(None, name)) + "," * (not name.given and " " in name.family) for name in names]
    return written + ["et al."] * (is_cut and bool(names))


def _private_tags(paper: Paper) -> Tags:
    tags = {"KW": list(paper.keywords), "RN": [paper.note] if paper.note else []}
    for name, value in paper.extra.items():
        tag, values = _TAGS.get(name, name), value if isinstance(value, list) else [value]
        if name in ("annote", "annotation", "comment") and not tags["RN"]:
            tag = "RN"
        if re.fullmatch(r"(?!ER)[A-Z][A-Z0-9]", tag) and not tags.get(tag):
            tags[tag] = [item for item in values if isinstance(item, str)]
    return tags
