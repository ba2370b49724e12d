"""From a draft's headings and paragraphs, in any format, to its abstract, its passages and its reference list."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from explorer.drafts import text_kinds as kinds
from explorer.drafts.draft import Draft, Passage
from explorer.text.markup import clean
from explorer.text.sentences import sentences

PASSAGE = 700  # characters: about one paragraph, and well inside a model's 256 tokens
_FRAGMENT = 60  # a paragraph shorter than this, such as an item of a list, joins its neighbour
_LONGEST_ABSTRACT = 4000
_LONGEST_PART = 1500  # of a structured abstract
_TITLE_PAGE = 30  # sections within which the abstract is looked for

_WORD = re.compile(r"[^\W\d_]{3,}|[\u0590-\u109f\uac00-\ud7a3]")  # scripts with short words or with vowel marks
_KEYWORDS = re.compile(r"(?i)(?:key ?words?|index terms|mots[- ]cl[eé]s|关键词)\b")
_OPENS_BODY = re.compile(r"(?i)(?:\d|[IVX]+\.)|(?:chapter|introduction|main(?: text)?)\b")
_CLOSES_ABSTRACT = re.compile(r"(?i)conclusion|interpretation")
_PART_LABEL = re.compile(r"[A-Z][\w ,/&]{2,40}[:.] ")
_KIND_OF_SOURCE = re.compile(r"(?i)\b(?:sources|literature|books|articles|archives|websites)$")
_FORMAL_WORDS = re.compile(r"(?i)thank|grat[ei]|acknowledg|\bfund|\bgrant|support|declare|\bauthors?\b|availab|approv")


class Block(NamedTuple):
    """A paragraph or a heading. Markup that is left in `text` is removed later."""

    text: str
    kind: Literal["prose", "heading", "reference", "note"] = "prose"
    level: int = 0
    """A heading's depth, from 1. Zero if that is not known."""


@dataclass
class _Section:
    heading: str = ""
    level: int = 0
    paragraphs: list[str] = field(default_factory=list)


def heading_mark(text: str, level: int = 0) -> str:
    """A heading in the form that `marked_blocks` finds in running text."""
    return "\0" + "\1" * level + text + "\0"


def marked_blocks(text: str) -> Iterator[Block]:
    """The headings that `heading_mark` made, and the paragraphs that blank lines set apart."""
    for position, part in enumerate(text.split("\0")):
        if position % 2:
            yield Block(part, "heading", part.count("\1"))
        else:
            yield from map(Block, re.split(r"\n[ \t]*\n", part))


def outline(title: str, blocks: Iterable[Block]) -> Draft:
    sections, references, reference_count = _sections([block._replace(text=clean(block.text)) for block in blocks])
    _join_abstract(sections)
    everything = [Passage(each.heading, text) for each in sections for text in each.paragraphs]
    kept = list(_without_title_page(sections)) or everything
    title = clean(title)
    passages = [passage for passage in _sized(kept) if _is_words(passage.text)]
    if not passages and _is_words(title):
        passages = [Passage("Title", title)]
    listed = "\n".join(references)
    return Draft(title, _abstract(kept), tuple(passages), references=listed, reference_count=reference_count)


def _sections(blocks: list[Block]) -> tuple[list[_Section], list[str], int]:
    """The prose by section, the text that may name cited works, and the number of entries in the reference list."""
    sections, references, count = [_Section()], [], 0
    blocks = [block for block in blocks if block.text or block.kind == "heading"]
    # One paragraph can look like an entry by chance. A list has several, or ends the document.
    is_entry = [False, *(block.kind == "note" or kinds.is_reference(block.text) for block in blocks), len(blocks) > 1]
    is_opening = False
    for position, (text, kind, level) in enumerate(blocks, 1):
        section = sections[-1]
        is_empty = all(each.kind == "heading" and each.level <= level for each in blocks[position : position + 1])
        if kind == "heading" and not (kinds.is_too_long_for_a_heading(text) or (is_empty and _is_long(text))):
            if kinds.looks_like(section.heading, kinds.REFERENCES) and _KIND_OF_SOURCE.search(text):
                continue
            sections.append(_Section("Abstract" if kinds.ABSTRACT.fullmatch(text) else text, level))
            is_opening = True
            continue
        is_listed = is_entry[position] and (is_entry[position - 1] or is_entry[position + 1])
        if kind in ("reference", "note") or is_listed or kinds.looks_like(section.heading, kinds.REFERENCES):
            references.append(text)
            years = len(kinds.YEAR.findall(text))
            if kinds.sentence_count(text) > 2 * years:  # a discursive note, or an appendix without a heading
                sections.append(_Section("Notes" if kind == "note" else "", 0, [text]))
                sections.append(_Section(section.heading, section.level))
            elif kind != "note":
                count += 0 < years < 5
        elif kinds.is_formality(section.heading):
            is_formal = is_opening or kinds.CHECKLIST.fullmatch(section.heading) or _FORMAL_WORDS.search(text)
            if kinds.sentence_count(text) and not (is_formal and "contents" not in section.heading.lower()):
                sections += [_Section("", 0, [text]), _Section(section.heading, section.level)]
        elif run_in := kinds.RUN_IN_ABSTRACT.match(text):
            sections.append(_Section("Abstract", 0, [text[run_in.end() :]]))
        else:
            section.paragraphs.append(text)
        is_opening = False
    return sections, references, count


