"""Word's fields, content controls and bookmarks, in which citation managers put their citations and reference lists."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field

from explorer.drafts.word.records import Records

_DEEPEST = 50
# The first that is found in an instruction's opening words decides.
_KINDS = {
    "other": re.compile(r"ADDIN EN\.(?:CITE\.DATA|MGR)|ZOTERO_PREF"),
    "contents": re.compile(r"^(?:TOC|INDEX)\b"),
    "link": re.compile(r"^HYPERLINK\b"),
    "references": re.compile(r"(?i)^(?:ADDIN .*(?:bib|reflist)|[\w.]*(?:bibl|reflist))"),
    "citation": re.compile(
        r"^ADDIN |^CITATION |^ZOTERO_|^(?!REF|PAGEREF)[\w.]*(?i:_citation|citation_|smartcite|citavi|rw\.)"
    ),
}
_MANAGERS = {
    "Zotero": "zotero",
    "Mendeley": "mendeley|csl_citation",
    "EndNote": r"en\.cite",
    "Citavi": "citavi",
    "Paperpile": "paperpile",
    "RefWorks": r"\brw\.",
    "Word": "^citation ",
}
# What is left of a citation in a download from Google Docs.
_CITING_LINK = re.compile(r"zotero\.org/google-docs/|paperpile\.com/c/|(?:sciwheel|f1000)\.com/work/citation")
# Zotero's "Switch word processors" turns each field's instruction into visible text.
_TRANSFERRED = re.compile(r"(?:ADDIN )?(?:ZOTERO_)?(?:(?:ITEM )?CSL_CITATION|BIBL) (?=\{)")


@dataclass(eq=False)
class Field:
    """A field has a hidden instruction, and after it the text that Word shows for it."""

    pieces: list[str] = field(default_factory=list)
    data: str = ""
    kind: str = ""
    """Empty until the instruction is complete."""
    has_text: bool = False
    has_deletion: bool = False
    has_works: bool = False


class Fields:
    """Follows the fields that are open at a place in the document, and collects the works that they cite."""

    def __init__(self, records: Records) -> None:
        self.links: list[str] = []
        self.unread: Counter[str] = Counter()
        """Citations that have no record, by who wrote them."""
        self._records = records
        self._open: list[Field] = []
        self._by_marks: list[Field] = []

    def is_in(self, *kinds: str) -> bool:
        return any(each.kind in kinds for each in self._open)

    def note(self, *, is_deletion: bool) -> None:
        """Some text stands here, or stood here before a tracked change."""
        for each in self._open:
            each.has_deletion |= is_deletion
            each.has_text |= not is_deletion

    def open(self, instruction: str) -> Field:
        """Open a field that is one element, a content control or a bookmark."""
        opened = self._push(Field([instruction]))
        _complete(opened)
        return opened

    def mark(self, kind: str, data: str = "") -> None:
        """Most fields are a run of marks: "begin", the instruction, "separate", the text and "end"."""
        if kind == "begin":
            self._by_marks.append(self._push(Field(data=data)))
        elif self._by_marks and kind == "end":
            self.close(self._by_marks.pop())
        elif self._by_marks:
            _complete(self._by_marks[-1])

    def instruct(self, text: str) -> None:
        if self._by_marks:
            self._by_marks[-1].pieces.append(text)

    def end_paragraph(self) -> None:
        """A citation whose end was lost must not hide the rest of the draft."""
        for each in reversed(self._open[:]):
            if each.has_text and each.kind in ("", "citation"):
                self.close(each)

    def close_all(self) -> None:
        while self._open:
            self.close(self._open[-1])

    def close(self, closed: Field) -> None:
        if closed not in self._open:
            return
        self._open.remove(closed)
        _complete(closed)
        instruction = "".join(closed.pieces).strip()
        if closed.has_deletion and not closed.has_text:
            return
        if closed.kind == "link":
            self.add_link(instruction)
        elif (closed.kind == "citation" or closed.data) and self._records.add(instruction, closed.data):
            for outer in self._open:  # EndNote and Citavi wrap the field that has the records in another
                outer.has_works = True
        elif closed.kind == "citation" and not closed.has_works and not self.is_in("citation"):
            self._count_unread(instruction)

    def add_link(self, link: str) -> None:
        self.links.append(link)
        if _CITING_LINK.search(link):
            self.unread["links that Google Docs left"] += 1

    def without_transferred(self, text: str) -> str:
        """A paragraph's text without the instructions that stand in it, whose works are collected."""
        kept, *rest = _TRANSFERRED.split(text)
        pieces = [kept]
        for piece in rest:
            try:
                end = json.JSONDecoder(strict=False).raw_decode(piece)[1]
            except (ValueError, RecursionError):
                end = piece.rfind("}") + 1
            if "CSL_BIBLIOGRAPHY" not in piece and not self._records.add(piece[:end]):
                self._count_unread("zotero")
            pieces.append(piece[end:].replace("CSL_BIBLIOGRAPHY", ""))
        return "".join(pieces)

    def _push(self, opened: Field) -> Field:
        if len(self._open) >= _DEEPEST:
            self.close(self._open[0])
        self._open.append(opened)
        return opened

    def _count_unread(self, instruction: str) -> None:
        names = (name for name, sign in _MANAGERS.items() if re.search(sign, instruction[:60].lower()))
        self.unread[f"fields of {next(names, 'a citation manager')} without a record"] += 1


def _complete(opened: Field) -> None:
    if not opened.kind:
        opening = re.split(r"[{<\[]|_v3_", "".join(opened.pieces).strip()[:60])[0]
        opened.kind = next((kind for kind, sign in _KINDS.items() if sign.search(opening)), "other")
