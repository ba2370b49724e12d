"""A Word file, as it reads with its tracked changes accepted.

The XML is read directly: python-docx shows neither fields, footnotes nor tracked insertions.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from xml.etree.ElementTree import Element

from explorer.drafts.draft import ABSTRACT, REFERENCES, Draft, links_in, outline
from explorer.drafts.limits import within_limit
from explorer.drafts.project import SUPPORTED
from explorer.drafts.prose import is_heading
from explorer.drafts.word_fields import Fields
from explorer.errors import UnreadableFile
from explorer.formats.xml.reading import parse_xml

_MOST_TAGS = 3_000_000  # in one part: a long thesis has some hundred thousand
_UNSEEN = {"del", "moveFrom", "Fallback", "oMath", "oMathPara", "pPr", "rPr", "sdtPr"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_NOT_PROSE = re.compile(r"toc |table of|(?:author|date|affiliation|source code|keywords?)s?$")
_SHORT_CELL = 200  # characters: a cell with more holds prose, as in the boxes of a grant form
_RUN_IN_ABSTRACT = re.compile(r"(?i)abstract ?[.:—–] ?(?=\S)")
# "[3] A. Ruiz", "3. Ruiz A," or "Ruiz, A.", and then a year.
_ENTRY = re.compile(
    r"(?:\[\d+\] ?\w|(?:\d+\. )?(?:[a-z]{2,3} )*(?:[^\W\da-z][\w'’-]+,? ){1,2}[A-Z]{1,3}[.,])"
    r".{0,600}?(?:[.,] |\()(?:19|20)\d\d"
)


@dataclass
class _Paragraph:
    style: str = ""
    """The style's name in lower case, or "heading" for any that has a level in the outline."""
    in_table: bool = False
    is_bold: bool = True
    is_listed: bool = False
    """Whether it is part of a reference list that a citation manager wrote."""
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return re.sub(r" (?=[.,;](?: |$))", "", " ".join("".join(self.pieces).split()))  # where a citation stood


def read_word(files: Mapping[str, bytes], name: str) -> Draft:
    main = next((part for part in files if re.fullmatch(r"word/document\d*\.xml", part)), None)
    if main is None:
        raise UnreadableFile(f"{name} is an Office file, but not a Word document. {SUPPORTED}")

    def parts(pattern: str) -> Iterator[Element]:
        return (_parsed(files[part], name) for part in files if re.fullmatch(pattern, part))

    reader = _Reader({key: style for root in parts(r"word/styles\d*\.xml") for key, style in _styles(root).items()})
    body = reader.paragraphs(_parsed(files[main], name))
    notes = [each.text for root in parts(r"word/(?:foot|end)notes\.xml") for each in reader.paragraphs(root)]
    everything = within_limit("\n".join([*(each.text for each in body), *notes]))
    targets = [each.get("Target", "") for root in parts(r"word/_rels/[^/]+\.rels") for each in root]

    title = _take_title(body)
    paragraphs, references = _sections(body)
    return replace(
        outline(title, paragraphs),
        references="\n".join([*references, *notes]).strip(),  # in the humanities, the notes are the references
        links=links_in(" ".join([everything, *targets, *reader.fields.links])),
        entries=reader.fields.entries(name),
    )


def _take_title(body: list[_Paragraph]) -> str:
    """The paragraph in the Title style or, without one, a short opening line that is no sentence and no section."""
    for position, paragraph in enumerate(body[:20]):
        if paragraph.style in ("title", "paper title"):
            return body.pop(position).text
    opening = body[0].text if len(body) > 1 else ""
    is_title = 2 < len(opening.split()) < 30 and not opening.endswith(".") and not is_heading(opening)
    return body.pop(0).text if is_title else ""


def _sections(body: list[_Paragraph]) -> tuple[list[tuple[str, str]], list[str]]:
    """The prose with its headings, and the lines of the reference list."""
    section, prose, references = "", [], []
    # One paragraph can look like an entry by chance. A list has several, or ends the document.
    looks = [False, *(bool(_ENTRY.match(each.text)) for each in body), True]
    for position, paragraph in enumerate(body, 1):
        is_entry = looks[position] and (looks[position - 1] or looks[position + 1])
        text, in_references = paragraph.text, bool(REFERENCES.fullmatch(section))
        if paragraph.is_listed or "bibliography" in paragraph.style or is_entry:
            references.append(text)
        elif paragraph.style == "heading" or (
            not paragraph.in_table and _looks_like_a_heading(paragraph, in_references)
        ):
            section = text.rstrip(":")
        elif in_references:
            references.append(text)
        elif run_in := _RUN_IN_ABSTRACT.match(text):
            prose.append(("Abstract", text[run_in.end() :]))
        elif paragraph.style == "abstract":
            prose.append(("Abstract", text))
        elif not (_NOT_PROSE.match(paragraph.style) or (paragraph.in_table and len(text) < _SHORT_CELL)):
            prose.append((section, text))
    return prose, references


