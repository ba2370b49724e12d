"""Word's fields, in which Zotero, Mendeley and EndNote keep the full record of each work that is cited."""

import base64
import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from explorer.drafts.bibliography import csl_entries, embedded_entries
from explorer.notices import notice
from explorer.paper import Paper

_CITATION = re.compile(r"\s*(?:ADDIN (?:ZOTERO_ITEM|CSL_CITATION|EN\.CITE)|CITATION |MENDELEY_CITATION_)")
_REFERENCE_LIST = re.compile(
    r"\s*(?:ADDIN (?:ZOTERO_BIBL|EN\.REFLIST|Mendeley Bibliography)|(?:MENDELEY_)?BIBLIOGRAPHY)"
)
_CONTENTS = re.compile(r"\s*(?:TOC|INDEX)\b")
_ENDNOTE_RECORD = re.compile(r"<record>(?:(?!<record>).)*?</record>", re.DOTALL)
_DEEPEST = 50


@dataclass
class _Field:
    """A field has a hidden instruction, and after it the text that Word shows for it."""

    pieces: list[str] = field(default_factory=list)
    data: str = ""
    instruction: str | None = None
    """None until it is complete."""


class Fields:
    """Follows the fields that are open at a place in the document, and collects the works that they cite."""

    def __init__(self) -> None:
        self.links: list[str] = []
        self._open: list[_Field] = []
        self._csl: dict[str, dict[str, Any]] = {}
        self._endnote: dict[str, None] = {}
        self._damaged = 0

    @property
    def shows_text(self) -> bool:
        """Not so in an instruction, a citation such as "(Ruiz, 2020)", or a table of contents."""
        instructions = (each.instruction for each in self._open)
        return not any(each is None or _CITATION.match(each) or _CONTENTS.match(each) for each in instructions)

    @property
    def in_reference_list(self) -> bool:
        return any(_REFERENCE_LIST.match(each.instruction or "") for each in self._open)

    def mark(self, kind: str, data: str = "") -> None:
        """`kind` is "begin", "separate" or "end". EndNote puts a long citation in `data`, as base64."""
        if kind == "begin":
            self._open = [*self._open[-_DEEPEST:], _Field(data=data)]
        elif self._open:
            innermost = self._open.pop() if kind == "end" else self._open[-1]
            if innermost.instruction is None:
                innermost.instruction = "".join(innermost.pieces)
                self._collect(innermost.instruction, innermost.data)

    def instruct(self, text: str) -> None:
        if self._open:
            self._open[-1].pieces.append(text)

    def close_all(self) -> None:
        while self._open:
            self.mark("end")

    def entries(self, name: str) -> tuple[Paper, ...]:
        self.close_all()
        if self._damaged:
            text = f"{self._damaged} of the citation fields in {name} are damaged, so their works may be suggested."
            notice("citation_fields_damaged", text, count=self._damaged)
        papers = csl_entries(self._csl.values(), f"the citations in {name}")
        if self._endnote:
            records = f"<xml><records>{''.join(self._endnote)}</records></xml>"
            papers += embedded_entries(records.encode(), f"the citations in {name}")
        return tuple(replace(paper, id="") for paper in papers)  # a library's row number names nothing elsewhere

    def _collect(self, instruction: str, data: str) -> None:
        try:
            if "EN.CITE" in instruction[:30]:
                records = instruction + base64.b64decode(data).decode(errors="replace")
                self._endnote |= dict.fromkeys(_ENDNOTE_RECORD.findall(records))
            elif instruction.startswith("MENDELEY_CITATION_v3_"):
                self._collect_csl(base64.b64decode(instruction.partition("_v3_")[2]).decode(errors="replace"))
            elif _CITATION.match(instruction) and "{" in instruction:
                self._collect_csl(instruction[instruction.index("{") :])
            elif "HYPERLINK" in instruction[:30]:
                self.links.append(instruction)
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            self._damaged += 1

    def _collect_csl(self, text: str) -> None:
        citation, _ = json.JSONDecoder(strict=False).raw_decode(text)  # Zotero may write a random word after it
        for item in citation["citationItems"]:
            if work := item.get("itemData"):
                self._csl[repr((work.get("title"), work.get("DOI"), work.get("issued")))] = work
