"""The records of cited works that citation managers keep in a Word file."""

import base64
import json
import re
import zlib
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from xml.etree.ElementTree import Element

from explorer.drafts.bibliography import csl_entries, embedded_entries
from explorer.notices import notice
from explorer.paper import Paper

_ENDNOTE_RECORD = re.compile(r"<record>(?:(?!<record>).)*?</record>", re.DOTALL)
_BASE64 = re.compile(r"(?<![A-Za-z0-9+/])(?:e[yJNw]|W3)[A-Za-z0-9+/\s]{20,}+")  # how JSON starts, plain or compressed
_LARGEST_UNPACKED = 1_000_000  # bytes, for one citation
_LARGEST_TOTAL = 100_000_000
# By CSL's name for a field, what it is called by Zotero, Mendeley, Paperpile, Citavi or Word, in lower case.
_FIELDS = {
    "title": ("title",),
    "abstract": ("abstract",),
    "author": ("author", "authors"),
    "container-title": ("container-title", "journal", "journalname"),
    "volume": ("volume",),
    "issue": ("issue",),
    "page": ("page", "pages"),
    "number": ("number",),
    "DOI": ("doi",),
    "PMID": ("pmid", "pubmedid"),
    "URL": ("url", "onlineaddress"),
}


class Records:
    """Collects each cited work once. `sources` are those of Word's own citation manager."""

    def __init__(self, sources: list[Element]) -> None:
        self._sources = {each.findtext("{*}Tag", "").lower(): each for each in sources}
        self._works: dict[str, dict[str, Any]] = {}
        self._endnote: dict[str, None] = {}
        self._room = _LARGEST_TOTAL
        self._damaged = 0

    def add(self, instruction: str, data: str = "") -> bool:
        """Take the works in a citation's field, and tell whether it has a record, sound or not.

        EndNote puts a long citation in `data`.
        """
        if "EN.CITE" in instruction[:30]:
            records = _ENDNOTE_RECORD.findall(instruction + _from_base64(data).decode(errors="replace"))
            self._endnote |= dict.fromkeys(records)
            return bool(records)
        if instruction.startswith("CITATION "):
            tags = re.findall(r"(?:^CITATION|\\m) ++\"?([^\s\"]+)", instruction)
            works = [_source(self._sources[tag.lower()]) for tag in dict.fromkeys(tags) if tag.lower() in self._sources]
        else:
            try:
                works = list(_works_in(self._json_in(instruction)))
            except (ValueError, RecursionError, zlib.error):
                self._damaged += 1
                return True
        for work in works:
            self._works[repr([work.get(name) for name in ("title", "DOI", "volume")])] = work
        return bool(works)

    def entries(self, name: str) -> tuple[Paper, ...]:
        if self._damaged:
            text = f"{self._damaged} of the citation fields in {name} are damaged, so their works may be suggested."
            notice("citation_fields_damaged", text, count=self._damaged)
        papers = csl_entries(self._works.values(), f"the citations in {name}")
        if self._endnote:
            records = f"<xml><records>{''.join(self._endnote)}</records></xml>"
            papers += embedded_entries(records.encode(), f"the citations in {name}")
        return tuple(replace(paper, id="") for paper in papers)  # a library's row number names nothing elsewhere

    def _json_in(self, instruction: str) -> object:
        """Managers write it as it is, in base64, or compressed as well. None if there is none."""
        if plain := re.search(r"\[?\{\s*+\"", instruction):
            # Zotero may write a random word after it.
            return json.JSONDecoder(strict=False).raw_decode(instruction, plain.start())[0]
        if (encoded := _BASE64.search(instruction)) and self._room > 0:
            data = _from_base64(encoded[0])
            data = zlib.decompressobj().decompress(data, _LARGEST_UNPACKED) if data[:1] == b"x" else data
            self._room -= len(data)
            return json.loads(data.decode(errors="replace"), strict=False)
        return None


def _from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")  # some leave the padding out
    except ValueError:
        return b""


def _works_in(value: object) -> Iterator[dict[str, Any]]:
    """A work is an outermost object with a title or a DOI: inside it, the title may be that of its book."""
    waiting = [value]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict) and {"title", "DOI"} & (work := _as_csl(value)).keys():
            yield work
        elif isinstance(value, dict | list):
            waiting += reversed(value.values() if isinstance(value, dict) else value)


def _as_csl(record: dict[str, Any]) -> dict[str, Any]:
    fields = {name.lower(): value for name, value in record.items() if value}
    work = {name: fields[each] for name, spellings in _FIELDS.items() for each in spellings if each in fields}
    work = {name: value for name, value in work.items() if name == "author" or isinstance(value, str | int)}
    if "title" in work and isinstance(subtitle := fields.get("subtitle"), str):
        work["title"] = f"{work['title']}: {subtitle}"
    return work


def _source(source: Element) -> dict[str, Any]:
    def texts(element: Element) -> dict[str, Any]:
        return {child.tag.rpartition("}")[2]: child.text for child in element}

    return _as_csl(texts(source) | {"Author": list(map(texts, source.iterfind("{*}Author/{*}Author//{*}Person")))})