def _looks_like_a_heading(paragraph: _Paragraph, in_references: bool) -> bool:
    """Many people type their headings in bold, and use no style."""
    text = paragraph.text
    if REFERENCES.fullmatch(text) or ABSTRACT.fullmatch(text):
        return True
    if _NOT_PROSE.match(paragraph.style) or text.endswith("."):
        return False
    return (paragraph.is_bold and len(text) < 100) or (not in_references and is_heading(text))


class _Reader:
    def __init__(self, styles: Mapping[str, str]) -> None:
        self._styles = styles
        self._found: list[_Paragraph] = []
        self.fields = Fields()

    def paragraphs(self, root: Element) -> list[_Paragraph]:
        self._found = []
        self.fields.close_all()
        self._read(root, _Paragraph())
        return [each for each in self._found if each.text]

    def _read(self, parent: Element, paragraph: _Paragraph) -> None:
        for element in parent:
            match tag := _name(element):
                case "p":
                    self._found.append(_Paragraph(self._style_of(element), paragraph.in_table))
                    self._read(element, self._found[-1])
                case "tbl":
                    self._read(element, _Paragraph(in_table=True))
                case "t" if self.fields.shows_text:
                    paragraph.pieces.append(element.text or "")
                    paragraph.is_listed |= self.fields.in_reference_list
                    paragraph.is_bold &= _is_set(parent, "b") or not (element.text or "").strip()
                case "fldChar":
                    self.fields.mark(_value(element, "fldCharType"), "".join(element.itertext()))
                case "instrText":
                    self.fields.instruct(element.text or "")
                case "fldSimple" | "sdt":
                    self.fields.mark("begin")
                    self.fields.instruct(_value(element, "instr") or _value(element.find("{*}sdtPr/{*}tag")))
                    self.fields.mark("separate")
                    self._read(element, paragraph)
                    self.fields.mark("end")
                case _ if tag in _CHARACTERS:
                    paragraph.pieces.append(_CHARACTERS[tag])
                case _ if tag not in _UNSEEN and not (tag == "r" and _is_set(element, "vanish")):
                    self._read(element, paragraph)

    def _style_of(self, paragraph: Element) -> str:
        key = _value(paragraph.find("{*}pPr/{*}pStyle"))
        style = self._styles.get(key) or _style_name(key)
        return "heading" if _has_level(paragraph) and style != "title" else style


def _styles(root: Element) -> dict[str, str]:
    """By id. A style's id is in the user's language, and its name in English."""
    elements = {_value(style, "styleId"): style for style in root.findall("{*}style")}
    names = {key: _style_name(_value(style.find("{*}name")) or key) for key, style in elements.items()}
    for key, style in elements.items():
        is_section = _has_level(style) or names.get(_value(style.find("{*}basedOn"))) == "heading"
        if is_section and names[key] != "title" and not _NOT_PROSE.match(names[key]):
            names[key] = "heading"
    return names


def _style_name(name: str) -> str:
    return "heading" if re.fullmatch(r"(?i)heading ?\d", name) else name.lower()


def _has_level(element: Element) -> bool:
    return _value(element.find("{*}pPr/{*}outlineLvl")) not in ("", "9")  # 9 stands for body text


def _is_set(run: Element, switch: str) -> bool:
    element = run.find(f"{{*}}rPr/{{*}}{switch}")
    return element is not None and _value(element) not in ("0", "false", "off")


def _name(element: Element) -> str:
    """Without the namespace, of which Word has two."""
    return element.tag.rpartition("}")[2]


def _value(element: Element | None, attribute: str = "val") -> str:
    attributes = {} if element is None else element.attrib
    return next((value for name, value in attributes.items() if name.rpartition("}")[2] == attribute), "")


def _parsed(data: bytes, name: str) -> Element:
    if data.count(b"<") > _MOST_TAGS:
        raise UnreadableFile(f"{name} is too long to read. Give one chapter at a time.")
    try:
        return parse_xml(data)
    except UnreadableFile as error:
        raise UnreadableFile(f"Cannot read {name}: {error}") from None
