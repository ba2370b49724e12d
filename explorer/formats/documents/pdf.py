"""A paper's PDF: its title by type size, its abstract by its heading, and its identifiers from the first pages."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import IO, Any

import pypdfium2
import pypdfium2.raw as pdfium

from explorer.errors import UnreadableFile
from explorer.formats.documents.pdf_doi import own_doi
from explorer.formats.documents.pdf_margins import without_line_numbers
from explorer.formats.records.author_lists import split_authors
from explorer.formats.records.names import family_name
from explorer.formats.source import Item, Source
from explorer.text.markup import fold

_FIRST_PAGES = 3
_SCAN = "it has no text, so it is probably a scan. Run OCR on it first, for example with ocrmypdf."
_ABSTRACT = re.compile(
    r"(?:A ?B ?S ?T ?R ?A ?C ?T|A ?b ?s ?t ?r ?a ?c ?t|a b s t r a c t|^abstract$"
    r"|(?:Summary|SUMMARY)$|摘 ?要)(?![a-z])[\s.:：—–-]*"
)
_AFTER_ABSTRACT = re.compile(
    r"(?:(?:1|I)\.? *)?(?:I ?NTRODUCTION|Introduction)\W*$|(?:1|I)\.? +[A-Z][\w -]{3,40}$|Contents$|关键词"
    r"|(?:Key ?[Ww]ords?|KEY ?WORDS?|Index Terms|CCS C(?i:oncepts)|Categories and Subject|ACM Reference|JEL|PACS)\b"
    r"|[∗*†‡] ?[A-Z]|©|Permission to make|Proceedings of the \d"
)
_BANNER = re.compile(
    r"(?i)arxiv:|https?:|www\.|^(?:the )?(?:\w+ )?journal of|^proceedings of|^published (?:as|in)"
    r"|^under review|^preprint|^(?:\w+ )?(?:article|paper|review|letter|research|open access|author manuscript)s?$"
    r"|public access|^contents lists"
)
_ARXIV_STAMP = re.compile(r"arXiv:(\S+v\d+) +\[[\w.-]+\] +\d+ \w+ \d{4}")
_BROKEN_WORD = re.compile(r"(\b\w*)[\ufffe\x02]\s*(\w*)")
_LOOSE_ACCENTS = {"´": "\u0301", "¨": "\u0308", "ˆ": "\u0302", "˜": "\u0303", "ˇ": "\u030c", "˝": "\u030b"}


@dataclass(frozen=True)
class _Line:
    text: str
    size: float


def page_texts(path: str | PathLike[str]) -> list[str]:
    """The text of each page, with the words that line ends broke put together again."""
    try:
        with Path(path).open("rb") as file, _opened(file) as document:
            pages = [_page_text(page) for page in document]
        if not any(map(fold, pages)):
            raise UnreadableFile(_SCAN)
    except (UnreadableFile, OSError) as error:
        raise UnreadableFile(f"Cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    words = _vocabulary(pages)
    return [_mended(page, words) for page in pages]


def read(source: Source) -> Iterator[Item]:
    with _opened(source.seekable()) as document:
        metadata = document.get_metadata_dict()
        texts = [_page_text(document[number]) for number in range(min(len(document), 4 * _FIRST_PAGES))]
        pages = [_lines(document[number]) for number in range(min(len(document), _FIRST_PAGES))]
    if sum(len(line.text) for page in pages for line in page) < 40:
        raise UnreadableFile(_SCAN)
    words = _vocabulary(texts)
    # A repository's cover sheet may come before the paper's own first page.
    front = next((number for number, page in enumerate(pages) if any(_ABSTRACT.match(x.text) for x in page)), 0)
    title = _title(pages[0], metadata.get("Title", "")) or _title(pages[front], "")
    opening = re.split(r"(?im)^references\s*$", "\n".join(texts[: front + 1]))[0]
    authors, printed = split_authors(metadata.get("Author", "")), set(fold(opening).split())
    stamp = _ARXIV_STAMP.search(opening)
    yield {
        "title": _mended(title, words),
        "abstract": _mended(_abstract([line for page in pages[front : front + 2] for line in page]), words),
        "authors": authors if all(" " in name and fold(family_name(name)) in printed for name in authors) else [],
        "year": f"20{stamp[1][:2]}-{stamp[1][2:4]}" if stamp and stamp[1][0].isdigit() else None,
        "arxiv_id": stamp and stamp[1],
        "doi": own_doi(opening),
        "file": source.name,
    }


@contextmanager
def _opened(file: IO[bytes]) -> Iterator[Any]:
    try:
        with pypdfium2.PdfDocument(file) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise UnreadableFile("the PDF needs a password. Save a copy without one.") from None
        raise UnreadableFile("the PDF is damaged or cut short. Download it again.") from None


def _page_text(page: Any) -> str:
    return str(page.get_textpage().get_text_range()).replace("\r\n", "\n")


def _lines(page: Any) -> list[_Line]:
    """The upright lines of a page, each with the size of its words' first letters."""
    text = page.get_textpage()
    characters = "".join(chr(min(pdfium.FPDFText_GetUnicode(text, i), 0x10FFFF)) for i in range(text.count_chars()))
    characters = without_line_numbers(characters, text)
    matrix, lines = pdfium.FS_MATRIX(), []
    for line in re.finditer(r"[^\r\n]+", characters):
        sizes = []
        for word in re.finditer(r"\w+", line[0]):
            place = line.start() + word.start()
            pdfium.FPDFText_GetMatrix(text, place, ctypes.byref(matrix))
            if abs(matrix.a) > abs(matrix.b) or page.get_rotation():
                sizes.append(pdfium.FPDFText_GetFontSize(text, place) * math.hypot(matrix.c, matrix.d))
        if sizes and not line[0].strip().isdigit():  # a page's number
            lines.append(_Line(" ".join(line[0].split()), round(sorted(sizes)[len(sizes) * 3 // 4], 1)))
    return lines


def _title(page: list[_Line], claimed: str) -> str:
    """The largest text on the page, unless the file's own title, which is often junk, is printed large there too."""
    sizes = Counter(line.size for line in page for _ in range(len(line.text) // 10 + 1))
    body = sizes.most_common(1)[0][0] if page else 0
    runs = [(size, " ".join(x.text for x in run)) for size, run in groupby(page, key=lambda line: line.size)]
    runs = [
        (size, text)
        for size, text in runs
        if 4 < len(text) < 400 and not _BANNER.search(text) and not _ABSTRACT.match(text)
    ]
    large = fold(" ".join(text for size, text in runs if size > body)).replace(" ", "")
    if len(claimed.split()) > 2 and fold(claimed).replace(" ", "") in large:
        return claimed
    size, text = max(runs, key=lambda run: run[0], default=(0, ""))
    if size <= body:
        text = next(
            (line.text for line in page if not _BANNER.search(line.text) and not _ABSTRACT.match(line.text)), ""
        )
    return text.rstrip("∗*†‡⋆ ")


def _abstract(lines: list[_Line]) -> str:
    """From the heading to the next section or change of type; without a heading, the first long paragraph."""
    for place, line in enumerate(lines):
        if heading := _ABSTRACT.match(line.text):
            rest = [_Line(line.text[heading.end() :], line.size)] if line.text[heading.end() :] else []
            if text := _paragraph(rest + lines[place + 1 :]):
                return text
    openings = (place for place, line in enumerate(lines[:80]) if _is_prose(line.text) and line.text[0].isupper())
    return next((text for place in openings if len((text := _paragraph(lines[place:])).split()) > 40), "")


def _is_prose(text: str) -> bool:
    words = text.split()
    return len(words) > 5 and 2 * sum(word.islower() for word in words) > len(words)


def _paragraph(lines: list[_Line]) -> str:
    kept: list[str] = []
    for line in lines:
        after_sentence = bool(kept) and re.search(r"[.!?。]\W?\d?$", kept[-1])
        if _AFTER_ABSTRACT.match(line.text) or (after_sentence and abs(line.size - lines[0].size) > 0.6):
            break
        kept.append(line.text)
        if sum(map(len, kept)) > 3500 and line.text.endswith("."):
            break
    return " ".join(kept)


def _vocabulary(pages: list[str]) -> set[str]:
    """The words that stand whole somewhere. In a review copy, a line number may stand inside a broken word."""
    text = re.sub(r"- ?\d{1,4}\n", "\ufffe", " ".join(pages))
    return set(re.findall(r"\w+(?:-\w+)?", _BROKEN_WORD.sub(" ", text).lower()))


def _mended(text: str, words: set[str]) -> str:
    """Join broken words, keeping a hyphen that the rest of the text shows to belong, and put accents on letters."""

    def join(match: re.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        are_words = min(len(left), len(right)) > 3 and left in words and right in words
        is_compound = f"{left}-{right}" in words or are_words or (match[2][:1].isupper() and not match[0].isupper())
        return f"{match[1]}{'-' if is_compound and left + right not in words else ''}{match[2]}"

    text = re.sub(r"([´¨ˆ˜ˇ˝])([A-Za-z])", lambda match: match[2] + _LOOSE_ACCENTS[match[1]], text)
    return _BROKEN_WORD.sub(join, text)
