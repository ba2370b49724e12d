"""A Word file: its title, its headings and paragraphs, its notes and what it cites."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from xml.etree.ElementTree import Element

from explorer.drafts.citations import links_in
from explorer.drafts.draft import Draft
from explorer.drafts.limits import within_limit
from explorer.drafts.outline import Block, outline
from explorer.drafts.project import SUPPORTED, some_of
from explorer.drafts.text_kinds import ABSTRACT, REFERENCES, is_heading, looks_like, sentence_count
from explorer.drafts.word.fields import Fields
from explorer.drafts.word.paragraphs import Paragraph, Reader, styles_in
from explorer.drafts.word.records import Records
from explorer.errors import UnreadableFile
from explorer.formats.xml.xml_reader import parse_xml
from explorer.notices import notice

_MOST_TAGS = 3_000_000  # in one part: a long thesis has some hundred thousand
_NOT_PROSE = re.compile(r"toc |table of|(?:author|date|affiliation|address|source code|keywords?)s?$")
_TITLE_STYLE = re.compile(r"(?:(?:paper|article|manuscript|document|mdpi[_\d.]*) ?)?title")
_ABOVE_TITLE = re.compile(
    r"(?i)(?:(?:original|research|review|full|short|brief) )*(?:article|paper|research|report|communication|manuscript)"
    r"|title(?: page)?:?|(?:running (?:head|title)|short title|article type|word count|submitted to|for submission)\b.*"
)
_TRANSFER_NOTE = re.compile(r"ZOTERO_TRANSFER_DOCUMENT|DOCUMENT_PREFERENCES |The Zotero citations in this document")


def read_word(files: Mapping[str, bytes], name: str) -> Draft:
    main = next((part for part in files if re.fullmatch(r"word/document\d*\.xml", part)), None)
    if main is None:
        raise UnreadableFile(f"{name} is an Office file, but not a Word document. {SUPPORTED}")

    def parts(pattern: str) -> Iterator[Element]:
        return (_parsed(files[part], name) for part in files if re.fullmatch(pattern, part))

    records = Records(list(_word_sources(files, name)))
    fields = Fields(records)
    styles = {key: style for root in parts(r"word/styles\d*\.xml") for key, style in styles_in(root).items()}
    reader = Reader(styles, _bookmarked(each for root in parts(r"docProps/custom\.xml") for each in root), fields)
    body = [each for each in reader.paragraphs(_parsed(files[main], name)) if not _TRANSFER_NOTE.match(each.text)]
    notes = [each.text for root in parts(r"word/(?:foot|end)notes\.xml") for each in reader.paragraphs(root)]
    everything = within_limit("\n".join([*(each.text for each in body), *notes]))
    links = [each for root in parts(r"word/_rels/(?:document\d*|footnotes|endnotes)\.xml\.rels") for each in root]
    for link in links:
        fields.add_link(link.get("Target", ""))
    _report_other_documents(links, name)

    title = _take_title(body)
    # In the humanities, the notes are the references.
    return replace(
        outline(title, [*_blocks(body), *(Block(text, "note") for text in notes)]),
        links=links_in(" ".join([everything, *fields.links])),
        entries=records.entries(name),
        unread_citations=tuple(fields.unread.items()),
    )


def _word_sources(files: Mapping[str, bytes], name: str) -> Iterator[Element]:
    """Those of Word's own citation manager. Other add-ins keep their data beside them, which need not be sound."""
    for part in files:
        if re.fullmatch(r"customXml/item\d+\.xml", part):
            with suppress(UnreadableFile):
                yield from _parsed(files[part], name).findall("{*}Source")


def _bookmarked(properties: Iterable[Element]) -> dict[str, str]:
    """The instruction for each bookmark. Zotero and Mendeley cut it into properties called NAME_1, NAME_2 and so on."""
    pieces: dict[str, dict[int, str]] = defaultdict(dict)
    for each in properties:
        if numbered := re.fullmatch(r"(.+)_([0-9]{1,6})", each.get("name", "")):
            pieces[numbered[1]][int(numbered[2])] = "".join(value.text or "" for value in each)
    return {name: "".join(text for _, text in sorted(found.items())) for name, found in pieces.items()}


def _report_other_documents(links: list[Element], name: str) -> None:
    """A master document only points to its chapters, and Word converts an inserted file when it next saves."""
    if others := [
        each.get("Target", "") for each in links if each.get("Type", "").endswith(("subDocument", "aFChunk"))
    ]:
        text = f"Not read, because {name} only links to it: {some_of(others)}. Put its text in, or give it on its own."
        notice("draft_files_unreached", text, files=others[:100])


def _take_title(body: list[Paragraph]) -> str:
    """The paragraph in the Title style or, without one, a short opening line that is no sentence and no section."""
    for position, paragraph in enumerate(body[:20]):
        is_label = _ABOVE_TITLE.fullmatch(paragraph.text)
        if _TITLE_STYLE.fullmatch(paragraph.style.name) and len(paragraph.text) < 400 and not is_label:
            return _with_subtitle(body.pop(position).text, body, position)
    position = next((place for place, each in enumerate(body[:5]) if not _ABOVE_TITLE.fullmatch(each.text)), 0)
    opening = re.sub(r"(?i)^(?:full )?title ?: ?", "", body[position].text) if len(body) > position + 1 else ""
    is_sentence = opening.endswith((".", "。")) and not body[position].is_bold
    if not (10 < len(opening) < 250 and (opening.count(" ") > 1 or not opening.isascii())):
        return ""
    if is_sentence or is_heading(opening):
        return ""
    del body[: position + 1]
    return _with_subtitle(opening, body, 0)


def _with_subtitle(title: str, body: list[Paragraph], position: int) -> str:
    goes_on = title.endswith(":") and position < len(body) and len(body[position].text) < 200
    return f"{title} {body.pop(position).text}" if goes_on and not is_heading(body[position].text) else title


def _blocks(body: list[Paragraph]) -> Iterator[Block]:
    in_references = False
    for paragraph in body:
        text, style = paragraph.text, paragraph.style
        is_minor = paragraph.in_table or paragraph.in_contents or _NOT_PROSE.match(style.name)
        if looks_like(text, ABSTRACT) and not paragraph.in_contents:
            yield Block(text, "heading", style.level)
        elif (paragraph.in_references or "bibliography" in style.name) and not looks_like(text, REFERENCES):
            yield Block(text, "reference")
        elif not is_minor and (style.level or _looks_like_a_heading(paragraph, in_references)):
            in_references = looks_like(text, REFERENCES)
            yield Block(text.rstrip(":"), "heading", style.level)
        elif style.name == "abstract":
            yield from (Block("Abstract", "heading"), Block(text), Block("", "heading"))
        elif in_references or not is_minor or sentence_count(text):  # the box of a form holds prose
            yield Block(text)
        elif paragraph.in_table and paragraph.style.level:
            yield Block(text, "heading", style.level)


def _looks_like_a_heading(paragraph: Paragraph, in_references: bool) -> bool:
    """Many people type their headings in bold, and use no style."""
    text = paragraph.text
    if looks_like(text, REFERENCES):
        return True
    if text.endswith(".") and (in_references or len(text) > 30):
        return False
    return (paragraph.is_bold and len(text) < 100) or (not in_references and is_heading(text))


def _parsed(data: bytes, name: str) -> Element:
    if data.count(b"<") > _MOST_TAGS:
        raise UnreadableFile(f"{name} is too long to read. Give one chapter at a time.")
    try:
        return parse_xml(data)
    except UnreadableFile as error:
        raise UnreadableFile(f"Cannot read {name}: {error}") from None
