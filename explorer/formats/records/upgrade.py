"""Records that an index stored in format 1 or 2, as today's readers would give them.

Those formats kept a citation's details in `extra`, under the names of whichever file they came from, and kept copies
there of values that a field or another name held too.
"""

import re
from dataclasses import replace
from typing import Any

from explorer.formats.bibtex.fields import take_bibtex_citation
from explorer.formats.json.csl import take_csl_citation
from explorer.formats.records.citation import TYPES, type_named, usual_type
from explorer.formats.records.citation_columns import take_citation
from explorer.formats.records.leftovers import leftovers
from explorer.formats.records.values import as_text
from explorer.formats.source import Row
from explorer.formats.tagged import endnote, medline, ris, wos
from explorer.formats.tagged.lines import Tags
from explorer.paper import Paper

_TAG = re.compile(r"%.|[A-Z][A-Z0-9]{1,3}")
_REFWORKS_COPIES = {"Title Primary": "title", "Authors, Primary": "authors", "Periodical Full": "venue"}
_BIBTEX_SIGNS = {"entrytype", "pages", "volume", "publisher", "isbn", "howpublished", "urldate", "series", "note"}


def upgraded(record: Paper) -> Paper:
    """The record with its citation's details in `citation`, and with nothing in `extra` that a field holds too."""
    if not record.extra or record.citation:
        return record
    extra = leftovers(record.extra, vars(record))
    for name, field in _REFWORKS_COPIES.items():
        if getattr(record, field):
            extra.pop(name, None)
    if extra.get("Periodical Abbrev") == record.venue:
        del extra["Periodical Abbrev"]
    citation = take_citation(_take_as_its_reader_would(record, extra), extra, record.venue)
    return replace(record, extra=extra, citation=citation)


def _take_as_its_reader_would(record: Paper, extra: dict[str, Any]) -> Row:
    """The file's format was not stored, but the names that it left show it."""
    kind = as_text(extra.get("type"))
    if kind in (*TYPES, "article") and not extra.keys() & {"pages", "entrytype"}:
        return take_csl_citation(extra)
    tags = {name: value if isinstance(value, list) else [value] for name, value in extra.items() if _is_tag(name)}
    if tags and all(_TAG.fullmatch(tag) and all(isinstance(each, str) for each in tags[tag]) for tag in tags):
        return _take_tagged(record, tags, extra)
    has_bibtex_names = extra.keys() & _BIBTEX_SIGNS and all(name.islower() for name in extra)
    has_bibtex_type = "entrytype" in extra or "source" in extra or not (type_named(kind) or kind.islower())
    if has_bibtex_names and has_bibtex_type and all(isinstance(value, str) for value in extra.values()):
        return take_bibtex_citation(extra.pop("entrytype", TYPES[usual_type(record.venue)].bibtex), extra, record.venue)
    return {}


def _is_tag(name: str) -> bool:
    return name.startswith("%") or not name.islower()


def _take_tagged(record: Paper, tags: Tags, extra: dict[str, Any]) -> Row:
    for tag in tags:
        del extra[tag]
    if any(tag.startswith("%") for tag in tags):
        row = endnote.details(tags | {"%0": [as_text(extra.pop("type", ""))]})
    elif tags.keys() & {"OWN", "STAT", "JID", "PST", "AID", "EDAT"} or len(as_text(tags.get("PT"))) > 1:
        row = medline.details(tags)
    elif tags.keys() & {"PT", "J9", "Z9"}:
        row = wos.details(tags)
    else:
        if as_text(extra.get("isbn")).partition(";")[0] in as_text(extra.get("issn")):
            extra.pop("isbn", None)
        row = ris.details({"TY": [TYPES[usual_type(record.venue)].ris]} | tags, record.venue)
    citation: Row = row.pop("citation", {})
    for name, value in ((name.removeprefix("extra."), value) for name, value in row.items() if value):
        extra[name if extra.get(name, value) == value else f"{name} 2"] = value
    return citation
