"""A paper's abstract on the first pages of its PDF."""

import re
from unicodedata import normalize

from explorer.formats.documents.pdf_lines import Line

_NAMES = (
    *("Abstract", "Summary", "Résumé", "Resumé", "Resumen", "Resumo", "Zusammenfassung", "Kurzfassung", "Sommario"),
    *("Riassunto", "Samenvatting", "Streszczenie", "Abstrakt", "Abstrak", "Özet", "Sammanfattning", "Аннотация"),
    *("Резюме", "Анотація", "Περίληψη", "摘要", "要旨", "概要", "초록", "요약"),
)
_SPACED = "|".join(map(" ?".join, _NAMES))
# A name opens the text on its own line only with a sign after it, or before a capital.
_HEADING = re.compile(
    rf"[\[【]?(?i:{_SPACED})(?:[\]】]? ?[.:：—–-]+ ?|[\]】] ?|$| ?(?=[A-Z\u3040-\ud7a3][^ ]| ?[AI] ))"
)
_OPENS_BODY = re.compile(
    r"(?:(?:1|I)\.? *)?(?=[A-ZВ引])(?i:I ?ntrodu\w+|Einleitung|Введение|引言)\W*$"
    r"|(?:1|I)\.? +[A-Z][\w -]{3,40}$|Contents$|1\.? +(?i:introduction)\b"
)
_AFTER = re.compile(
    r"(?=[^a-z])(?i:(?:additional )?key ?-?words?|index terms|ccs concepts|categories and subject|acm reference"
    r"|mots[- ]cl[eé]f?s|palabras clave|palavras[- ]chave|schlüsselw\w+|ключевые слова|general terms"
    r"|(?:\d{4} )?(?:ams|mathematics) subject class\w+)\b|(?:JEL|PACS|MSC|DOI|OCIS)\b|关键词|キーワード"
)
_FOOTNOTE = re.compile(
    r"[∗*†‡] ?[A-Z]|©|c ?[©⃝]|Copyright\b|Permission to make|Proceedings of the \d|Corresponding author"
)
_BOILERPLATE = re.compile(
    r"(?i)©|copyright|licen[cs]e|open access|all rights|permission|correspond|to cite|cite this|downloaded|manuscript"
    r"|@|\breceived\b.*\d{4}|supported (?:in part )?by"
)
_PART = re.compile(r"(?i)(?:background|context|aims?|objectives?|purpose|methods?|results?|findings|conclusions?)\b")
_SENTENCE_END = re.compile(r"[.!?。]\W?\d?$")
_LONGEST = 3500  # characters, after which the end must have been missed


def heading_of(line: Line) -> re.Match[str] | None:
    return _HEADING.match(normalize("NFC", line.text)) if not line.text[0].islower() or len(line.text) < 17 else None


def opens_body(line: Line) -> bool:
    return bool(_OPENS_BODY.match(line.text))


def abstract_in(lines: list[Line]) -> str:
    """What follows its heading or, without one, the first long paragraph before the introduction.

    It ends with "…" if the page does not show where it stops.
    """
    for place, line in enumerate(lines):
        if heading := heading_of(line):
            rest, following = normalize("NFC", line.text)[heading.end() :], lines[place + 1 :]
            # A thesis repeats its title and author under the heading.
            start = next((at for at, each in enumerate(following[:10]) if each.is_prose), 0)
            following = following[start:] if not rest and following and _is_title(following[0]) else following
            if text := _paragraphs([line, *following], rest) if rest else _paragraphs(following):
                return text
    for place, line in enumerate(lines[:80]):
        if opens_body(line):
            break
        is_opening = (
            all(each.is_prose for each in lines[place : place + 2])
            and not line.text[0].islower()
            and not _BOILERPLATE.search(line.text)
        )
        fewest = 15 if any(_AFTER.match(each.text) for each in lines[place : place + 5]) else 40  # keywords follow
        if is_opening and len((text := _paragraphs(lines[place:], is_headed=False)).split()) > fewest:
            return text
    return ""


def _paragraphs(lines: list[Line], opening: str = "", *, is_headed: bool = True) -> str:
    kept = [opening] if opening else []
    size = len(opening)
    first_break = first_gap = 0  # how many lines come before a new paragraph, and before one with space above it
    for place in range(len(kept), len(lines)):
        line, before = lines[place], lines[place - 1]
        is_after_sentence = bool(kept and _SENTENCE_END.search(kept[-1]))
        if _AFTER.match(line.text) or (heading_of(line) and is_after_sentence):
            return " ".join(kept)
        is_section = opens_body(line) and (kept or line.text[0] == "1")  # an abstract may open with Introduction
        if is_section and "ntrodu" in line.text.lower():
            return " ".join(kept)
        if is_section or (is_after_sentence and _is_set_apart(lines, place)):
            return _cut(kept[:first_gap]) if first_gap else " ".join(kept)  # an introduction may have no heading
        if _FOOTNOTE.match(line.text):
            return " ".join(kept) if is_after_sentence else _cut(kept)
        if is_after_sentence and _opens_paragraph(before, line) and not _PART.match(line.text):
            first_break = first_break or len(kept)
            if place > 1 and line.top - before.bottom > before.top - lines[place - 2].bottom + line.size:
                first_gap = first_gap or len(kept)
        if size > _LONGEST:
            break
        kept.append(line.text)
        size += len(line.text)
    if is_headed and size <= _LONGEST and not first_gap and kept and _SENTENCE_END.search(kept[-1]):
        return " ".join(kept)
    return _cut(kept[: first_break or len(kept)])


def _is_title(line: Line) -> bool:
    return line.text.isupper() and line.text.count(" ") > 3


def _cut(lines: list[str]) -> str:
    return " ".join(lines).rstrip(".") + "…" if lines else ""


def _is_set_apart(lines: list[Line], place: int) -> bool:
    """Whether other type, a heading or another measure begins here."""
    line, before = lines[place], lines[place - 1]
    own = sorted(lines[: min(place, 8)], key=lambda each: each.size)
    typical = own[len(own) // 2]
    if _PART.match(line.text) and abs(line.size - typical.size) < 1.5 and _PART.match(lines[0].text):
        return False
    if abs(line.size - typical.size) > 0.3 or (line.is_bold != before.is_bold and _opens_paragraph(before, line)):
        return True
    following = lines[place + 1 : place + 2]
    margin = min(each.left for each in own)
    is_wider = place > 1 and all(each.left < margin - line.size for each in following) and bool(following)
    return (is_wider and line.top > before.top) or line.top - before.bottom > 2.5 * line.size


def _opens_paragraph(before: Line, line: Line) -> bool:
    return line.top - before.bottom > 0.6 * line.size or line.left > before.left + line.size / 2
