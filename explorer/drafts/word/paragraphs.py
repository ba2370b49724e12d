"""The paragraphs in a part of a Word file, as they read with tracked changes accepted.

The XML is read directly: python-docx shows neither fields, footnotes nor tracked insertions.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.etree.ElementTree import Element

from explorer.drafts.word.fields import Field, Fields

_UNSEEN = {"Fallback", "oMath", "oMathPara", "pPr", "rPr", "sdtPr"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


class Style(NamedTuple):
    name: str = ""
    """In lower case. A style's id is in the user's language, and its name in English."""
    level: int = 0
    """In the outline, from 1. Zero for body text."""
    is_bold: bool = False


@dataclass
class Paragraph:
    style: Style = field(default_factory=Style)
    in_table: bool = False
    is_bold: bool = True
    in_contents: bool = False
    in_references: bool = False
    """Whether it is part of a reference list that a citation manager wrote."""
    pieces: list[str] = field(default_factory=list)
    text: str = ""


class Reader:
    """`bookmarks` has the instruction of each bookmark that stands for a field, by its name."""

    def __init__(self, styles: Mapping[str, Style], bookmarks: Mapping[str, str], fields: Fields) -> None:
        self._styles, self._bookmarks, self._fields = styles, dict(bookmarks), fields
        self._open_bookmarks: dict[str, Field] = {}
        self._found: list[Paragraph] = []

    def paragraphs(self, root: Element) -> list[Paragraph]:
        self._found = []
        self._read(root, Paragraph())
        self._fields.close_all()
        for each in self._found:
            words = self._fields.without_transferred("".join(each.pieces)).split()
            each.text = re.sub(r" (?=[.,;](?: |$))", "", " ".join(words))  # where a citation stood
        return [each for each in self._found if each.text]

    def _read(self, parent: Element, paragraph: Paragraph, *, is_bold: bool = False) -> None:
        fields = self._fields
        for element in parent:
            match tag := element.tag.rpartition("}")[2]:  # Word has two namespaces
                case "p":
                    self._found.append(Paragraph(self._style_of(element), paragraph.in_table))
                    self._read(element, self._found[-1])
                    fields.end_paragraph()
                case "tbl":
                    self._read(element, Paragraph(in_table=True))
                case "r" if not _switch(element, "vanish"):
                    self._read(element, paragraph, is_bold=self._is_bold(element, paragraph))
                case "t":
                    self._add_text(element.text or "", paragraph, is_bold=is_bold)
                case "del" | "moveFrom":
                    fields.note(is_deletion=True)
                case "fldChar":
                    fields.mark(value_of(element, "fldCharType"), "".join(element.itertext()))
                case "instrText":
                    fields.instruct(element.text or "")
                case "fldSimple" | "sdt":
                    opened = fields.open(value_of(element, "instr") or value_of(element.find("{*}sdtPr/{*}tag")))
                    self._read(element, paragraph)
                    fields.close(opened)
                case "bookmarkStart":
                    self._open_bookmark(value_of(element, "name"), value_of(element, "id"))
                case "bookmarkEnd" if value_of(element, "id") in self._open_bookmarks:
                    fields.close(self._open_bookmarks.pop(value_of(element, "id")))
                case _ if tag in _CHARACTERS:
                    paragraph.pieces.append(_CHARACTERS[tag])
                case _ if tag not in _UNSEEN and tag != "r":
                    self._read(element, paragraph)

    def _add_text(self, text: str, paragraph: Paragraph, *, is_bold: bool) -> None:
        fields = self._fields
        if text.strip():
            fields.note(is_deletion=False)
        if not fields.is_in("", "citation"):  # an instruction, or what a citation shows: "(Ruiz, 2020)"
            paragraph.pieces.append(text)
            paragraph.in_references |= fields.is_in("references")
            paragraph.in_contents |= fields.is_in("contents")
            paragraph.is_bold &= is_bold or not text.strip()

    def _open_bookmark(self, name: str, key: str) -> None:
        if name in self._bookmarks or name.startswith("ZOTERO_"):
            self._open_bookmarks[key] = self._fields.open(self._bookmarks.pop(name, "ZOTERO_"))

    def _style_of(self, paragraph: Element) -> Style:
        key = value_of(paragraph.find("{*}pPr/{*}pStyle"))
        style = self._styles.get(key) or _named(key)
        level = _level(paragraph)
        return style if level is None else style._replace(level=level)

    def _is_bold(self, run: Element, paragraph: Paragraph) -> bool:
        if (is_bold := _switch(run, "b")) is not None:
            return is_bold
        return paragraph.style.is_bold or self._styles.get(value_of(run.find("{*}rPr/{*}rStyle")), Style()).is_bold


def styles_in(root: Element) -> dict[str, Style]:
    """By id. A style takes its level from the one that it is based on."""
    elements = {value_of(style, "styleId"): style for style in root.findall("{*}style")}
    styles = {}
    for key, element in elements.items():
        named, level = _named(value_of(element.find("{*}name")) or key), _level(element)
        styles[key] = Style(named.name, named.level if level is None else level, bool(_switch(element, "b")))
    for key, element in elements.items():
        if _level(element) is None and not styles[key].level:
            styles[key] = styles[key]._replace(level=styles.get(value_of(element.find("{*}basedOn")), Style()).level)
    return styles


def value_of(element: Element | None, attribute: str = "val") -> str:
    attributes = {} if element is None else element.attrib
    return next((value for name, value in attributes.items() if name.rpartition("}")[2] == attribute), "")


def _named(name: str) -> Style:
    heading = re.fullmatch(r"(?i)heading ?([1-9])", name)
    return Style(name.lower(), int(heading[1]) if heading else 0)


def _level(element: Element) -> int | None:
    """None if the element does not say. Word counts from 0, and 9 stands for body text."""
    level = value_of(element.find("{*}pPr/{*}outlineLvl"))
    return (int(level) + 1) % 10 if re.fullmatch("[0-9]", level) else None


def _switch(element: Element, name: str) -> bool | None:
    """None if the element does not say."""
    switch = element.find(f"{{*}}rPr/{{*}}{name}")
    return None if switch is None else value_of(switch) not in ("0", "false", "off")