def _is_long(heading: str) -> bool:
    """With nothing under it, such a heading is more likely a paragraph in the wrong style."""
    return kinds.sentence_count(f"{heading}.") > 0


def _join_abstract(sections: list[_Section]) -> None:
    """Put the parts of a structured abstract under its heading, and what follows the abstract outside it."""
    headings = [each.heading.lower() for each in sections[:_TITLE_PAGE]]
    if "abstract" not in headings and "summary" in headings[:4] and _opens_paper(sections, headings.index("summary")):
        sections[headings.index("summary")].heading = "Abstract"
    start = next((place for place, each in enumerate(sections) if each.heading == "Abstract"), None)
    if start is None:
        return
    abstract = sections[start]
    end = start + 1 + _count_parts(abstract, sections[start + 1 : start + _TITLE_PAGE])
    texts = [text for each in sections[start:end] for text in each.paragraphs]
    texts[1:] = [text for text in texts[1:] if _KEYWORDS.match(text) or not kinds.is_byline(text)]
    size, count = 0, 0
    for text in texts:
        size += len(text)
        if count and (size > _LONGEST_ABSTRACT or _KEYWORDS.match(text)):
            break
        count += 1
    sections[start:end] = [_Section("Abstract", abstract.level, texts[:count]), _Section("", 0, texts[count:])]


def _opens_paper(sections: list[_Section], place: int) -> bool:
    return all(kinds.is_byline(text) or len(text) < 100 for each in sections[:place] for text in each.paragraphs)


def _count_parts(abstract: _Section, following: list[_Section]) -> int:
    """How many of the sections that follow an abstract's heading are parts of it, such as Background and Findings."""
    names = [each.heading.lower().rstrip(":.") for each in following]
    for count, (section, name) in enumerate(zip(following, names, strict=True)):
        is_deeper = 0 < abstract.level < section.level
        is_short = len(section.paragraphs) <= 2 and sum(map(len, section.paragraphs)) <= _LONGEST_PART
        # An abstract may open with an Introduction of its own.
        opens_body = _OPENS_BODY.match(name) and (count or not (is_deeper or {name, "background"} & {*names[1:]}))
        has_ended = name in names[:count] or (count and _CLOSES_ABSTRACT.match(names[count - 1]))
        is_outside = abstract.paragraphs or has_ended or following[0].level > section.level > 0
        if (
            not (is_short and name)
            or opens_body
            or _KEYWORDS.match(name)
            or (is_outside and not (is_deeper and not has_ended))
        ):
            return count
    return len(following)


def _without_title_page(sections: list[_Section]) -> Iterator[Passage]:
    """Names and addresses come before the abstract or, if there is none, before the first prose."""
    headings = [each.heading for each in sections[:_TITLE_PAGE]]
    abstract = headings.index("Abstract") if "Abstract" in headings else 0
    has_begun = False
    for place, section in enumerate(sections):
        heading = section.heading
        has_begun |= kinds.opens_usual_section(heading) and not (heading == "Abstract" and place == 1)
        if not has_begun and kinds.is_byline_in_bold(heading):
            heading = ""
        for text in section.paragraphs:
            if has_begun or heading == "Abstract":
                yield Passage(heading, text)
            elif kinds.is_byline(text):
                heading = ""
            elif place >= abstract or kinds.sentence_count(text):
                has_begun = place >= abstract and len(text) > _FRAGMENT
                yield Passage(heading, text)
        has_begun |= heading == "Abstract" and place > 1


def _abstract(paragraphs: list[Passage]) -> str:
    """The marked abstract, or else the first real paragraph, with the rest of a run such as "Aim: … Methods: …"."""
    if marked := [each.text for each in paragraphs if each.section == "Abstract"]:
        return " ".join(marked)
    texts = [each.text for each in paragraphs[:_TITLE_PAGE]]
    start = next((place for place, text in enumerate(texts[:6]) if kinds.sentence_count(text)), 0)
    end = next((place for place in range(start, len(texts)) if not _PART_LABEL.match(texts[place])), len(texts))
    return " ".join(texts[start : max(end, start + 1)])


def _sized(paragraphs: list[Passage]) -> Iterator[Passage]:
    held = Passage("", "")
    for paragraph in paragraphs:
        for piece in _pieces(paragraph.text):
            lengths = len(held.text), len(piece)
            if held.section == paragraph.section and min(lengths) < _FRAGMENT and sum(lengths) < PASSAGE + _FRAGMENT:
                held = Passage(held.section, f"{held.text} {piece}".strip())
            else:
                yield held
                held = Passage(paragraph.section, piece)
    yield held


def _pieces(text: str) -> Iterator[str]:
    """Runs of whole sentences, of about even length."""
    aim = len(text) / -(-len(text) // PASSAGE)
    piece = ""
    for sentence in sentences(text):
        for part in textwrap.wrap(sentence, PASSAGE) if len(sentence) > PASSAGE else [sentence]:
            if piece and len(piece) + len(part) / 2 > aim:
                yield piece
                piece = ""
            piece = f"{piece} {part}".strip()
    yield piece


def _is_words(text: str) -> bool:
    """Tables and formulas are close to every paper that has numbers in its abstract."""
    return 2 * sum(map(len, _WORD.findall(text))) > len(text) - text.count(" ") > 0
